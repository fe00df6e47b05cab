// Lays out a segmented reduction's scratch, checks its arguments, and enqueues it.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/accumulator.cuh"
#include "warpbook/detail/build.h"
#include "warpbook/detail/identity.cuh"
#include "warpbook/detail/launcher.cuh"
#include "warpbook/detail/scratch.h"
#include "warpbook/detail/spans.h"
#include "warpbook/device/detail/segmented_reduce/join.cuh"
#include "warpbook/device/detail/segmented_reduce/kernel.cuh"
#include "warpbook/device/detail/segmented_reduce/ragged_cuts.cuh"
#include "warpbook/device/detail/segmented_reduce/row_cuts.cuh"

namespace warpbook::detail::segmented_reduce {

template <class Shape>
constexpr RowCuts<Shape> cuts_of(const EqualRows& rows) {
  return RowCuts<Shape>(rows);
}

template <class Shape, class Offset>
constexpr RaggedCuts<Shape, Offset> cuts_of(const RaggedSegments<Offset>& segments) {
  return RaggedCuts<Shape, Offset>(segments);
}

// The parts may have to be aligned to 16 bytes, and scratch is only to 8. So they may start early.
template <class Total>
struct Layout {
  ScratchPart firsts;
  ScratchPart open_parts;

  template <class Cuts>
  constexpr explicit Layout(const Cuts& cuts)
      : firsts{pack_bytes, (cuts.crosses_tiles ? cuts.tiles : 0) * sizeof(FirstSegment<Total>)},
        open_parts(firsts.then((cuts.crosses_tiles ? cuts.tiles : 0) * sizeof(Total))) {}

  [[nodiscard]] Carries<Total> in(void* scratch) const {
    void* const aligned = static_cast<char*>(scratch) - bytes_past_boundary(scratch);
    return {firsts.in<FirstSegment<Total>>(aligned), open_parts.in<Total>(aligned)};
  }
};

template <class Policy, class Total, class Segments>
constexpr std::size_t scratch_bytes_for(const Segments& segments) {
  return Layout<Total>(segmented_reduce::cuts_of<Shape<Policy, Total>>(segments)).open_parts.end();
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy, class Input, class Segments, class Output, class Op, class Result>
cudaError_t launch(Input values, const Segments& segments, Output results, Op op,
                   const Result& identity, Scratch scratch) {
  static_assert(is_scannable<ValueOf<Input>>,
                "A segmented reduction's values are trivially copyable, default constructible, and "
                "of at most 128 bytes.");
  if constexpr (detail::require_segments<Segments>()) {
    using Sums = Accumulator<Result, Op>;
    using Total = typename Sums::Total;
    using Operator = typename Sums::Operator;
    using Tiles = Shape<Policy, Total>;
    if (segments.segment_bound() == 0) return cudaSuccess;
    auto cuts = segmented_reduce::cuts_of<Tiles>(segments);
    using Cuts = decltype(cuts);
    if (cuts.tiles > most_grid_blocks) return cudaErrorInvalidValue;
    const Layout<Total> layout(cuts);
    const cudaError_t status = scratch.prepare(
        {layout.open_parts.end(), ScratchState::dirty},
        {detail::span_of(values, segments.item_bound()), cuts.offsets_span(), cuts.count_span()},
        {detail::span_of(results, segments.segment_bound())});
    if (status != cudaSuccess) return status;

    const Carries<Total> carries = layout.in(scratch.memory());
    const Operator combine = Sums::operator_for(op);
    const auto empty_total = detail::convert<Total>(identity);
    Launcher launcher(scratch.stream());
    launcher.launch(reduce_tiles<Tiles, Result, ReadOnly<Input>, Cuts, Output, Operator, Total>,
                    {cuts.tiles, Tiles::threads, sizeof(TileShared<Tiles, Cuts, Total>)}, values,
                    cuts, results, combine, empty_total, carries);
    if (cuts.crosses_tiles) {
      launcher.launch_overlapping(
          join_tiles<Result, Output, Operator, Total>,
          {divide_up(cuts.tiles, join_threads), join_threads, sizeof(JoinShared<Total>)}, carries,
          static_cast<unsigned>(cuts.tiles), results, combine, empty_total);
    }
    return launcher.status();
  } else {
    return cudaErrorInvalidValue;
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::segmented_reduce
