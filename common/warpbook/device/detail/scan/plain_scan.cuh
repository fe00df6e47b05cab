// inclusive_scan and exclusive_scan as a job for the scan's engine.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

#include "warpbook/detail/build.h"
#include "warpbook/detail/count.cuh"
#include "warpbook/detail/iterators.cuh"
#include "warpbook/detail/scan/launch.cuh"

namespace warpbook::detail {

inline namespace WARPBOOK_DETAIL_BUILD {

// Shape is a ScanShape or a DeviceCount. With no `initial`, the scan is inclusive.
template <class Policy, class Input, class Shape, class Output, class Op,
          class Result = TotalFor<Input, Output>>
cudaError_t launch_plain_scan(Input values, const Shape& shape, Output results, Op op,
                              const std::remove_cv_t<Result>* initial, Scratch scratch) {
  const auto launch = [&](auto count, std::uint64_t segment_length) {
    return detail::launch_equal_scan<Policy>(values, count, segment_length, results, op, initial,
                                             scratch);
  };
  if constexpr (std::is_same_v<Shape, DeviceCount>) {
    return launch(detail::count_from(shape), shape.bound());
  } else {
    return launch(detail::count_from(shape.count()), shape.segment_length());
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail
