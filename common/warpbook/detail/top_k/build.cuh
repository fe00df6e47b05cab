// Builds one level of the tree. On level 0 this is the only full read of the input, and its time
// does not depend on the keys.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/core/pack.cuh"
#include "warpbook/detail/core/warp.cuh"
#include "warpbook/detail/top_k/tree.cuh"

namespace warpbook::detail::top_k {

inline constexpr int build_threads = 256;
inline constexpr int build_loads = 4;

template <class Key>
inline constexpr int build_tile_size = pack_size<Key> * build_threads * build_loads;

// A subrange is at most a pack for each lane of a warp.
template <class Key>
inline constexpr int max_subrange_size = pack_size<Key> * warp_threads;

// The tile starts at entry `tile` of the level below, which is read up to `end`.
template <class Iterator, class Segments, class Order>
__device__ __forceinline__ void build_tile(const Tree<Iterator>& tree, const Segments& segments,
                                           const Order& order, int number, std::int64_t tile,
                                           std::int64_t end) {
  using Key = typename Order::Key;
  using Word = typename Order::Word;
  constexpr int size = pack_size<Key>;
  constexpr int step = size * build_threads;
  const int shift = tree.shifts[number] - tree.shifts[number - 1];
  const std::int64_t first = tile + std::int64_t{size} * threadIdx.x;
  const auto left =
      static_cast<int>(max(std::int64_t{0}, min(end - first, std::int64_t{build_tile_size<Key>})));

  const KeyArray<Iterator> below = tree.level(number - 1);
  uint4 loaded[build_loads]{};
#pragma unroll
  for (int i = 0; i < build_loads; ++i) {
    const std::int64_t own = first + std::int64_t{i} * step;
    // No search uses the entry of a subrange that reaches into a gap.
    if (i * step < left && (number > 1 || !segments.touches_gap(own - tree.lead, size))) {
      loaded[i] = below.template load<size, true>(own);
    }
  }

  Word best[build_loads];
#pragma unroll
  for (int i = 0; i < build_loads; ++i) {
    const auto pack = detail::same_bits<Pack<Key>>(loaded[i]);
    best[i] = ~Word{0};
#pragma unroll
    for (const Key key : pack.values) best[i] = min(best[i], order.ordered_bits(key));
  }
  const int lanes = (1 << shift) / size;
#pragma unroll
  for (int distance = 1; distance < warp_threads; distance *= 2) {
    if (distance >= lanes) break;
#pragma unroll
    for (Word& bits : best) bits = min(bits, __shfl_xor_sync(whole_warp, bits, distance));
  }

  if ((threadIdx.x & (lanes - 1)) != 0) return;
  Key* const to = tree.levels[number] + (first >> shift);
#pragma unroll
  for (int i = 0; i < build_loads; ++i) {
    if (i * step < left) to[i * step >> shift] = order.key_with(best[i]);
  }
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Iterator, class Segments, class Order>
__global__ void __launch_bounds__(build_threads)
    build_level(const __grid_constant__ Tree<Iterator> tree, Segments segments, Order order,
                int number) {
  constexpr std::int64_t tile_size = build_tile_size<typename Order::Key>;
  let_next_kernel_start();
  wait_for_previous_kernel();
  const int shift = tree.shifts[number] - tree.shifts[number - 1];
  const Range subranges = tree.within(segments.items(), number);
  const std::int64_t end = subranges.end << shift;
#pragma unroll 1
  for (std::int64_t tile = (subranges.begin << shift) + tile_size * blockIdx.x; tile < end;
       tile += tile_size * gridDim.x) {
    top_k::build_tile(tree, segments, order, number, tile, end);
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::top_k
