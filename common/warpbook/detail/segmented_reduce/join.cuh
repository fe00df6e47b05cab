// The second kernel: a thread for each tile finishes the segment that ends there and started in an
// earlier one. The partial totals are combined by their tiles alone, so floats round the same way
// every time.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/convert.cuh"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/core/grid.cuh"
#include "warpbook/detail/core/iterators.cuh"
#include "warpbook/detail/segmented_reduce/tile.cuh"
#include "warpbook/detail/segmented_reduce/tile_scan.cuh"

namespace warpbook::detail::segmented_reduce {

inline constexpr int join_threads = 256;

template <class Total>
struct JoinShared {
  Total partials[join_threads];
  unsigned earliest_tile;
};

// A thread's share, in order, of the partial totals from `begin` up to `end`.
template <class Total, class Op>
__device__ __forceinline__ Total share_of_partials(const Total* partials, unsigned begin,
                                                   unsigned end, Op op, Total total) {
  const unsigned share = (end - begin + join_threads - 1) / join_threads;
  const unsigned first = begin + threadIdx.x * share;
  const unsigned last = min(first + share, end);
  constexpr int loads = sizeof(Total) <= 16 ? 8 : 1;
#pragma unroll loads
  for (unsigned i = first; i < last; ++i) total = op(total, partials[i]);
  return total;
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Result, class Partition, class Output, class Op, class Total>
__global__ void __launch_bounds__(join_threads)
    join_tiles(Carries<Total> carries, Partition partition, Output results, Op op, Total identity) {
  const unsigned tiles = partition.tiles_in_use();
  auto& shared = dynamic_shared<JoinShared<Total>>();
  const unsigned first_of_block = blockIdx.x * join_threads;
  const unsigned tile = first_of_block + threadIdx.x;
  if (threadIdx.x == 0) shared.earliest_tile = first_of_block;
  __syncthreads();
  wait_for_previous_kernel();
  if (first_of_block >= tiles) return;

  FirstSegment<Total> first{0, tile, true, identity};
  if (tile < tiles) first = carries.firsts[tile];
  shared.partials[threadIdx.x] = tile < tiles ? carries.open_partials[tile] : identity;
  if (first.first_tile < first_of_block) atomicMin(&shared.earliest_tile, first.first_tile);
  segmented_reduce::scan_warp_tiles<1>(shared.partials, first.ends_here ? 1 : 0, op);
  __syncthreads();

  Total total = first.partial;
  const unsigned head = max(first.first_tile, first_of_block) - first_of_block;
  if (head < threadIdx.x) {
    total = op(segmented_reduce::total_between<1>(shared.partials, head, threadIdx.x, op), total);
  }

  // Only one segment can have started before this block's tiles, so the whole block serves it.
  if (shared.earliest_tile < first_of_block) {
    const Total share = segmented_reduce::share_of_partials(
        carries.open_partials, shared.earliest_tile, first_of_block, op, identity);
    __syncthreads();
    shared.partials[threadIdx.x] = share;
    segmented_reduce::scan_warp_tiles<1>(shared.partials, 0, op);
    __syncthreads();
    if (first.first_tile < first_of_block) {
      total = op(segmented_reduce::total_between<1>(shared.partials, 0, join_threads, op), total);
    }
  }
  if (first.first_tile < tile) {
    *detail::advanced(results, first.index) = detail::convert<Result>(total);
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::segmented_reduce
