// warpbook::reduce: reduces values on the device to one.
//
// Values    A pointer, at any address that is valid for its type, or a random-access iterator. Each
//           value is converted to the type of *result before it is combined. So 32-bit integers sum
//           into a 64-bit result. A 16-bit float result is summed in float, and rounded once.
// Count     An integer from 0 up, or a DeviceCount.
// Operator  Associative and commutative, with an identity: op(identity, x) == x. The identity is
//           combined any number of times, so it is not a starting value. No values give it back.
//           Leave it out for Sum, Min, Max, cuda::std::plus and cuda::std::multiplies.
// Order     Fixed by the count, a DeviceCount's bound, the types and the policy: floats give the
//           same bits on every run, at every alignment.
// Scratch   A Workspace, with which a call is one launch. Or reduce_scratch_bytes() of device
//           memory, 8-byte aligned, in any state. Calls that may run at the same time each need
//           their own, or may HANG THE GPU.
// Aliasing  The result and the scratch must overlap nothing else.
// Errors    It returns cudaErrorInvalidValue, and launches nothing, for a null or misaligned
//           pointer, an overlap, or too little scratch. An iterator's memory cannot be checked.
//
// It never waits for the host, so it can be captured in a graph. Only a Workspace allocates.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "warpbook/detail/build.h"
#include "warpbook/device/detail/reduce/fold.cuh"
#include "warpbook/device_count.h"
#include "warpbook/operators.cuh"
#include "warpbook/workspace.h"

namespace warpbook {

// Tuned on an H100. To change a field, derive from this and call reduce<YourPolicy>(...).
struct ReducePolicy {
  // For an input that one block can take. A thread issues all its 16-byte loads at once.
  static constexpr int single_block_threads = 256;
  static constexpr int single_block_loads = 4;

  static constexpr int block_threads = 1024;
  static constexpr int loads_per_thread = 2;
  // Several times what fits on the GPU at once, so that faster multiprocessors take more blocks.
  static constexpr int max_blocks = 2048;
};

// The same for every type, count and policy.
constexpr std::size_t reduce_scratch_bytes() { return detail::fold_scratch_bytes; }

inline namespace WARPBOOK_DETAIL_BUILD {

// With a workspace.

template <class Policy = ReducePolicy, class Iterator, class Count, class Result, class Op>
[[nodiscard]] cudaError_t reduce(Iterator values, Count count, Result* result, Op op,
                                 std::remove_cv_t<Result> identity, Workspace& workspace) {
  return detail::launch_reduce<Policy>(values, count, result, op, identity, workspace);
}

template <class Policy = ReducePolicy, class Iterator, class Count, class Result, class Op>
[[nodiscard]] cudaError_t reduce(Iterator values, Count count, Result* result, Op op,
                                 Workspace& workspace) {
  return detail::launch_reduce<Policy>(values, count, result, op, detail::identity_of<Result, Op>(),
                                       workspace);
}

// With your own scratch.

template <class Policy = ReducePolicy, class T, class Result, class Op>
cudaError_t reduce(const T* values, std::uint64_t count, Result* result, Op op,
                   std::remove_cv_t<Result> identity, void* scratch, std::size_t scratch_bytes,
                   cudaStream_t stream = nullptr) {
  return detail::launch_reduce<Policy>(values, count, result, op, identity,
                                       {scratch, scratch_bytes, stream});
}

template <class Policy = ReducePolicy, class T, class Result, class Op>
cudaError_t reduce(const T* values, std::uint64_t count, Result* result, Op op, void* scratch,
                   std::size_t scratch_bytes, cudaStream_t stream = nullptr) {
  return detail::launch_reduce<Policy>(values, count, result, op, detail::identity_of<Result, Op>(),
                                       {scratch, scratch_bytes, stream});
}

// The same two, for an iterator or a DeviceCount.

template <class Policy = ReducePolicy, class Iterator, class Count, class Result, class Op,
          detail::UnlessPlain<Count, Iterator> = 0>
[[nodiscard]] cudaError_t reduce(Iterator values, Count count, Result* result, Op op,
                                 std::remove_cv_t<Result> identity, void* scratch,
                                 std::size_t scratch_bytes, cudaStream_t stream = nullptr) {
  return detail::launch_reduce<Policy>(values, count, result, op, identity,
                                       {scratch, scratch_bytes, stream});
}

template <class Policy = ReducePolicy, class Iterator, class Count, class Result, class Op,
          detail::UnlessPlain<Count, Iterator> = 0>
[[nodiscard]] cudaError_t reduce(Iterator values, Count count, Result* result, Op op, void* scratch,
                                 std::size_t scratch_bytes, cudaStream_t stream = nullptr) {
  return detail::launch_reduce<Policy>(values, count, result, op, detail::identity_of<Result, Op>(),
                                       {scratch, scratch_bytes, stream});
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook
