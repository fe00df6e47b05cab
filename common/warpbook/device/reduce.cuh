// warpbook::reduce: reduces an array in device memory to one value, in a single launch.
//
// Values    Any count from 0 up, at any address that is valid for T. Each is converted to the type
//           of *result before it is combined, so 32-bit integers sum into a 64-bit result.
// Operator  Associative and commutative, with an identity: op(identity, x) == x. The identity is
//           combined any number of times, so it is not a starting value. No values give it back.
// Order     Fixed by the count, the types and the policy: floats give the same bits on every run,
//           at every alignment.
// Scratch   reduce_scratch_bytes() of device memory, 8-byte aligned and ZEROED before the first
//           call. Each call leaves it zeroed for the next, of any type or count. Calls that may run
//           at the same time each need their own: with shared or dirty scratch a call may give a
//           wrong result or never end.
// Aliasing  The values, the result and the scratch must not overlap.
//
// It never allocates or waits for the host, so it can be captured in a graph.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "warpbook/device/detail/reduce_kernels.cuh"
#include "warpbook/device/detail/spans.h"
#include "warpbook/operators.cuh"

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

namespace detail {

// The scratch: a cache line for the ticket counter, then a mailbox for each block.
inline constexpr std::size_t reduce_ticket_bytes = 128;
inline constexpr std::size_t reduce_mailbox_bytes = 32768;

template <class Policy, bool Aligned, class T, class Result, class Op>
cudaError_t launch_reduce(const T* values, std::uint64_t count, Result* result, Op op,
                          Result identity, void* scratch, cudaStream_t stream) {
  // Unlike <<<...>>> with cudaGetLastError, this launch cannot return or clear an older error.
  cudaLaunchConfig_t launch{};
  launch.stream = stream;

  if (count <= tile_size<T, Policy::single_block_threads, Policy::single_block_loads>) {
    constexpr int threads = Policy::single_block_threads;
    constexpr int loads = Policy::single_block_loads;
    launch.gridDim = 1;
    launch.blockDim = threads;
    return cudaLaunchKernelEx(&launch, reduce_in_one_block<threads, loads, Aligned, T, Result, Op>,
                              values, static_cast<unsigned>(count), result, op, identity);
  }

  constexpr int loads = Policy::loads_per_thread;
  constexpr int threads = Policy::block_threads;
  constexpr std::uint64_t max_blocks =
      std::min<std::uint64_t>(Policy::max_blocks, reduce_mailbox_bytes / sizeof(Mailbox<Result>));
  const std::uint64_t tiles = (count - 1) / tile_size<T, threads, loads> + 1;
  launch.gridDim = static_cast<unsigned>(std::min(tiles, max_blocks));
  launch.blockDim = threads;
  void* const mailboxes = static_cast<char*>(scratch) + reduce_ticket_bytes;
  return cudaLaunchKernelEx(&launch, reduce_in_grid<threads, loads, Aligned, T, Result, Op>, values,
                            count, result, op, identity, static_cast<unsigned*>(scratch),
                            static_cast<Mailbox<Result>*>(mailboxes));
}

}  // namespace detail

// The same for every type, count and policy.
constexpr std::size_t reduce_scratch_bytes() {
  return detail::reduce_ticket_bytes + detail::reduce_mailbox_bytes;
}

// Returns cudaErrorInvalidValue, and launches nothing, for a null pointer or unfit scratch.
template <class Policy = ReducePolicy, class T, class Result, class Op>
cudaError_t reduce(const T* values, std::uint64_t count, Result* result, Op op,
                   std::remove_cv_t<Result> identity, void* scratch, std::size_t scratch_bytes,
                   cudaStream_t stream = nullptr) {
  static_assert(std::is_trivially_copyable_v<T> && std::is_trivially_copyable_v<Result>,
                "warpbook::reduce copies values as bytes.");
  static_assert(sizeof(Result) <= 256, "warpbook::reduce takes results of at most 256 bytes.");
  static_assert(Policy::single_block_threads >= 32 && Policy::block_threads >= 32 &&
                    Policy::single_block_loads >= 1 && Policy::loads_per_thread >= 1 &&
                    Policy::max_blocks >= 1,
                "A reduce policy needs at least one warp, one load and one block.");
  if ((values == nullptr && count > 0) || result == nullptr || scratch == nullptr ||
      scratch_bytes < reduce_scratch_bytes() || !detail::is_aligned(scratch, 8)) {
    return cudaErrorInvalidValue;
  }
  if constexpr (detail::Pack<T>::is_vector) {
    if (detail::is_aligned(values, sizeof(uint4))) {
      return detail::launch_reduce<Policy, true>(values, count, result, op, identity, scratch,
                                                 stream);
    }
  }
  return detail::launch_reduce<Policy, false>(values, count, result, op, identity, scratch, stream);
}

// For an operator that knows its identity, as Sum, Min and Max do.
template <class Policy = ReducePolicy, class T, class Result, class Op>
cudaError_t reduce(const T* values, std::uint64_t count, Result* result, Op op, void* scratch,
                   std::size_t scratch_bytes, cudaStream_t stream = nullptr) {
  return warpbook::reduce<Policy>(values, count, result, op, Op::template identity<Result>(),
                                  scratch, scratch_bytes, stream);
}

}  // namespace warpbook
