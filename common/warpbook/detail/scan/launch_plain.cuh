// The scan of one array, or of its equal rows, as a job for the scan's engine.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

#include "warpbook/detail/core/accumulator.cuh"
#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/count.cuh"
#include "warpbook/detail/core/iterators.cuh"
#include "warpbook/detail/scan/arrays.cuh"
#include "warpbook/detail/scan/equal_rows.cuh"
#include "warpbook/detail/scan/launch.cuh"
#include "warpbook/segments.h"

namespace warpbook::detail {

// A Shape is a count, a DeviceCount or EqualRows.
template <class Shape>
auto item_count(const Shape& shape) {
  if constexpr (std::is_same_v<Shape, EqualRows>) {
    return CountOnHost{shape.item_bound()};
  } else if constexpr (is_ragged<Shape>) {
    static_assert(
        !is_ragged<Shape>,
        "For ragged segments, call segmented_inclusive_scan or segmented_exclusive_scan.");
    return CountOnHost{};
  } else {
    return detail::count_from(shape);
  }
}

inline namespace WARPBOOK_DETAIL_BUILD {

// With no `initial`, the scan is inclusive.
template <class Policy, class Input, class Shape, class Output, class Op,
          class Result = TotalFor<Input, Output>>
cudaError_t launch_plain_scan(Input values, const Shape& shape, Output results, Op op,
                              const std::remove_cv_t<Result>* initial, Scratch scratch) {
  detail::require_scannable<ValueOf<Input>>();
  using Sums = Accumulator<Result, Op>;
  using Total = typename Sums::Total;
  auto count = detail::item_count(shape);
  EqualRowHeads heads{count.bound};
  if constexpr (std::is_same_v<Shape, EqualRows>) heads.length = shape.length();

  const bool is_exclusive = initial != nullptr;
  const Total start = is_exclusive ? detail::convert<Total>(*initial) : Total{};
  const ScanJob<Total, ReadFrom<ReadOnly<Input>>, EqualRowHeads, WriteTo<Output, Result>,
                decltype(count)>
      job{{values}, heads, {results}, count, is_exclusive, start};
  const Span written = detail::span_of(results, count.bound);
  const Spans read = {detail::span_of(values, count.bound).unless_same_as(written), count.span()};
  if constexpr (std::is_same_v<Shape, EqualRows> && can_scan_by_segment<Total>) {
    if (detail::suits_scan_by_segment<Policy, Total>(shape)) {
      return detail::launch_scan_by_segment<Policy, Result>(
          job, values, results, Sums::operator_for(op), shape, read, {written}, scratch);
    }
  }
  return detail::launch_scan<Policy>(job, Sums::operator_for(op), read, {written}, scratch);
}

}  // namespace WARPBOOK_DETAIL_BUILD

}  // namespace warpbook::detail
