// warpbook::exact_sum: the exact sum of floats or doubles, rounded once.
//
// Values    Of the result's type, from a pointer or a random-access iterator.
// Result    The value nearest to the true sum, so it is the same in any order and on any GPU.
// Scratch   A Workspace, or exact_sum_scratch_bytes() of device memory in any state.
//           Calls that may run at the same time each need their own.
//
// The contract is in docs/primitives/exact-sum.md.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/exact_sum/launch.cuh"
#include "warpbook/device_count.h"
#include "warpbook/workspace.h"

namespace warpbook {

// Tuned on an H100. To change a field, derive from this and call exact_sum<YourPolicy>(...).
struct ExactSumPolicy {
  static constexpr int loads_per_thread = 4;  // Of 16 bytes, issued at once.
  // 0 for as many as the GPU runs at once. More are used where exactness needs them.
  static constexpr int blocks = 0;
};

// The same for every type, count and policy.
constexpr std::size_t exact_sum_scratch_bytes() { return detail::exact_sum_bytes; }

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy = ExactSumPolicy, class Iterator, class Count, class Float>
[[nodiscard]] cudaError_t exact_sum(Iterator values, Count count, Float* result,
                                    Workspace& workspace) {
  return detail::launch_exact_sum<Policy>(values, count, result, workspace);
}

template <class Policy = ExactSumPolicy, class Iterator, class Count, class Float>
[[nodiscard]] cudaError_t exact_sum(Iterator values, Count count, Float* result, void* scratch,
                                    std::size_t scratch_bytes, cudaStream_t stream = nullptr) {
  return detail::launch_exact_sum<Policy>(values, count, result, {scratch, scratch_bytes, stream});
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook
