// warpbook::filter and partition: keep the values that pass a test, in their order, in one pass.
//
// Arrays    Pointers or random-access iterators. Nothing is written past what an output receives.
// Test      A predicate, or a flag for each value.
// Number    *selected_count is in device memory. DeviceCount(selected_count, count) hands it to the
//           next call.
// Scratch   A Workspace, or select_scratch_bytes() of device memory in any state.
//           Calls that may run at the same time each need their own, or may HANG THE GPU.
//
// The contract is in docs/primitives/select.md.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/select/filter_launch.cuh"
#include "warpbook/device_count.h"
#include "warpbook/select_policy.h"
#include "warpbook/workspace.h"

namespace warpbook {

// For all four calls. Also enough for any smaller count.
template <class T, class Policy = SelectPolicy>
constexpr std::size_t select_scratch_bytes(std::uint64_t count) {
  return detail::filter_scratch_bytes<Policy, T>(count);
}

inline namespace WARPBOOK_DETAIL_BUILD {

// Keeps the values for which predicate(value) is true.

template <class Policy = SelectPolicy, class Input, class Count, class Output, class Integer,
          class Predicate>
[[nodiscard]] cudaError_t filter(Input values, Count count, Output selected,
                                 Integer* selected_count, Predicate predicate,
                                 Workspace& workspace) {
  return detail::launch_filter<Policy>(values, detail::by_predicate(predicate), count, selected,
                                       detail::Nowhere{}, selected_count, workspace);
}

template <class Policy = SelectPolicy, class Input, class Count, class Output, class Integer,
          class Predicate>
[[nodiscard]] cudaError_t filter(Input values, Count count, Output selected,
                                 Integer* selected_count, Predicate predicate, void* scratch,
                                 std::size_t scratch_bytes, cudaStream_t stream = nullptr) {
  return detail::launch_filter<Policy>(values, detail::by_predicate(predicate), count, selected,
                                       detail::Nowhere{}, selected_count,
                                       {scratch, scratch_bytes, stream});
}

// Keeps the values whose flags are true, as NumPy's values[flags] does.

template <class Policy = SelectPolicy, class Input, class Flags, class Count, class Output,
          class Integer>
[[nodiscard]] cudaError_t filter_flagged(Input values, Flags flags, Count count, Output selected,
                                         Integer* selected_count, Workspace& workspace) {
  return detail::launch_filter<Policy>(values, detail::by_flags(flags), count, selected,
                                       detail::Nowhere{}, selected_count, workspace);
}

template <class Policy = SelectPolicy, class Input, class Flags, class Count, class Output,
          class Integer>
[[nodiscard]] cudaError_t filter_flagged(Input values, Flags flags, Count count, Output selected,
                                         Integer* selected_count, void* scratch,
                                         std::size_t scratch_bytes, cudaStream_t stream = nullptr) {
  return detail::launch_filter<Policy>(values, detail::by_flags(flags), count, selected,
                                       detail::Nowhere{}, selected_count,
                                       {scratch, scratch_bytes, stream});
}

// As filter, and writes the other values to `rejected`.

template <class Policy = SelectPolicy, class Input, class Count, class Output, class Rejected,
          class Integer, class Predicate>
[[nodiscard]] cudaError_t partition(Input values, Count count, Output selected, Rejected rejected,
                                    Integer* selected_count, Predicate predicate,
                                    Workspace& workspace) {
  return detail::launch_filter<Policy>(values, detail::by_predicate(predicate), count, selected,
                                       rejected, selected_count, workspace);
}

template <class Policy = SelectPolicy, class Input, class Count, class Output, class Rejected,
          class Integer, class Predicate>
[[nodiscard]] cudaError_t partition(Input values, Count count, Output selected, Rejected rejected,
                                    Integer* selected_count, Predicate predicate, void* scratch,
                                    std::size_t scratch_bytes, cudaStream_t stream = nullptr) {
  return detail::launch_filter<Policy>(values, detail::by_predicate(predicate), count, selected,
                                       rejected, selected_count, {scratch, scratch_bytes, stream});
}

// As filter_flagged, and writes the other values to `rejected`.

template <class Policy = SelectPolicy, class Input, class Flags, class Count, class Output,
          class Rejected, class Integer>
[[nodiscard]] cudaError_t partition_flagged(Input values, Flags flags, Count count, Output selected,
                                            Rejected rejected, Integer* selected_count,
                                            Workspace& workspace) {
  return detail::launch_filter<Policy>(values, detail::by_flags(flags), count, selected, rejected,
                                       selected_count, workspace);
}

template <class Policy = SelectPolicy, class Input, class Flags, class Count, class Output,
          class Rejected, class Integer>
[[nodiscard]] cudaError_t partition_flagged(Input values, Flags flags, Count count, Output selected,
                                            Rejected rejected, Integer* selected_count,
                                            void* scratch, std::size_t scratch_bytes,
                                            cudaStream_t stream = nullptr) {
  return detail::launch_filter<Policy>(values, detail::by_flags(flags), count, selected, rejected,
                                       selected_count, {scratch, scratch_bytes, stream});
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook
