// warpbook::segmented_inclusive_scan and segmented_exclusive_scan: running totals that start anew
// in each segment, in one pass. The work is split by items, so no mix of lengths is very slow.
//
// Segments  EqualRows or RaggedSegments, from warpbook/segments.h. Any may be empty. A result has
//           the index of its value, and none is written outside the segments.
// Order     Fixed by the segments, their bounds, the results' type and the policy.
// Scratch   A Workspace, or segmented_scan_scratch_bytes<Result>(segments) of device memory.
//
// All else is as in warpbook/device/scan.cuh: the values, the results, the types, the operator, the
// rounding, the scratch, scanning in place and the errors.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>

#include "warpbook/detail/build.h"
#include "warpbook/device/detail/segmented_scan/launch.cuh"
#include "warpbook/device/scan.cuh"
#include "warpbook/segments.h"
#include "warpbook/workspace.h"

namespace warpbook {

// Also enough for a smaller bound on the items. The policy is a ScanPolicy.
template <class Result, class Policy = ScanPolicy, class Segments>
constexpr std::size_t segmented_scan_scratch_bytes(const Segments& segments) {
  return scan_scratch_bytes<Result, Policy>(segments.item_bound());
}

inline namespace WARPBOOK_DETAIL_BUILD {

// results[i] combines the values from the start of its segment up to and including values[i].

template <class Policy = ScanPolicy, class Input, class Segments, class Output, class Op>
[[nodiscard]] cudaError_t segmented_inclusive_scan(Input values, const Segments& segments,
                                                   Output results, Op op, Workspace& workspace) {
  return detail::segmented_scan::launch<Policy>(values, segments, results, op, nullptr, workspace);
}

template <class Policy = ScanPolicy, class Input, class Segments, class Output, class Op>
[[nodiscard]] cudaError_t segmented_inclusive_scan(Input values, const Segments& segments,
                                                   Output results, Op op, void* scratch,
                                                   std::size_t scratch_bytes,
                                                   cudaStream_t stream = nullptr) {
  return detail::segmented_scan::launch<Policy>(values, segments, results, op, nullptr,
                                                {scratch, scratch_bytes, stream});
}

// results[i] combines `initial` with the values before values[i] in its segment.

template <class Policy = ScanPolicy, class Input, class Segments, class Output, class Op>
[[nodiscard]] cudaError_t segmented_exclusive_scan(Input values, const Segments& segments,
                                                   Output results, Op op,
                                                   detail::TotalFor<Input, Output> initial,
                                                   Workspace& workspace) {
  return detail::segmented_scan::launch<Policy>(values, segments, results, op, &initial, workspace);
}

template <class Policy = ScanPolicy, class Input, class Segments, class Output, class Op>
[[nodiscard]] cudaError_t segmented_exclusive_scan(Input values, const Segments& segments,
                                                   Output results, Op op,
                                                   detail::TotalFor<Input, Output> initial,
                                                   void* scratch, std::size_t scratch_bytes,
                                                   cudaStream_t stream = nullptr) {
  return detail::segmented_scan::launch<Policy>(values, segments, results, op, &initial,
                                                {scratch, scratch_bytes, stream});
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook
