// Segments too short for a warp: one thread takes each, and ranks its keys by counting.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/build.h"
#include "warpbook/detail/warp.cuh"
#include "warpbook/device/detail/top_k/results.cuh"
#include "warpbook/device/detail/top_k/tree.cuh"

namespace warpbook::detail::top_k {

inline constexpr int longest_tiny = 16;
inline constexpr int tiny_threads = 128;

template <class Iterator, class Order>
__device__ __forceinline__ void rank_tiny(const Tree<Iterator>& tree, std::int64_t first_item,
                                          int length, const Order& order,
                                          const Results<typename Order::Key>& results,
                                          std::uint64_t first_slot) {
  using Word = typename Order::Word;
  Word fields[longest_tiny];
#pragma unroll
  for (int i = 0; i < longest_tiny; ++i) {
    fields[i] = i < length ? order.field(tree.key(first_item + i)) : ~Word{0};
  }
#pragma unroll 1
  for (int index = 0; index < length; ++index) {
    const auto key = tree.key(first_item + index);
    const Word own = order.field(key);
    unsigned rank = 0;
#pragma unroll
    for (int i = 0; i < longest_tiny; ++i) rank += i < index ? fields[i] <= own : fields[i] < own;
    if (rank < results.k) results.write(first_slot + rank, key, index);
  }
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Iterator, class Segments, class Order>
__global__ void __launch_bounds__(tiny_threads)
    take_tiny_segments(const __grid_constant__ Tree<Iterator> tree, Segments segments, Order order,
                       Results<typename Order::Key> results) {
  const auto k = static_cast<unsigned>(results.k);
  const std::uint64_t count = segments.count();
  for (std::uint64_t first = std::uint64_t{blockIdx.x} * tiny_threads + threadIdx.x - own_lane();
       first < count; first += std::uint64_t{gridDim.x} * tiny_threads) {
    const std::uint64_t segment = first + own_lane();
    const Range items = segment < count ? segments[segment] : Range{0, longest_tiny + 1};
    unsigned first_empty = k;
    if (items.size() <= longest_tiny) {
      first_empty = items.size();
      top_k::rank_tiny(tree, items.begin, first_empty, order, results, segment * k);
      results.report(segment, first_empty);
    }

    // The warp marks the empty slots together, since there may be thousands.
    if (!__any_sync(whole_warp, first_empty < k)) continue;
    for (unsigned slot = own_lane(); slot < warp_threads * k; slot += warp_threads) {
      if (slot % k >= from_lane(first_empty, slot / k)) results.mark_empty(first * k + slot);
    }
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::top_k
