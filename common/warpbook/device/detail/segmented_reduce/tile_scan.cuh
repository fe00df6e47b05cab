// Totals of a tile's segments, in shared memory.
//
// Each thread scans its run of Run values in place, starting anew at each head. Each warp then
// scans its runs' last values. The total of any segment is now its last value, combined with at
// most one earlier value for each warp that it spans. So the cost does not depend on the lengths.
#pragma once

#include <cuda_runtime.h>

#include "warpbook/detail/pack.cuh"
#include "warpbook/detail/warp.cuh"

namespace warpbook::detail::segmented_reduce {

// A whole warp calls it. Bit i of `heads` keeps value i of the run apart from those before it.
template <unsigned Run, class Total, class Op>
__device__ __forceinline__ void scan_runs(Total* tile, unsigned heads, Op op) {
  using Packed = Pack<Total, Run % pack_size<Total> == 0 ? pack_size<Total> : 1>;
  Total* const run = tile + threadIdx.x * Run;
  Total total{};
#pragma unroll
  for (unsigned first = 0; first < Run; first += Packed::size) {
    Packed pack = *reinterpret_cast<Packed*>(run + first);
#pragma unroll
    for (unsigned i = 0; i < Packed::size; ++i) {
      const bool continues = first + i > 0 && (heads >> (first + i) & 1U) == 0;
      if (continues) pack.values[i] = op(total, pack.values[i]);
      total = pack.values[i];
    }
    if (first + Packed::size == Run) {
      const unsigned run_heads = __ballot_sync(whole_warp, (heads & first_lanes(Run)) != 0);
      pack.values[Packed::size - 1] = detail::scan_lanes(total, reach_within(run_heads), op);
    }
    *reinterpret_cast<Packed*>(run + first) = pack;
  }
}

// After a barrier: the total of the places from a head up to `end`, with no other head between.
template <unsigned Run, class Total, class Op>
__device__ __forceinline__ Total total_between(const Total* tile, unsigned head, unsigned end,
                                               Op op) {
  constexpr unsigned strip = Run * warp_threads;
  Total total = tile[end - 1];
  unsigned reached = end / Run * Run;
  if (reached <= head) return total;
  if (reached == end) reached = (end - 1) / strip * strip;
#pragma unroll 1
  for (; reached > head; reached = (reached - 1) / strip * strip) {
    total = op(tile[reached - 1], total);
  }
  return total;
}

}  // namespace warpbook::detail::segmented_reduce
