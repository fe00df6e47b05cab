// Chooses a scan's tiles, checks its arguments, and enqueues it.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/grid.cuh"
#include "warpbook/detail/core/scratch.h"
#include "warpbook/detail/core/spans.h"
#include "warpbook/detail/scan/block.cuh"
#include "warpbook/detail/scan/by_segment.cuh"
#include "warpbook/detail/scan/grid.cuh"
#include "warpbook/detail/scan/tiling.cuh"

namespace warpbook::detail {
inline namespace WARPBOOK_DETAIL_BUILD {

// `read` and `written` are the memory behind the job's count, input, heads and output.
template <class Policy, std::size_t HeadBytes = 0, class Job, class Op>
cudaError_t launch_scan(Job job, Op op, Spans read, Spans written, Scratch scratch) {
  using Tiling = ScanTiling<Policy, typename Job::Total, HeadBytes>;
  const std::uint64_t bound = job.count.bound;
  if (bound == 0) return cudaSuccess;
  job.tiles.packs_per_thread = Tiling::packs_per_thread(bound);
  const std::uint64_t tiles = Tiling::tiles(bound, job.tiles.packs_per_thread);
  if (tiles > max_grid_blocks) return cudaErrorInvalidValue;
  const cudaError_t status =
      scratch.prepare({Tiling::scratch_bytes(bound), ScratchState::dirty}, read, written);
  if (status != cudaSuccess) return status;

  job.tiles.size = job.tiles.packs_per_thread * Tiling::min_tile_size;
  return detail::launch_tiles<Policy, ScanBlock<Policy::block_threads, Job, Op>>(
      job, op, detail::costs_of(job, job.input.value_bytes, Policy::few_tiles), scratch);
}

// The same, for the segments that suit by_segment.cuh. It needs no scratch, but the call's contract
// does not change with its size.
template <class Policy, class Result, class Job, class Input, class Output, class Op,
          class Segments>
cudaError_t launch_scan_by_segment(const Job& job, Input values, Output results, Op op,
                                   const Segments& segments, Spans read, Spans written,
                                   Scratch scratch) {
  using Total = typename Job::Total;
  const std::size_t bytes = ScanTiling<Policy, Total>::scratch_bytes(job.count.bound);
  const cudaError_t status = scratch.prepare({bytes, ScratchState::dirty}, read, written);
  if (status != cudaSuccess) return status;
  const ScanSegment<Result, ReadOnly<Input>, Output, Op, Total> work{values, results, op,
                                                                     job.initial};
  return detail::launch_by_segment(work, segments, scratch.stream());
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail
