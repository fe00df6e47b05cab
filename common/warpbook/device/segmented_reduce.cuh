// warpbook::segmented_reduce: reduces each segment of an array to one result. The work is split by
// items and not by segments, so no mix of lengths is very slow.
//
// Arrays    Pointers or random-access iterators. Values are combined in the results' type.
// Segments  EqualRows, RaggedSegments or an Axis. An empty one gives the identity.
// Operator  Associative. Leave the identity out for Sum, Min, Max, cuda::std::plus and multiplies.
// Scratch   A Workspace, or segmented_reduce_scratch_bytes() of device memory in any state.
//           Calls that may run at the same time each need their own.
//
// The contract is in docs/primitives/segmented-reduce.md.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/segmented_reduce/launch.cuh"
#include "warpbook/operators.cuh"
#include "warpbook/segments.h"
#include "warpbook/workspace.h"

namespace warpbook {

// Tuned on an H100. To change a field, derive from this and call segmented_reduce<YourPolicy>(...).
// The tiles of rows and axes have a fixed size, so that no policy changes a row's bits.
struct SegmentedReducePolicy {
  static constexpr int block_threads = 256;     // 64 or more, in whole warps.
  static constexpr int bytes_per_thread = 112;  // Of results. A thread takes at most 32 values.

  // With Sum, Min or Max, up to this many bytes of values get no tiles: each segment goes to a warp
  // or a block.
  static constexpr std::size_t most_bytes_by_segment = 1 << 20;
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
