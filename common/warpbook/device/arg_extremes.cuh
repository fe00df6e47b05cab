// warpbook::argmin and argmax: the index of the least or the greatest value, as NumPy gives it.
//
// Values    Integers or floats, at least one, from a pointer or a random-access iterator.
// Shape     A count, a DeviceCount, EqualRows or an Axis.
// Result    A 64-bit index for each row or segment, from its start. The lowest index wins a tie,
//           and the first NaN wins.
// Scratch   A Workspace, or arg_extremes_scratch_bytes() of device memory in any state.
//           Calls that may run at the same time each need their own, or may HANG THE GPU.
//
// The contract is in docs/primitives/arg-extremes.md.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/reduce/arg_extremes.cuh"
#include "warpbook/device/reduce.cuh"
#include "warpbook/device_count.h"
#include "warpbook/segments.h"
#include "warpbook/workspace.h"

namespace warpbook {

// For one array. It is the same for every type, count and policy.
constexpr std::size_t arg_extremes_scratch_bytes() { return detail::reduction_scratch_bytes; }

constexpr std::size_t arg_extremes_scratch_bytes(const EqualRows& rows) {
  return detail::arg_extremes_bytes_for(rows);
}

constexpr std::size_t arg_extremes_scratch_bytes(const Axis& axis) {
  return detail::arg_extremes_bytes_for(axis);
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy = ReducePolicy, class Iterator, class Shape, class Index>
[[nodiscard]] cudaError_t argmin(Iterator values, Shape shape, Index* index, Workspace& workspace) {
  return detail::launch_arg_extreme<Policy, Min>(values, shape, index, workspace);
}

template <class Policy = ReducePolicy, class Iterator, class Shape, class Index>
[[nodiscard]] cudaError_t argmax(Iterator values, Shape shape, Index* index, Workspace& workspace) {
  return detail::launch_arg_extreme<Policy, Max>(values, shape, index, workspace);
}

template <class Policy = ReducePolicy, class Iterator, class Shape, class Index>
[[nodiscard]] cudaError_t argmin(Iterator values, Shape shape, Index* index, void* scratch,
                                 std::size_t scratch_bytes, cudaStream_t stream = nullptr) {
  return detail::launch_arg_extreme<Policy, Min>(values, shape, index,
                                                 {scratch, scratch_bytes, stream});
}

template <class Policy = ReducePolicy, class Iterator, class Shape, class Index>
[[nodiscard]] cudaError_t argmax(Iterator values, Shape shape, Index* index, void* scratch,
                                 std::size_t scratch_bytes, cudaStream_t stream = nullptr) {
  return detail::launch_arg_extreme<Policy, Max>(values, shape, index,
                                                 {scratch, scratch_bytes, stream});
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook
