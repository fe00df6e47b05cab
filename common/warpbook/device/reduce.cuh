// warpbook::reduce: reduces values on the device to one.
//
// Values    From a pointer or a random-access iterator. They are combined in the result's type.
// Operator  Associative and commutative. Its identity is not a starting value. Leave it out for
//           Sum, Min, Max, cuda::std::plus and cuda::std::multiplies.
// Scratch   A Workspace, or reduce_scratch_bytes() of device memory in any state.
//           Calls that may run at the same time each need their own, or may HANG THE GPU.
//
// The contract is in docs/primitives/reduce.md.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/reduce/by_operator.cuh"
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
constexpr std::size_t reduce_scratch_bytes() { return detail::reduction_scratch_bytes; }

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

template <class Policy = ReducePolicy, class Iterator, class Count, class Result, class Op>
[[nodiscard]] cudaError_t reduce(Iterator values, Count count, Result* result, Op op,
                                 std::remove_cv_t<Result> identity, void* scratch,
                                 std::size_t scratch_bytes, cudaStream_t stream = nullptr) {
  return detail::launch_reduce<Policy>(values, count, result, op, identity,
                                       {scratch, scratch_bytes, stream});
}

template <class Policy = ReducePolicy, class Iterator, class Count, class Result, class Op>
[[nodiscard]] cudaError_t reduce(Iterator values, Count count, Result* result, Op op, void* scratch,
                                 std::size_t scratch_bytes, cudaStream_t stream = nullptr) {
  return detail::launch_reduce<Policy>(values, count, result, op, detail::identity_of<Result, Op>(),
                                       {scratch, scratch_bytes, stream});
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook
