// For a larger k, the segmented sort does the ranking. These kernels give it the ordered bits of
// the candidates, and then copy out the first k of its order.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/top_k/results.cuh"
#include "warpbook/detail/top_k/search.cuh"

namespace warpbook::detail::top_k {

inline constexpr int copy_threads = 256;

// Each segment has `capacity` candidates, or all keys are candidates where they stand.
// Padding has the worst ordered bits and stands last, so a stable sort leaves it behind the keys.
template <class Key>
struct Candidates {
  Key* ordered;
  std::int64_t* order;
  std::int64_t* lists;  // Two for each segment. Null if all keys are candidates.
};

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Iterator, class Segments, class Order, class Key = typename Order::Key>
__global__ void __launch_bounds__(max_threads)
    search_for_candidates(const __grid_constant__ Tree<Iterator> tree, Segments segments,
                          Order order, Quota quota, Candidates<Key> candidates) {
  __shared__ uint4 bins[max_threads + 1];
  WholeBlock group;
  const std::uint64_t segment = blockIdx.x;
  std::int64_t* const lists = candidates.lists + 2 * segment * quota.list_size();
  const Range items = segment < segments.count() ? segments[segment] : Range{};
  const unsigned count = top_k::search(group, tree, items, order, quota, {bins}, lists);

  Key* const ordered = candidates.ordered + segment * quota.capacity;
  for (unsigned slot = threadIdx.x; slot < quota.capacity; slot += max_threads) {
    ordered[slot] =
        slot < count ? order.ordered_bits(tree.level(0)[lists[1 + slot]]) : Order::worst;
  }
}

template <class Iterator, class Segments, class Order, class Key = typename Order::Key>
__global__ void make_all_candidates(const __grid_constant__ Tree<Iterator> tree, Segments segments,
                                    Order order, std::int64_t bound, Key* ordered) {
  const Range items = segments.items();
  for (std::int64_t item = std::int64_t{blockIdx.x} * copy_threads + threadIdx.x; item < bound;
       item += std::int64_t{gridDim.x} * copy_threads) {
    const bool is_key = item >= items.begin && item < items.end && !segments.touches_gap(item, 1);
    ordered[item] = is_key ? order.ordered_bits(tree.key(item)) : Order::worst;
  }
}

template <class Iterator, class Segments, class Key>
__global__ void copy_first_k(const __grid_constant__ Tree<Iterator> tree, Segments segments,
                             Quota quota, Candidates<Key> candidates, Results<Key> results) {
  const std::uint64_t slots = segments.count() * results.k;
  for (std::uint64_t slot = std::uint64_t{blockIdx.x} * copy_threads + threadIdx.x; slot < slots;
       slot += std::uint64_t{gridDim.x} * copy_threads) {
    const std::uint64_t segment = slot / results.k;
    const std::uint64_t rank = slot % results.k;
    const Range items = segments[segment];
    const std::uint64_t length = items.size();
    if (rank == 0) results.report(segment, length);
    if (rank >= length) {
      results.mark_empty(slot);
      continue;
    }
    std::uint64_t index = 0;
    if (candidates.lists == nullptr) {
      index = candidates.order[items.begin + rank];
    } else {
      const std::int64_t* const list = candidates.lists + 2 * segment * quota.list_size() + 1;
      index = list[candidates.order[segment * quota.capacity + rank]] - tree.lead - items.begin;
    }
    index = min(index, length - 1);  // With bad offsets, the order may hold anything.
    results.write(slot, tree.key(items.begin + index), index);
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::top_k
