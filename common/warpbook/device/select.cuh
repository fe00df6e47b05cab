// warpbook::filter and partition: keep the values that pass a test, in their order, in one pass.
//
// Values    A pointer, at any address that is valid for its type, or a random-access iterator. The
//           type is trivially copyable, default constructible, of at most 128 bytes, and aligned to
//           at most 16.
// Count     An integer from 0 up, or a DeviceCount.
// Test      A predicate, which is called once for each value, in no fixed order. Or flags: a
//           pointer or a random-access iterator with one for each value, which converts to bool.
// Outputs   Pointers or random-access iterators. Each needs room only for what it receives, and
//           nothing past that is written. A partition's rejected values keep their order too.
// Number    *selected_count is an integer of 32 or 64 bits in device memory, and is always written.
//           DeviceCount(selected_count, count) hands it to the next call.
// Scratch   A Workspace. Or select_scratch_bytes<T>(count) of device memory, 8-byte aligned, in any
//           state. Calls that may run at the same time each need their own, or may HANG THE GPU. It
//           is under 1 KiB plus 1% of the values.
// Aliasing  `selected` may be exactly `values`, if they have the same type. Nothing else that is
//           written may overlap anything.
// Errors    They return cudaErrorInvalidValue, and launch nothing, for a null or misaligned
//           pointer, too little scratch, a count that *selected_count could not hold, or an
//           overlap. The host cannot know an output's length, so it checks only the first value.
//
// They never wait for the host, so they can be captured in a graph. Only a Workspace allocates.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/build.h"
#include "warpbook/device/detail/select/launch.cuh"
#include "warpbook/device_count.h"
#include "warpbook/select_policy.h"
#include "warpbook/workspace.h"

namespace warpbook {

// For all four calls. Also enough for any smaller count.
template <class T, class Policy = SelectPolicy>
constexpr std::size_t select_scratch_bytes(std::uint64_t count) {
  return detail::select::scratch_bytes_for<Policy, T>(count);
}

inline namespace WARPBOOK_DETAIL_BUILD {

// Keeps the values for which predicate(value) is true.

template <class Policy = SelectPolicy, class Input, class Count, class Output, class Integer,
          class Predicate>
[[nodiscard]] cudaError_t filter(Input values, Count count, Output selected,
                                 Integer* selected_count, Predicate predicate,
                                 Workspace& workspace) {
  return detail::select::launch<Policy>(values, detail::select::by_predicate(predicate), count,
                                        selected, detail::select::Nowhere{}, selected_count,
                                        workspace);
}

template <class Policy = SelectPolicy, class Input, class Count, class Output, class Integer,
          class Predicate>
[[nodiscard]] cudaError_t filter(Input values, Count count, Output selected,
                                 Integer* selected_count, Predicate predicate, void* scratch,
                                 std::size_t scratch_bytes, cudaStream_t stream = nullptr) {
  return detail::select::launch<Policy>(values, detail::select::by_predicate(predicate), count,
                                        selected, detail::select::Nowhere{}, selected_count,
                                        {scratch, scratch_bytes, stream});
}

// Keeps the values whose flags are true, as NumPy's values[flags] does.

template <class Policy = SelectPolicy, class Input, class Flags, class Count, class Output,
          class Integer>
[[nodiscard]] cudaError_t filter_flagged(Input values, Flags flags, Count count, Output selected,
                                         Integer* selected_count, Workspace& workspace) {
  return detail::select::launch<Policy>(values, detail::select::by_flags(flags), count, selected,
                                        detail::select::Nowhere{}, selected_count, workspace);
}

template <class Policy = SelectPolicy, class Input, class Flags, class Count, class Output,
          class Integer>
[[nodiscard]] cudaError_t filter_flagged(Input values, Flags flags, Count count, Output selected,
                                         Integer* selected_count, void* scratch,
                                         std::size_t scratch_bytes, cudaStream_t stream = nullptr) {
  return detail::select::launch<Policy>(values, detail::select::by_flags(flags), count, selected,
                                        detail::select::Nowhere{}, selected_count,
                                        {scratch, scratch_bytes, stream});
}

// As filter, and writes the other values to `rejected`.

template <class Policy = SelectPolicy, class Input, class Count, class Output, class Rejected,
          class Integer, class Predicate>
[[nodiscard]] cudaError_t partition(Input values, Count count, Output selected, Rejected rejected,
                                    Integer* selected_count, Predicate predicate,
                                    Workspace& workspace) {
  return detail::select::launch<Policy>(values, detail::select::by_predicate(predicate), count,
                                        selected, rejected, selected_count, workspace);
}

template <class Policy = SelectPolicy, class Input, class Count, class Output, class Rejected,
          class Integer, class Predicate>
[[nodiscard]] cudaError_t partition(Input values, Count count, Output selected, Rejected rejected,
                                    Integer* selected_count, Predicate predicate, void* scratch,
                                    std::size_t scratch_bytes, cudaStream_t stream = nullptr) {
  return detail::select::launch<Policy>(values, detail::select::by_predicate(predicate), count,
                                        selected, rejected, selected_count,
                                        {scratch, scratch_bytes, stream});
}

// As filter_flagged, and writes the other values to `rejected`.

template <class Policy = SelectPolicy, class Input, class Flags, class Count, class Output,
          class Rejected, class Integer>
[[nodiscard]] cudaError_t partition_flagged(Input values, Flags flags, Count count, Output selected,
                                            Rejected rejected, Integer* selected_count,
                                            Workspace& workspace) {
  return detail::select::launch<Policy>(values, detail::select::by_flags(flags), count, selected,
                                        rejected, selected_count, workspace);
}

template <class Policy = SelectPolicy, class Input, class Flags, class Count, class Output,
          class Rejected, class Integer>
[[nodiscard]] cudaError_t partition_flagged(Input values, Flags flags, Count count, Output selected,
                                            Rejected rejected, Integer* selected_count,
                                            void* scratch, std::size_t scratch_bytes,
                                            cudaStream_t stream = nullptr) {
  return detail::select::launch<Policy>(values, detail::select::by_flags(flags), count, selected,
                                        rejected, selected_count, {scratch, scratch_bytes, stream});
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook
