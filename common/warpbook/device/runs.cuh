// warpbook::unique, run_length_encode and reduce_by_key: one result for each run of equal
// neighbouring keys, in one pass. Sort the keys first to get one for each distinct key.
//
// Keys      A pointer, at any address that is valid for its type, or a random-access iterator.
//           Neighbours are compared with ==. So -0 and +0 share a run, and each NaN is a run by
//           itself. A run is named by its first key.
// Values    As the keys. Each is converted to the type of the results before it is combined. An
//           output that cannot be read back is given totals of the values' type. 16-bit float
//           results are summed in float, and each rounded once.
// Types     Trivially copyable, default constructible and aligned to at most 16. A key and a result
//           together have at most 128 bytes.
// Count     An integer from 0 up, or a DeviceCount.
// Operator  Associative. It need not commute or have an identity, and it is given only totals of
//           adjacent values of one run, the earlier first.
// Order     Fixed by the keys, the count's bound, the types and the policy: floats give the same
//           bits on every run, at every alignment. With the default policy no float goes through
//           more than 100 additions.
// Outputs   Pointers or random-access iterators. Each needs room only for the runs, and nothing
//           more is written. Lengths are counted in 64 bits, and then converted to their type.
// Number    *run_count is an integer of 32 or 64 bits in device memory, and is always written.
//           DeviceCount(run_count, count) hands it to the next call.
// Scratch   A Workspace. Or runs_scratch_bytes() of device memory, 8-byte aligned, in any state.
//           Calls that may run at the same time each need their own, or may HANG THE GPU. It is
//           under 1 KiB plus 1% of the input, unless the results are wider than the values.
// Aliasing  `run_keys` may be exactly `keys`, if they have the same type. Nothing else that is
//           written may overlap anything.
// Errors    They return cudaErrorInvalidValue, and launch nothing, for a null or misaligned
//           pointer, too little scratch, a count that *run_count could not hold, or an overlap. The
//           host cannot know an output's length, so it checks only the first value.
//
// They never wait for the host, so they can be captured in a graph. Only a Workspace allocates.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/build.h"
#include "warpbook/device/detail/runs/launch.cuh"
#include "warpbook/device_count.h"
#include "warpbook/operators.cuh"
#include "warpbook/select_policy.h"
#include "warpbook/workspace.h"

namespace warpbook {

// Give Result for reduce_by_key alone. Also enough for any smaller count.
template <class Key, class Result = void, class Policy = SelectPolicy>
constexpr std::size_t runs_scratch_bytes(std::uint64_t count) {
  return detail::runs::scratch_bytes_for<Policy, Key, Result>(count);
}

inline namespace WARPBOOK_DETAIL_BUILD {

// Writes each run's first key.

template <class Policy = SelectPolicy, class Keys, class Count, class RunKeys, class Integer>
[[nodiscard]] cudaError_t unique(Keys keys, Count count, RunKeys run_keys, Integer* run_count,
                                 Workspace& workspace) {
  return detail::runs::launch_unique<Policy>(keys, count, run_keys, run_count, workspace);
}

template <class Policy = SelectPolicy, class Keys, class Count, class RunKeys, class Integer>
[[nodiscard]] cudaError_t unique(Keys keys, Count count, RunKeys run_keys, Integer* run_count,
                                 void* scratch, std::size_t scratch_bytes,
                                 cudaStream_t stream = nullptr) {
  return detail::runs::launch_unique<Policy>(keys, count, run_keys, run_count,
                                             {scratch, scratch_bytes, stream});
}

// Writes each run's first key and its length.

template <class Policy = SelectPolicy, class Keys, class Count, class RunKeys, class Lengths,
          class Integer>
[[nodiscard]] cudaError_t run_length_encode(Keys keys, Count count, RunKeys run_keys,
                                            Lengths lengths, Integer* run_count,
                                            Workspace& workspace) {
  return detail::runs::launch_encode<Policy>(keys, count, run_keys, lengths, run_count, workspace);
}

template <class Policy = SelectPolicy, class Keys, class Count, class RunKeys, class Lengths,
          class Integer>
[[nodiscard]] cudaError_t run_length_encode(Keys keys, Count count, RunKeys run_keys,
                                            Lengths lengths, Integer* run_count, void* scratch,
                                            std::size_t scratch_bytes,
                                            cudaStream_t stream = nullptr) {
  return detail::runs::launch_encode<Policy>(keys, count, run_keys, lengths, run_count,
                                             {scratch, scratch_bytes, stream});
}

// Writes each run's first key and the total of its values.

template <class Policy = SelectPolicy, class Keys, class Input, class Count, class RunKeys,
          class Output, class Integer, class Op>
[[nodiscard]] cudaError_t reduce_by_key(Keys keys, Input values, Count count, RunKeys run_keys,
                                        Output results, Integer* run_count, Op op,
                                        Workspace& workspace) {
  return detail::runs::launch_reduce<Policy>(keys, values, count, run_keys, results, run_count, op,
                                             workspace);
}

template <class Policy = SelectPolicy, class Keys, class Input, class Count, class RunKeys,
          class Output, class Integer, class Op>
[[nodiscard]] cudaError_t reduce_by_key(Keys keys, Input values, Count count, RunKeys run_keys,
                                        Output results, Integer* run_count, Op op, void* scratch,
                                        std::size_t scratch_bytes, cudaStream_t stream = nullptr) {
  return detail::runs::launch_reduce<Policy>(keys, values, count, run_keys, results, run_count, op,
                                             {scratch, scratch_bytes, stream});
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook
