// The first kernel: a block reduces one tile, and writes the results of the segments that lie
// wholly in it. No block waits for another.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/convert.cuh"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/core/grid.cuh"
#include "warpbook/detail/core/iterators.cuh"
#include "warpbook/detail/core/warp_tile_load.cuh"
#include "warpbook/detail/segmented_reduce/tile.cuh"
#include "warpbook/detail/segmented_reduce/tile_scan.cuh"

namespace warpbook::detail::segmented_reduce {

template <class Shape, class Partition, class Total>
struct TileShared {
  alignas(128) Total values[Shape::capacity];
  typename Partition::Shared partition;
};

// The thread's items that must not be combined with the one before, whatever the segments are: the
// tile's first, and those that are not the tile's own.
template <unsigned ItemsPerThread>
__device__ __forceinline__ unsigned outer_heads(const TileBounds& tile) {
  const auto bits_below = [first = threadIdx.x * ItemsPerThread](unsigned position) {
    return __funnelshift_lc(~0U, 0, position - min(position, first));
  };
  return bits_below(tile.begin + 1) | ~bits_below(tile.end);
}

template <class Shape, class Result, class Input, class Partition, class Output, class Op,
          class Total>
__device__ __forceinline__ void reduce_tile(unsigned index, Input values,
                                            const Partition& partition, Output results, Op op,
                                            const Total& identity, const Carries<Total>& carries) {
  auto& shared = dynamic_shared<TileShared<Shape, Partition, Total>>();
  const typename Partition::Tile tile = partition.tile_at(index, shared.partition);

  const unsigned warp_tile = own_warp() * warp_threads * Shape::items_per_thread;
  const unsigned in_warp_tile =
      min(tile.end - min(tile.end, warp_tile), warp_threads * Shape::items_per_thread);
  if (in_warp_tile > 0) {
    detail::load_warp_tile<false>(shared.values + warp_tile,
                                  detail::advanced(values, tile.origin + warp_tile), in_warp_tile);
  }
  const unsigned heads = tile.heads(shared.partition) | outer_heads<Shape::items_per_thread>(tile);
  const bool reports = partition.crosses_tiles && threadIdx.x == 0;
  const unsigned first_tile = reports && tile.ended > 0 ? tile.first_tile() : index;
  wait_for_warp_tiles();
  if (in_warp_tile > 0) {
    segmented_reduce::scan_warp_tiles<Shape::items_per_thread>(shared.values, heads, op);
  }
  __syncthreads();

  const auto total_of = [&](unsigned head, unsigned end) {
    return head < end ? segmented_reduce::total_between<Shape::items_per_thread>(shared.values,
                                                                                 head, end, op)
                      : identity;
  };
  const Output own_results = detail::advanced(results, tile.first_segment);
  unsigned segment = threadIdx.x;
  if (reports) {
    FirstSegment<Total> first{tile.first_segment, first_tile, tile.ended > 0, identity};
    if (first_tile < index) {
      first.partial = total_of(tile.begin, tile.start(1));
      segment += Shape::threads;
    }
    carries.firsts[index] = first;
    carries.open_partials[index] =
        total_of(tile.ended > 0 ? tile.start(tile.ended) : tile.begin, tile.end);
  }
#pragma unroll 2
  for (; segment < tile.ended; segment += Shape::threads) {
    *detail::advanced(own_results, segment) =
        detail::convert<Result>(total_of(tile.start(segment), tile.start(segment + 1)));
  }
}

inline namespace WARPBOOK_DETAIL_BUILD {

// With Loops, a block may take several tiles. That doubles its registers, so it is a kernel apart.
template <bool Loops, class Shape, class Result, class Input, class Partition, class Output,
          class Op, class Total>
__global__ void __launch_bounds__(Shape::threads)
    reduce_tiles(Input values, const __grid_constant__ Partition partition, Output results, Op op,
                 Total identity, Carries<Total> carries) {
  let_next_kernel_start();
  if constexpr (Loops) {
#pragma unroll 1
    for (unsigned index = blockIdx.x; index < partition.tiles_in_use(); index += gridDim.x) {
      segmented_reduce::reduce_tile<Shape, Result>(index, values, partition, results, op, identity,
                                                   carries);
      __syncthreads();
    }
  } else {
    segmented_reduce::reduce_tile<Shape, Result>(blockIdx.x, values, partition, results, op,
                                                 identity, carries);
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::segmented_reduce
