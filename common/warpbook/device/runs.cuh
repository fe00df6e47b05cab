// warpbook::unique, run_length_encode and reduce_by_key: one result for each run of equal
// neighbouring keys, in one pass. Sort the keys first to get one for each distinct key.
//
// Arrays    Pointers or random-access iterators. Nothing is written past the last run's results.
// Operator  Associative. It need not commute or have an identity.
// Number    *run_count is in device memory. The next call can take DeviceCount(run_count, count).
// Scratch   A Workspace, or runs_scratch_bytes() of device memory in any state.
//           Calls that may run at the same time each need their own, or may HANG THE GPU.
//
// The contract is in docs/primitives/runs.md.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/runs/launch.cuh"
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
