// Lays out a segmented reduction's scratch, checks its arguments, and enqueues it. Rows and axes
// go to the engine in axis/.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cuda/cmath>
#include <type_traits>

#include "warpbook/detail/axis/launch_reduce.cuh"
#include "warpbook/detail/core/accumulator.cuh"
#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/grid.cuh"
#include "warpbook/detail/core/identity.cuh"
#include "warpbook/detail/core/launcher.cuh"
#include "warpbook/detail/core/scratch.h"
#include "warpbook/detail/core/spans.h"
#include "warpbook/detail/core/tile.cuh"
#include "warpbook/detail/segmented_reduce/by_segment.cuh"
#include "warpbook/detail/segmented_reduce/join.cuh"
#include "warpbook/detail/segmented_reduce/kernel.cuh"
#include "warpbook/detail/segmented_reduce/ragged_partition.cuh"

namespace warpbook::detail::segmented_reduce {

// The regions may have to be aligned to 16 bytes, and scratch is only to 8. So they may start
// early.
template <class Total>
struct ScratchLayout {
  ScratchRegion firsts;
  ScratchRegion open_partials;

  template <class Partition>
  constexpr explicit ScratchLayout(const Partition& partition)
      : firsts{pack_bytes,
               (partition.crosses_tiles ? partition.tiles : 0) * sizeof(FirstSegment<Total>)},
        open_partials(
            firsts.then((partition.crosses_tiles ? partition.tiles : 0) * sizeof(Total))) {}

  [[nodiscard]] Carries<Total> in(void* scratch) const {
    void* const aligned = static_cast<char*>(scratch) - bytes_past_boundary(scratch);
    return {firsts.in<FirstSegment<Total>>(aligned), open_partials.in<Total>(aligned)};
  }
};

template <class Policy, class Total, class Offset>
constexpr std::size_t scratch_bytes_for(const RaggedSegments<Offset>& segments) {
  return ScratchLayout<Total>(RaggedPartition<Shape<Policy, Total>, Offset>(segments))
      .open_partials.end();
}

template <class Policy, class Total, class Segments>
constexpr std::size_t scratch_bytes_for(const Segments& segments) {
  if constexpr (is_rows_or_axis<Segments>) {
    return axis::reduce_scratch_bytes<Total>(segments);
  } else {
    detail::require_segments<Segments>();
    return 0;
  }
}

// As a Reduction for axis/reduce_kernel.cuh.
template <class TotalType, class Result, class Output, class Op>
struct ByOperator {
  using Total = TotalType;

  Output results;
  Op op;
  Total identity;

  template <class Value>
  __device__ static Total of_value(const Value& value, std::uint64_t /*position*/) {
    return detail::convert<Total>(value);
  }

  __device__ void finish(std::uint64_t segment, const Total& total) const {
    *detail::advanced(results, segment) = detail::convert<Result>(total);
  }
};

template <class Op, class Total>
inline constexpr bool is_known_to_commute =
    std::is_arithmetic_v<Total> &&
    (std::is_same_v<Op, Sum> || std::is_same_v<Op, Min> || std::is_same_v<Op, Max> ||
     is_standard_for_floats<Op, cuda::std::plus> || std::is_same_v<Op, cuda::std::plus<Total>>);

// One block may have to take the longest segment alone.
template <class Policy, class Value, class Segments>
bool suits_by_segment(const Segments& segments) {
  static_assert(Policy::most_bytes_by_segment <= 1 << 28,
                "A reduction by segment takes at most 256 MiB.");
  constexpr std::uint64_t most =
      Policy::most_bytes_by_segment / std::max<std::size_t>(sizeof(Value), 4);
  return segments.segment_bound() <= max_by_segment && segments.item_bound() <= most;
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy, class Result, class Input, class Offset, class Output, class Op,
          class Total>
cudaError_t launch_ragged(Input values, const RaggedSegments<Offset>& segments, Output results,
                          Op op, const Total& identity, Scratch scratch) {
  using Tiles = Shape<Policy, Total>;
  using Partition = RaggedPartition<Tiles, Offset>;
  if (segments.segment_bound() == 0) return cudaSuccess;
  const Partition partition(segments);
  if (partition.tiles > max_grid_blocks) return cudaErrorInvalidValue;
  const ScratchLayout<Total> layout(partition);
  const cudaError_t status =
      scratch.prepare({layout.open_partials.end(), ScratchState::dirty},
                      {detail::span_of(values, segments.item_bound()), partition.offsets.span(),
                       partition.offsets.count_span()},
                      {detail::span_of(results, segments.segment_bound())});
  if (status != cudaSuccess) return status;

  if constexpr (is_known_to_commute<Op, Total> && sizeof(ValueOf<Input>) <= 8) {
    if (suits_by_segment<Policy, ValueOf<Input>>(segments)) {
      const ReduceSegment<Result, Input, Output, Op, Total> work{values, results, op, identity};
      return detail::launch_by_segment(work, segments, scratch.stream());
    }
  }

  const Carries<Total> carries = layout.in(scratch.memory());
  Launcher launcher(scratch.stream());
  const auto kernel = partition.blocks() < partition.tiles
                          ? reduce_tiles<true, Tiles, Result, Input, Partition, Output, Op, Total>
                          : reduce_tiles<false, Tiles, Result, Input, Partition, Output, Op, Total>;
  launcher.launch(kernel,
                  {partition.blocks(), Tiles::threads, sizeof(TileShared<Tiles, Partition, Total>)},
                  values, partition, results, op, identity, carries);
  if (partition.crosses_tiles) {
    launcher.launch_overlapping(join_tiles<Result, Partition, Output, Op, Total>,
                                {cuda::ceil_div<std::uint64_t>(partition.tiles, join_threads),
                                 join_threads, sizeof(JoinShared<Total>)},
                                carries, partition, results, op, identity);
  }
  return launcher.status();
}

template <class Policy, class Input, class Segments, class Output, class Op, class Result>
cudaError_t launch(Input values, const Segments& segments, Output results, Op op,
                   const Result& identity, Scratch scratch) {
  static_assert(is_tile_item<ValueOf<Input>>,
                "A segmented reduction's values are trivially copyable, default constructible, and "
                "of at most 128 bytes.");
  using Sums = Accumulator<Result, Op>;
  using Total = typename Sums::Total;
  static_assert(is_tile_item<Total> && alignof(Total) <= 16,
                "A segmented reduction's results are trivially copyable, default constructible, of "
                "at most 128 bytes, and aligned to at most 16.");
  const typename Sums::Operator combine = Sums::operator_for(op);
  const auto empty_total = detail::convert<Total>(identity);
  if constexpr (is_rows_or_axis<Segments>) {
    const ByOperator<Total, Result, Output, typename Sums::Operator> reduction{results, combine,
                                                                               empty_total};
    return axis::launch_reduce<ReadOnly<Input>>(
        values, segments, reduction, detail::span_of(results, segments.segment_bound()),
        scratch_bytes_for<Policy, Total>(segments), scratch);
  } else if constexpr (detail::require_segments<Segments>()) {
    return segmented_reduce::launch_ragged<Policy, Result, ReadOnly<Input>>(
        values, segments, results, combine, empty_total, scratch);
  } else {
    return cudaErrorInvalidValue;
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::segmented_reduce
