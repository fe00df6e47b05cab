// warpbook::inclusive_scan and exclusive_scan: running totals of an array, of each of its rows, or
// along an axis, in one pass.
//
// Arrays    Pointers or random-access iterators. Values are combined in the results' type.
// Shape     A count, a DeviceCount, EqualRows or an Axis.
// Operator  Associative. It need not commute or have an identity.
// Rounding  A float sum never falls at a positive value, and never changes at a zero.
// Scratch   A Workspace, or scan_scratch_bytes() of device memory in any state.
//           Calls that may run at the same time each need their own, or may HANG THE GPU.
//
// The contract is in docs/primitives/scan.md.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/scan/launch_plain.cuh"
#include "warpbook/device_count.h"
#include "warpbook/operators.cuh"
#include "warpbook/segments.h"
#include "warpbook/workspace.h"

namespace warpbook {

// Tuned on an H100. To change a field, derive from this and call inclusive_scan<YourPolicy>(...).
// The tiles of rows and axes have a fixed size, so that no policy changes a row's bits.
struct ScanPolicy {
  static constexpr int block_threads = 256;
  static constexpr int bytes_per_thread = 144;  // Of results, in a large input's tiles.
  static constexpr int stages = 2;              // Tiles that a block holds at once: 1 or 2.

  // One block takes an input of up to this many 16-byte packs a thread.
  static constexpr int single_tile_packs = 5;
  // About the GPU's multiprocessors. An input that fits is cut into up to four tiles for each.
  static constexpr int few_tiles = 128;
  // From this many tiles on, each is fetched into L2 that many tiles before its turn.
  static constexpr int many_tiles = 3072;
  static constexpr int prefetch_lead = 64;

  // Ragged segments with up to this many bytes of results in all get no tiles: each goes to a warp
  // or a block.
  static constexpr std::size_t most_bytes_by_segment = 128 << 10;
};

// Also enough for any smaller count.
template <class Result, class Policy = ScanPolicy>
constexpr std::size_t scan_scratch_bytes(std::uint64_t count) {
  return detail::scan_scratch_bytes_for<Policy, detail::WidestTotal<Result>>(count);
}

template <class Result, class Policy = ScanPolicy>
constexpr std::size_t scan_scratch_bytes(const EqualRows& rows) {
  return detail::scan_scratch_bytes_for<Policy, detail::WidestTotal<Result>>(rows);
}

template <class Result, class Policy = ScanPolicy>
constexpr std::size_t scan_scratch_bytes(const Axis& axis) {
  return detail::scan_scratch_bytes_for<Policy, detail::WidestTotal<Result>>(axis);
}

inline namespace WARPBOOK_DETAIL_BUILD {

// results[i] combines the values from the start of its row up to and including values[i].

template <class Policy = ScanPolicy, class Input, class Shape = EqualRows, class Output, class Op>
[[nodiscard]] cudaError_t inclusive_scan(Input values, Shape shape, Output results, Op op,
                                         Workspace& workspace) {
  return detail::launch_plain_scan<Policy>(values, shape, results, op, nullptr, workspace);
}

template <class Policy = ScanPolicy, class Input, class Shape = EqualRows, class Output, class Op>
[[nodiscard]] cudaError_t inclusive_scan(Input values, Shape shape, Output results, Op op,
                                         void* scratch, std::size_t scratch_bytes,
                                         cudaStream_t stream = nullptr) {
  return detail::launch_plain_scan<Policy>(values, shape, results, op, nullptr,
                                           {scratch, scratch_bytes, stream});
}

// results[i] combines `initial` with the values before values[i] in its row.

template <class Policy = ScanPolicy, class Input, class Shape = EqualRows, class Output, class Op>
[[nodiscard]] cudaError_t exclusive_scan(Input values, Shape shape, Output results, Op op,
                                         detail::TotalFor<Input, Output> initial,
                                         Workspace& workspace) {
  return detail::launch_plain_scan<Policy>(values, shape, results, op, &initial, workspace);
}

template <class Policy = ScanPolicy, class Input, class Shape = EqualRows, class Output, class Op>
[[nodiscard]] cudaError_t exclusive_scan(Input values, Shape shape, Output results, Op op,
                                         detail::TotalFor<Input, Output> initial, void* scratch,
                                         std::size_t scratch_bytes, cudaStream_t stream = nullptr) {
  return detail::launch_plain_scan<Policy>(values, shape, results, op, &initial,
                                           {scratch, scratch_bytes, stream});
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook
