// warpbook::segmented_inclusive_scan and segmented_exclusive_scan: running totals that start anew
// in each segment, in one pass. The work is split by items, so no mix of lengths is very slow.
//
// Segments  EqualRows, RaggedSegments or an Axis. Nothing is written outside them.
// Arrays    Pointers or random-access iterators. Values are combined in the results' type.
// Operator  Associative. It need not commute or have an identity.
// Rounding  A float sum never falls at a positive value, and never changes at a zero.
// Scratch   A Workspace, or segmented_scan_scratch_bytes() of device memory in any state.
//           Calls that may run at the same time each need their own, or may HANG THE GPU.
//
// The contract is in docs/primitives/segmented-scan.md.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <type_traits>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/scan/launch_segmented.cuh"
#include "warpbook/device/scan.cuh"
#include "warpbook/segments.h"
#include "warpbook/workspace.h"

namespace warpbook {

// For rows and ragged segments, also enough for a smaller bound on the items. The policy is a
// ScanPolicy.
template <class Result, class Policy = ScanPolicy, class Segments>
constexpr std::size_t segmented_scan_scratch_bytes(const Segments& segments) {
  if constexpr (std::is_same_v<Segments, Axis>) {
    return scan_scratch_bytes<Result, Policy>(segments);
  } else {
    return scan_scratch_bytes<Result, Policy>(segments.item_bound());
  }
}

inline namespace WARPBOOK_DETAIL_BUILD {

// results[i] combines the values from the start of its segment up to and including values[i].

template <class Policy = ScanPolicy, class Input, class Segments, class Output, class Op>
[[nodiscard]] cudaError_t segmented_inclusive_scan(Input values, const Segments& segments,
                                                   Output results, Op op, Workspace& workspace) {
  return detail::launch_segmented_scan<Policy>(values, segments, results, op, nullptr, workspace);
}

template <class Policy = ScanPolicy, class Input, class Segments, class Output, class Op>
[[nodiscard]] cudaError_t segmented_inclusive_scan(Input values, const Segments& segments,
                                                   Output results, Op op, void* scratch,
                                                   std::size_t scratch_bytes,
                                                   cudaStream_t stream = nullptr) {
  return detail::launch_segmented_scan<Policy>(values, segments, results, op, nullptr,
                                               {scratch, scratch_bytes, stream});
}

// results[i] combines `initial` with the values before values[i] in its segment.

template <class Policy = ScanPolicy, class Input, class Segments, class Output, class Op>
[[nodiscard]] cudaError_t segmented_exclusive_scan(Input values, const Segments& segments,
                                                   Output results, Op op,
                                                   detail::TotalFor<Input, Output> initial,
                                                   Workspace& workspace) {
  return detail::launch_segmented_scan<Policy>(values, segments, results, op, &initial, workspace);
}

template <class Policy = ScanPolicy, class Input, class Segments, class Output, class Op>
[[nodiscard]] cudaError_t segmented_exclusive_scan(Input values, const Segments& segments,
                                                   Output results, Op op,
                                                   detail::TotalFor<Input, Output> initial,
                                                   void* scratch, std::size_t scratch_bytes,
                                                   cudaStream_t stream = nullptr) {
  return detail::launch_segmented_scan<Policy>(values, segments, results, op, &initial,
                                               {scratch, scratch_bytes, stream});
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook
