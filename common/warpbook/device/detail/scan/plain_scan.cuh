// inclusive_scan and exclusive_scan as a job for the scan's engine.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <cuda/std/iterator>
#include <type_traits>

#include "warpbook/detail/build.h"
#include "warpbook/detail/count.cuh"
#include "warpbook/detail/iterators.cuh"
#include "warpbook/detail/scan/launch.cuh"
#include "warpbook/detail/scan/parts.cuh"

namespace warpbook::detail {

// Whether an output holds values, as an array does. One that transforms or discards them does not.
template <class Output, class Held = ValueOf<Output>>
constexpr bool holds_values() {
  if constexpr (std::is_void_v<Held>) {
    return false;
  } else {
    return !std::is_empty_v<Held> && std::is_convertible_v<decltype(*std::declval<Output>()), Held>;
  }
}

template <class Input, class Output>
using ScanTotal = std::conditional_t<holds_values<Output>(), ValueOf<Output>, ValueOf<Input>>;

inline namespace WARPBOOK_DETAIL_BUILD {

// Shape is a ScanShape or a DeviceCount. With no `initial`, the scan is inclusive.
template <class Policy, class Input, class Shape, class Output, class Op,
          class Total = ScanTotal<Input, Output>>
cudaError_t launch_plain_scan(Input values, const Shape& shape, Output results, Op op,
                              const std::remove_cv_t<Total>* initial, Scratch scratch) {
  static_assert(
      is_scannable<ValueOf<Input>>,
      "A scan's values are trivially copyable, default constructible, and of at most 128 bytes.");
  const auto launch = [&](auto count, std::uint64_t segment_length) {
    using Job =
        ScanJob<Total, ReadFrom<ReadOnly<Input>>, EqualSegments, WriteTo<Output>, decltype(count)>;
    const Job job{{values}, {segment_length},   {results},
                  count,    initial != nullptr, initial != nullptr ? *initial : Total{}};
    const Span written = detail::span_of(results, count.bound);
    return detail::launch_scan<Policy>(
        job, op, {detail::span_of(values, count.bound).unless_same_as(written), count.span()},
        {written}, scratch);
  };
  if constexpr (std::is_same_v<Shape, DeviceCount>) {
    return launch(detail::count_from(shape), shape.bound());
  } else {
    return launch(detail::count_from(shape.count()), shape.segment_length());
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail
