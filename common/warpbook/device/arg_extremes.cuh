// warpbook::argmin and argmax: the index of the least or the greatest value, as NumPy gives it.
//
// Result    A 64-bit index. The lowest index wins a tie, -0 ties with +0, and the first NaN wins.
// Values    Integers, floats, doubles or 16-bit floats, from a pointer or a random-access iterator.
// Count     An integer from 1 up, or a DeviceCount with a bound from 1 up. The host cannot refuse a
//           count of 0 that is on the device, so that gives the index -1.
// Scratch   A Workspace. Or arg_extremes_scratch_bytes() of device memory, 8-byte aligned, in any
//           state. Calls that may run at the same time each need their own, or may HANG THE GPU.
// Aliasing  The index and the scratch must overlap nothing else.
// Errors    They return cudaErrorInvalidValue, and launch nothing, for no values, a null or
//           misaligned pointer, an overlap, or too little scratch.
//
// They never wait for the host, so they can be captured in a graph. Only a Workspace allocates.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>

#include "warpbook/detail/build.h"
#include "warpbook/device/detail/arg_extremes/fold.cuh"
#include "warpbook/device/reduce.cuh"
#include "warpbook/device_count.h"
#include "warpbook/workspace.h"

namespace warpbook {

// The same for every type, count and policy.
constexpr std::size_t arg_extremes_scratch_bytes() { return detail::fold_scratch_bytes; }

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
