// The scan of one array, as a job for the scan's engine. Rows and axes go to launch_axis.cuh.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

#include "warpbook/detail/core/accumulator.cuh"
#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/count.cuh"
#include "warpbook/detail/core/iterators.cuh"
#include "warpbook/detail/scan/arrays.cuh"
#include "warpbook/detail/scan/launch.cuh"
#include "warpbook/detail/scan/launch_axis.cuh"
#include "warpbook/segments.h"

namespace warpbook::detail {
inline namespace WARPBOOK_DETAIL_BUILD {

// With no `initial`, the scan is inclusive.
template <class Policy, class Input, class Count, class Output, class Op, class Result>
cudaError_t launch_array_scan(Input values, const Count& count, Output results, Op op,
                              const Result* initial, Scratch scratch) {
  using Sums = Accumulator<Result, Op>;
  using Total = typename Sums::Total;
  const ScanJob<Total, ReadFrom<Input>, OneHead, WriteTo<Output, Result>, Count> job{
      {values}, {}, {results}, count, detail::initial_total<Total>(initial)};
  const Span written = detail::span_of(results, count.bound);
  return detail::launch_scan<Policy>(
      job, Sums::operator_for(op),
      {detail::span_of(values, count.bound).unless_same_as(written), count.span()}, {written},
      scratch);
}

// A Shape is a count, a DeviceCount, EqualRows or an Axis.
template <class Policy, class Input, class Shape, class Output, class Op,
          class Result = TotalFor<Input, Output>>
cudaError_t launch_plain_scan(Input values, const Shape& shape, Output results, Op op,
                              const std::remove_cv_t<Result>* initial, Scratch scratch) {
  detail::require_scannable<ValueOf<Input>>();
  static_assert(!is_ragged<Shape>,
                "For ragged segments, call segmented_inclusive_scan or segmented_exclusive_scan.");
  if constexpr (is_ragged<Shape>) {
    return cudaErrorInvalidValue;
  } else if constexpr (is_rows_or_axis<Shape>) {
    return detail::launch_axis_scan<Policy, ReadOnly<Input>>(values, shape, results, op, initial,
                                                             scratch);
  } else {
    return detail::launch_array_scan<Policy, ReadOnly<Input>>(values, detail::count_from(shape),
                                                              results, op, initial, scratch);
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail
