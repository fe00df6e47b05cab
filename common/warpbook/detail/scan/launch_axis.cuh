// Checks a scan of equal rows or along an axis, and enqueues it.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "warpbook/detail/core/accumulator.cuh"
#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/scratch.h"
#include "warpbook/detail/core/spans.h"
#include "warpbook/detail/scan/axis_block.cuh"
#include "warpbook/detail/scan/grid.cuh"
#include "warpbook/detail/scan/tiling.cuh"
#include "warpbook/segments.h"

namespace warpbook::detail {

// A scan does much more for each tile than a reduction does, so it fills its tiles with narrow
// values too. It also writes, which makes the sectors that two strips share slower still.
template <class Total>
constexpr axis::TileLimits axis_scan_limits(std::size_t staged_bytes = sizeof(Total)) {
  axis::TileLimits limits = axis::limits_for(sizeof(Total), sizeof(Total));
  if (sizeof(Total) <= 8) limits.unaligned_strip = 2 * limits.strip;
  if (staged_bytes <= 2) {
    limits.values_per_word = 2;
    limits.max_chunk *= 2;
    limits.min_chunk *= 2;
    limits.strip *= 2;
    limits.unaligned_strip = std::min(2 * limits.unaligned_strip, limits.threads);
    limits.sector *= 2;
  }
  return limits;
}

// Enough for one array of up to so many items, or for any segments in it. A row has a node for each
// whole layer, and a seventh as many above those.
template <class Policy, class Total>
constexpr std::size_t scan_scratch_bytes_for(std::uint64_t items) {
  constexpr axis::TileLimits limits = axis_scan_limits<Total>();
  constexpr std::uint64_t layer = std::uint64_t{limits.threads} * limits.max_chunk;
  const std::uint64_t row_nodes = items / layer + items / layer / (axis::tree_arity - 1) + 1;
  return std::max(ScanTiling<Policy, Total>::scratch_bytes(items),
                  scan_nodes<Total>(row_nodes).end());
}

template <class Policy, class Total>
constexpr std::size_t scan_scratch_bytes_for(const EqualRows& rows) {
  return scan_scratch_bytes_for<Policy, Total>(rows.item_bound());
}

template <class Policy, class Total>
constexpr std::size_t scan_scratch_bytes_for(const Axis& shape) {
  if (shape.item_bound() == 0 || shape.item_bound() >= Span::too_long) {
    return scan_nodes<Total>(0).end();
  }
  const auto nodes_with = [&](std::size_t staged_bytes) {
    return LayerTree<Total>::nodes({axis::Matrices(shape), axis_scan_limits<Total>(staged_bytes)});
  };
  // Floats may be the totals of 16-bit floats.
  const std::uint64_t narrow = std::is_same_v<Total, float> ? nodes_with(2) : 0;
  return scan_nodes<Total>(std::max(nodes_with(sizeof(Total)), narrow)).end();
}

inline namespace WARPBOOK_DETAIL_BUILD {

// With no `initial`, the scan is inclusive.
template <class Policy, class Input, class Shape, class Output, class Op, class Result>
cudaError_t launch_axis_scan(Input values, const Shape& shape, Output results, Op op,
                             const Result* initial, Scratch scratch) {
  using Sums = Accumulator<Result, Op>;
  using Total = typename Sums::Total;
  using Job = AxisScanJob<Total, Result, Input, Output>;
  constexpr axis::TileLimits limits = axis_scan_limits<Total>(sizeof(typename Job::Staged));
  const std::uint64_t items = shape.item_bound();
  if (items == 0) return cudaSuccess;
  if (items >= Span::too_long) return cudaErrorInvalidValue;

  Job job{values, results, detail::initial_total<Total>(initial),
          axis::Layout(axis::Matrices(shape), limits, Job::pack)};
  if (job.count.bound > max_grid_blocks) return cudaErrorInvalidValue;
  const Span written = detail::span_of(results, items);
  const cudaError_t status =
      scratch.prepare({scan_scratch_bytes_for<Policy, Total>(shape), ScratchState::dirty},
                      {detail::span_of(values, items).unless_same_as(written)}, {written});
  if (status != cudaSuccess) return status;

  job.tiles.size = 1;
  const TileCosts costs{LayerTree<Total>::nodes(job.layout.tiling),
                        job.layout.slots * sizeof(ValueOf<Input>), Policy::few_tiles};
  return detail::launch_tiles<Policy, AxisScanBlock<limits.threads, Job, typename Sums::Operator>>(
      job, Sums::operator_for(op), costs, scratch);
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail
