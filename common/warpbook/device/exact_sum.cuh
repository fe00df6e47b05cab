// warpbook::exact_sum: the exact sum of floats or doubles, rounded once.
//
// Result    The value nearest to the true sum, and of two the even one. So it is the same for every
//           order of the values, policy and GPU. Cancellation and subnormals lose nothing, with
//           --use_fast_math too, and it is infinite only if the true sum is too large for its type.
//           An infinite value decides it; both infinities, or any NaN, give NaN. Zero is +0.
// Values    Of the result's type, from a pointer at any valid address or a random-access iterator.
// Count     An integer from 0 to 2^48, or a DeviceCount with such a bound.
// Scratch   A Workspace, with which a call is one launch. Or exact_sum_scratch_bytes<Float>() of
//           device memory, 8-byte aligned, in any state. Calls that may run at the same time each
//           need their own.
// Aliasing  The result and the scratch must overlap nothing else.
// Errors    It returns cudaErrorInvalidValue, and launches nothing, for a null or misaligned
//           pointer, an overlap, too little scratch, or too many values.
//
// It never waits for the host, so it can be captured in a graph. Only a Workspace allocates.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/build.h"
#include "warpbook/device/detail/exact_sum/kernel.cuh"
#include "warpbook/device_count.h"
#include "warpbook/workspace.h"

namespace warpbook {

// Tuned on an H100. To change a field, derive from this and call exact_sum<YourPolicy>(...).
struct ExactSumPolicy {
  static constexpr int loads_per_thread = 4;  // Of 16 bytes, issued at once.
  // 0 for as many as the GPU runs at once. More are used where exactness needs them.
  static constexpr int blocks = 0;
};

template <class Float>
constexpr std::size_t exact_sum_scratch_bytes() {
  return sizeof(detail::ExactSumScratch<Float>);
}

// For floats. Doubles need more.
constexpr std::size_t exact_sum_scratch_bytes() { return exact_sum_scratch_bytes<float>(); }

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy = ExactSumPolicy, class Iterator, class Count, class Float>
[[nodiscard]] cudaError_t exact_sum(Iterator values, Count count, Float* result,
                                    Workspace& workspace) {
  return detail::launch_exact_sum<Policy>(values, count, result, workspace);
}

template <class Policy = ExactSumPolicy>
cudaError_t exact_sum(const float* values, std::uint64_t count, float* result, void* scratch,
                      std::size_t scratch_bytes, cudaStream_t stream = nullptr) {
  return detail::launch_exact_sum<Policy>(values, count, result, {scratch, scratch_bytes, stream});
}

// The same, for doubles, an iterator or a DeviceCount.
template <class Policy = ExactSumPolicy, class Iterator, class Count, class Float,
          detail::UnlessPlainFloats<Count, Iterator, Float> = 0>
[[nodiscard]] cudaError_t exact_sum(Iterator values, Count count, Float* result, void* scratch,
                                    std::size_t scratch_bytes, cudaStream_t stream = nullptr) {
  return detail::launch_exact_sum<Policy>(values, count, result, {scratch, scratch_bytes, stream});
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook
