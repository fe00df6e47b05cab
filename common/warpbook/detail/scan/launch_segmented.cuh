// The segmented scans as jobs for the scan's engine.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

#include "warpbook/detail/core/accumulator.cuh"
#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/iterators.cuh"
#include "warpbook/detail/scan/launch.cuh"
#include "warpbook/detail/scan/launch_plain.cuh"
#include "warpbook/detail/scan/ragged_segments.cuh"
#include "warpbook/segments.h"

namespace warpbook::detail {

// Among shorter segments, a tile seldom waits for more than its neighbour, and spends its time on
// the offsets. More blocks with one stage each hide that better.
inline constexpr std::uint64_t min_deferred_length = 2048;

template <class Policy>
struct OneStage : Policy {
  static constexpr int stages = 1;
  static constexpr int prefetch_lead = 0;
};

inline namespace WARPBOOK_DETAIL_BUILD {

// With no `initial`, the scan is inclusive.
template <class Policy, class Input, class Offset, class Output, class Op, class Result>
cudaError_t launch_ragged_scan(Input values, const RaggedSegments<Offset>& segments, Output results,
                               Op op, const Result* initial, Scratch scratch) {
  detail::require_scannable<ValueOf<Input>>();
  using Sums = Accumulator<Result, Op>;
  using Total = typename Sums::Total;
  using Heads = RaggedHeads<ScanTiling<Policy, Total>, Offset>;
  if (segments.segment_bound() == 0) return cudaSuccess;
  const OffsetsView<Offset> offsets(segments);
  const std::uint64_t bound = segments.item_bound();
  const ScanJob<Total, ReadItems<Input, Offset>, Heads, WriteItems<Output, Result, Offset>,
                RaggedCount<Offset>>
      job{{{values}, offsets},
          {offsets},
          {{results}, offsets},
          {bound, offsets},
          detail::initial_total<Total>(initial)};
  const Span written = detail::span_of(results, bound);
  const Spans read = {detail::span_of(values, bound).unless_same_as(written), offsets.span(),
                      offsets.count_span()};
  const auto combine = Sums::operator_for(op);
  if constexpr (can_scan_by_segment<Total>) {
    if (detail::suits_scan_by_segment<Policy, Total>(segments)) {
      return detail::launch_scan_by_segment<Policy, Result>(job, values, results, combine, segments,
                                                            read, {written}, scratch);
    }
  }
  if (bound / segments.segment_bound() < min_deferred_length) {
    return detail::launch_scan<OneStage<Policy>, Heads::shared_bytes>(job, combine, read, {written},
                                                                      scratch);
  }
  return detail::launch_scan<Policy, Heads::shared_bytes>(job, combine, read, {written}, scratch);
}

template <class Policy, class Input, class Segments, class Output, class Op,
          class Result = TotalFor<Input, Output>>
cudaError_t launch_segmented_scan(Input values, const Segments& segments, Output results, Op op,
                                  const std::remove_cv_t<Result>* initial, Scratch scratch) {
  if constexpr (is_rows_or_axis<Segments>) {
    return detail::launch_plain_scan<Policy>(values, segments, results, op, initial, scratch);
  } else if constexpr (!detail::require_segments<Segments>()) {
    return cudaErrorInvalidValue;
  } else {
    return detail::launch_ragged_scan<Policy, ReadOnly<Input>>(values, segments, results, op,
                                                               initial, scratch);
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail
