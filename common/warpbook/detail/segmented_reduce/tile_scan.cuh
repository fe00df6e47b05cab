// Totals of a tile's segments, in shared memory.
//
// Each thread scans its consecutive items in place, starting anew at each head. Each warp then
// scans its threads' last values. The total of any segment is now its last value, combined with at
// most one earlier value for each warp that it spans. So the cost does not depend on the lengths.
#pragma once

#include <cuda_runtime.h>

#include "warpbook/detail/core/pack.cuh"
#include "warpbook/detail/core/warp.cuh"

namespace warpbook::detail::segmented_reduce {

// A whole warp calls it. Bit i of `heads` keeps the thread's item i apart from those before it.
template <unsigned ItemsPerThread, class Total, class Op>
__device__ __forceinline__ void scan_warp_tiles(Total* tile, unsigned heads, Op op) {
  using Packed = Pack<Total, ItemsPerThread % pack_size<Total> == 0 ? pack_size<Total> : 1>;
  Total* const own = tile + threadIdx.x * ItemsPerThread;
  Total total{};
#pragma unroll
  for (unsigned first = 0; first < ItemsPerThread; first += Packed::size) {
    Packed pack = *reinterpret_cast<Packed*>(own + first);
#pragma unroll
    for (unsigned i = 0; i < Packed::size; ++i) {
      const bool continues = first + i > 0 && (heads >> (first + i) & 1U) == 0;
      if (continues) pack.values[i] = op(total, pack.values[i]);
      total = pack.values[i];
    }
    if (first + Packed::size == ItemsPerThread) {
      const unsigned thread_heads =
          __ballot_sync(whole_warp, (heads & first_lanes(ItemsPerThread)) != 0);
      pack.values[Packed::size - 1] = detail::scan_lanes(total, reach_within(thread_heads), op);
    }
    *reinterpret_cast<Packed*>(own + first) = pack;
  }
}

// After a barrier: the total of the items from a head up to `end`, with no other head between.
template <unsigned ItemsPerThread, class Total, class Op>
__device__ __forceinline__ Total total_between(const Total* tile, unsigned head, unsigned end,
                                               Op op) {
  constexpr unsigned warp_tile = ItemsPerThread * warp_threads;
  Total total = tile[end - 1];
  unsigned reached = end / ItemsPerThread * ItemsPerThread;
  if (reached <= head) return total;
  if (reached == end) reached = (end - 1) / warp_tile * warp_tile;
#pragma unroll 1
  for (; reached > head; reached = (reached - 1) / warp_tile * warp_tile) {
    total = op(tile[reached - 1], total);
  }
  return total;
}

}  // namespace warpbook::detail::segmented_reduce
