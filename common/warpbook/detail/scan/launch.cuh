// Chooses a scan's tiles, checks its arguments, and enqueues it.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/accumulator.cuh"
#include "warpbook/detail/build.h"
#include "warpbook/detail/launcher.cuh"
#include "warpbook/detail/scan/block.cuh"
#include "warpbook/detail/scan/grid.cuh"
#include "warpbook/detail/scan/parts.cuh"
#include "warpbook/detail/scan/tiling.cuh"
#include "warpbook/detail/scratch.h"
#include "warpbook/detail/spans.h"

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
  if (tiles > most_grid_blocks) return cudaErrorInvalidValue;
  const cudaError_t status =
      scratch.prepare({Tiling::scratch_bytes(bound), ScratchState::dirty}, read, written);
  if (status != cudaSuccess) return status;

  job.tiles.size = job.tiles.packs_per_thread * Tiling::least_tile_size;
  return detail::launch_tiles<Policy, ScanBlock<Policy::block_threads, Job, Op>>(
      job, op, Policy::few_tiles, job.input.value_bytes, scratch);
}

// A scan of equal segments from one array to another. With no `initial`, it is inclusive.
template <class Policy, class Input, class Count, class Output, class Op, class Result>
cudaError_t launch_equal_scan(Input values, const Count& count, std::uint64_t segment_length,
                              Output results, Op op, const Result* initial,
                              const Scratch& scratch) {
  detail::require_scannable<ValueOf<Input>>();
  using Sums = Accumulator<Result, Op>;
  using Total = typename Sums::Total;
  const ScanJob<Total, ReadFrom<ReadOnly<Input>>, EqualSegments, WriteTo<Output, Result>, Count>
      job{{values},           {segment_length},
          {results},          count,
          initial != nullptr, initial != nullptr ? detail::convert<Total>(*initial) : Total{}};
  const Span written = detail::span_of(results, count.bound);
  return detail::launch_scan<Policy>(
      job, Sums::operator_for(op),
      {detail::span_of(values, count.bound).unless_same_as(written), count.span()}, {written},
      scratch);
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail
