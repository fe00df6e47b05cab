// The first kernel: a block reduces one tile, and writes the results of the segments that lie
// wholly in it. No block waits for another.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/build.h"
#include "warpbook/detail/convert.cuh"
#include "warpbook/detail/iterators.cuh"
#include "warpbook/detail/launcher.cuh"
#include "warpbook/detail/strip_load.cuh"
#include "warpbook/device/detail/segmented_reduce/tile.cuh"
#include "warpbook/device/detail/segmented_reduce/tile_scan.cuh"

namespace warpbook::detail::segmented_reduce {

template <class Shape, class Cuts, class Total>
struct TileShared {
  alignas(128) Total values[Shape::places];
  typename Cuts::Shared cuts;
};

// The places of the thread's run that must not be combined with the one before, whatever the
// segments are: the tile's first, and those that are not its own.
template <unsigned Run>
__device__ __forceinline__ unsigned outer_heads(const TileBounds& tile) {
  const auto bits_below = [run = threadIdx.x * Run](unsigned place) {
    return __funnelshift_lc(~0U, 0, place - min(place, run));
  };
  return bits_below(tile.begin + 1) | ~bits_below(tile.end);
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Shape, class Result, class Input, class Cuts, class Output, class Op, class Total>
__global__ void __launch_bounds__(Shape::threads)
    reduce_tiles(Input values, const __grid_constant__ Cuts cuts, Output results, Op op,
                 Total identity, Carries<Total> carries) {
  let_next_kernel_start();
  auto& shared = dynamic_shared<TileShared<Shape, Cuts, Total>>();
  const typename Cuts::Tile tile = cuts.own_tile(shared.cuts);

  const unsigned strip = own_warp() * warp_threads * Shape::run;
  const unsigned in_strip = min(tile.end - min(tile.end, strip), warp_threads * Shape::run);
  if (in_strip > 0) {
    detail::load_strip<false>(shared.values + strip, detail::advanced(values, tile.origin + strip),
                              in_strip);
  }
  const unsigned heads = tile.heads(shared.cuts) | outer_heads<Shape::run>(tile);
  const bool reports = cuts.crosses_tiles && threadIdx.x == 0;
  const unsigned first_tile = reports && tile.ended > 0 ? tile.first_tile() : blockIdx.x;
  wait_for_strips();
  if (in_strip > 0) segmented_reduce::scan_runs<Shape::run>(shared.values, heads, op);
  __syncthreads();

  const auto total_of = [&](unsigned head, unsigned end) {
    return head < end ? segmented_reduce::total_between<Shape::run>(shared.values, head, end, op)
                      : identity;
  };
  const Output own_results = detail::advanced(results, tile.first_segment);
  unsigned segment = threadIdx.x;
  if (reports) {
    FirstSegment<Total> first{tile.first_segment, first_tile, tile.ended > 0, identity};
    if (first_tile < blockIdx.x) {
      first.part = total_of(tile.begin, tile.start(1));
      segment += Shape::threads;
    }
    carries.firsts[blockIdx.x] = first;
    carries.open_parts[blockIdx.x] =
        total_of(tile.ended > 0 ? tile.start(tile.ended) : tile.begin, tile.end);
  }
#pragma unroll 2
  for (; segment < tile.ended; segment += Shape::threads) {
    *detail::advanced(own_results, segment) =
        detail::convert<Result>(total_of(tile.start(segment), tile.start(segment + 1)));
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::segmented_reduce
