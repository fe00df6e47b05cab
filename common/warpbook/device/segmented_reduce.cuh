// warpbook::segmented_reduce: reduces each segment of an array to one result. The work is split by
// items and not by segments, so no mix of lengths is very slow.
//
// Values    A pointer, at any address that is valid for its type, or a random-access iterator. Each
//           value is converted to the type of the results before it is combined. 16-bit float
//           results are summed in float, and each rounded once.
// Segments  EqualRows or RaggedSegments, from warpbook/segments.h. Any may be empty.
// Results   One for each segment: a pointer or a random-access iterator. One that cannot be read
//           back, such as a transform output iterator, is given totals of the values' type.
// Types     Trivially copyable, default constructible and of at most 128 bytes. The results' is
//           aligned to at most 16.
// Operator  Associative, with an identity, which is the result of an empty segment. It need not
//           commute. The identity is combined any number of times, so it is not a starting value.
//           Leave it out for Sum, Min, Max, cuda::std::plus and cuda::std::multiplies.
// Order     Fixed by the segments, the results' type and the policy: floats give the same bits on
//           every run, at every alignment. With the default policy a float goes through at most 64
//           additions, plus one for every 2^18 values of its segment.
// Scratch   A Workspace. Or segmented_reduce_scratch_bytes<Result>(segments) of device memory,
//           8-byte aligned, in any state. Calls that may run at the same time each need their own.
//           It is under 1 KiB plus 1% of the values and offsets, unless the results are wider than
//           8 bytes and wider than the values or the offsets.
// Aliasing  The results and the scratch must overlap nothing else.
// Errors    It returns cudaErrorInvalidValue, and launches nothing, for a null or misaligned
//           pointer, an overlap, too little scratch, or 2^31 tiles. An iterator's memory cannot be
//           checked. With no segments it does nothing, and succeeds.
//
// It never waits for the host, so it can be captured in a graph. Only a Workspace allocates.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>

#include "warpbook/detail/build.h"
#include "warpbook/device/detail/segmented_reduce/launch.cuh"
#include "warpbook/operators.cuh"
#include "warpbook/segments.h"
#include "warpbook/workspace.h"

namespace warpbook {

// Tuned on an H100. To change a field, derive from this and call segmented_reduce<YourPolicy>(...).
struct SegmentedReducePolicy {
  static constexpr int block_threads = 256;     // 64 or more, in whole warps.
  static constexpr int bytes_per_thread = 112;  // Of results. A thread takes at most 32 values.
};

// It reads no offset, and is also enough for ragged segments with smaller bounds.
template <class Result, class Policy = SegmentedReducePolicy, class Segments>
constexpr std::size_t segmented_reduce_scratch_bytes(const Segments& segments) {
  using detail::segmented_reduce::scratch_bytes_for;
  return std::max(scratch_bytes_for<Policy, Result>(segments),
                  scratch_bytes_for<Policy, detail::WidestTotal<Result>>(segments));
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy = SegmentedReducePolicy, class Input, class Segments, class Output, class Op>
[[nodiscard]] cudaError_t segmented_reduce(Input values, const Segments& segments, Output results,
                                           Op op, detail::TotalFor<Input, Output> identity,
                                           Workspace& workspace) {
  return detail::segmented_reduce::launch<Policy>(values, segments, results, op, identity,
                                                  workspace);
}

template <class Policy = SegmentedReducePolicy, class Input, class Segments, class Output, class Op>
[[nodiscard]] cudaError_t segmented_reduce(Input values, const Segments& segments, Output results,
                                           Op op, Workspace& workspace) {
  return detail::segmented_reduce::launch<Policy>(
      values, segments, results, op, detail::identity_of<detail::TotalFor<Input, Output>, Op>(),
      workspace);
}

template <class Policy = SegmentedReducePolicy, class Input, class Segments, class Output, class Op>
[[nodiscard]] cudaError_t segmented_reduce(Input values, const Segments& segments, Output results,
                                           Op op, detail::TotalFor<Input, Output> identity,
                                           void* scratch, std::size_t scratch_bytes,
                                           cudaStream_t stream = nullptr) {
  return detail::segmented_reduce::launch<Policy>(values, segments, results, op, identity,
                                                  {scratch, scratch_bytes, stream});
}

template <class Policy = SegmentedReducePolicy, class Input, class Segments, class Output, class Op>
[[nodiscard]] cudaError_t segmented_reduce(Input values, const Segments& segments, Output results,
                                           Op op, void* scratch, std::size_t scratch_bytes,
                                           cudaStream_t stream = nullptr) {
  return detail::segmented_reduce::launch<Policy>(
      values, segments, results, op, detail::identity_of<detail::TotalFor<Input, Output>, Op>(),
      {scratch, scratch_bytes, stream});
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook
