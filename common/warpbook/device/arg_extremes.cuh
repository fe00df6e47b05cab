// warpbook::argmin and argmax: the index of the least or the greatest value, as NumPy gives it.
//
// Values    Integers or floats, at least one, from a pointer or a random-access iterator.
// Result    A 64-bit index. The lowest index wins a tie, and the first NaN wins.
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
#include "warpbook/workspace.h"

namespace warpbook {

// The same for every type, count and policy.
constexpr std::size_t arg_extremes_scratch_bytes() { return detail::reduction_scratch_bytes; }

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy = ReducePolicy, class Iterator, class Count, class Index>
[[nodiscard]] cudaError_t argmin(Iterator values, Count count, Index* index, Workspace& workspace) {
  return detail::launch_arg_extreme<Policy, Min>(values, count, index, workspace);
}

template <class Policy = ReducePolicy, class Iterator, class Count, class Index>
[[nodiscard]] cudaError_t argmax(Iterator values, Count count, Index* index, Workspace& workspace) {
  return detail::launch_arg_extreme<Policy, Max>(values, count, index, workspace);
}

template <class Policy = ReducePolicy, class Iterator, class Count, class Index>
[[nodiscard]] cudaError_t argmin(Iterator values, Count count, Index* index, void* scratch,
                                 std::size_t scratch_bytes, cudaStream_t stream = nullptr) {
  return detail::launch_arg_extreme<Policy, Min>(values, count, index,
                                                 {scratch, scratch_bytes, stream});
}

template <class Policy = ReducePolicy, class Iterator, class Count, class Index>
[[nodiscard]] cudaError_t argmax(Iterator values, Count count, Index* index, void* scratch,
                                 std::size_t scratch_bytes, cudaStream_t stream = nullptr) {
  return detail::launch_arg_extreme<Policy, Max>(values, count, index,
                                                 {scratch, scratch_bytes, stream});
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook
