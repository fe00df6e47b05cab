// Lays out a segmented reduction's scratch, checks its arguments, and enqueues it.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cuda/cmath>
#include <type_traits>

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
#include "warpbook/detail/segmented_reduce/row_partition.cuh"

namespace warpbook::detail::segmented_reduce {

template <class Shape>
constexpr RowPartition<Shape> partition_of(const EqualRows& rows) {
  return RowPartition<Shape>(rows);
}

template <class Shape, class Offset>
constexpr RaggedPartition<Shape, Offset> partition_of(const RaggedSegments<Offset>& segments) {
  return RaggedPartition<Shape, Offset>(segments);
}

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

template <class Policy, class Total, class Segments>
constexpr std::size_t scratch_bytes_for(const Segments& segments) {
  return ScratchLayout<Total>(segmented_reduce::partition_of<Shape<Policy, Total>>(segments))
      .open_partials.end();
}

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
  if (segments.segment_bound() > max_by_segment) return false;
  if constexpr (is_ragged<Segments>) {
    return segments.item_bound() <= most;
  } else {
    return segments.length() <= most / 16 && segments.item_bound() <= 4 * most;
  }
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy, class Input, class Segments, class Output, class Op, class Result>
cudaError_t launch(Input values, const Segments& segments, Output results, Op op,
                   const Result& identity, Scratch scratch) {
  static_assert(is_tile_item<ValueOf<Input>>,
                "A segmented reduction's values are trivially copyable, default constructible, and "
                "of at most 128 bytes.");
  if constexpr (detail::require_segments<Segments>()) {
    using Sums = Accumulator<Result, Op>;
    using Total = typename Sums::Total;
    using Operator = typename Sums::Operator;
    using Tiles = Shape<Policy, Total>;
    if (segments.segment_bound() == 0) return cudaSuccess;
    auto partition = segmented_reduce::partition_of<Tiles>(segments);
    using Partition = decltype(partition);
    if (partition.tiles > max_grid_blocks) return cudaErrorInvalidValue;
    const ScratchLayout<Total> layout(partition);
    const cudaError_t status =
        scratch.prepare({layout.open_partials.end(), ScratchState::dirty},
                        {detail::span_of(values, segments.item_bound()), partition.offsets_span(),
                         partition.count_span()},
                        {detail::span_of(results, segments.segment_bound())});
    if (status != cudaSuccess) return status;

    const Operator combine = Sums::operator_for(op);
    const auto empty_total = detail::convert<Total>(identity);
    if constexpr (is_known_to_commute<Operator, Total> && sizeof(ValueOf<Input>) <= 8) {
      if (suits_by_segment<Policy, ValueOf<Input>>(segments)) {
        const ReduceSegment<Result, ReadOnly<Input>, Output, Operator, Total> work{
            values, results, combine, empty_total};
        return detail::launch_by_segment(work, segments, scratch.stream());
      }
    }

    const Carries<Total> carries = layout.in(scratch.memory());
    Launcher launcher(scratch.stream());
    auto kernel =
        reduce_tiles<false, Tiles, Result, ReadOnly<Input>, Partition, Output, Operator, Total>;
    if constexpr (is_ragged<Segments>) {
      if (partition.blocks() < partition.tiles) {
        kernel =
            reduce_tiles<true, Tiles, Result, ReadOnly<Input>, Partition, Output, Operator, Total>;
      }
    }
    launcher.launch(
        kernel, {partition.blocks(), Tiles::threads, sizeof(TileShared<Tiles, Partition, Total>)},
        values, partition, results, combine, empty_total, carries);
    if (partition.crosses_tiles) {
      launcher.launch_overlapping(join_tiles<Result, Partition, Output, Operator, Total>,
                                  {cuda::ceil_div<std::uint64_t>(partition.tiles, join_threads),
                                   join_threads, sizeof(JoinShared<Total>)},
                                  carries, partition, results, combine, empty_total);
    }
    return launcher.status();
  } else {
    return cudaErrorInvalidValue;
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::segmented_reduce
