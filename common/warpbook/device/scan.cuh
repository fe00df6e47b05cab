// warpbook::inclusive_scan and exclusive_scan: running totals of values on the device, or of each
// of their equal segments, in one pass.
//
// Values    A pointer, at any address that is valid for its type, or a random-access iterator. Each
//           value is converted to the type of the results before it is combined. So bytes can be
//           counted in 64 bits. 16-bit float results are summed in float, and each rounded once.
// Results   A pointer or a random-access iterator. One that cannot be read back, such as a
//           transform output iterator, is given totals of the values' type.
// Shape     A count from 0 up, {segments, length}, or a DeviceCount.
// Types     Trivially copyable, default constructible and of at most 128 bytes. The results' is
//           aligned to at most 16.
// Operator  Associative. It need not commute or have an identity, and it is given only totals of
//           adjacent values of one segment, the earlier first.
// Order     Fixed by the shape, a DeviceCount's bound, the results' type and the policy: floats
//           give the same bits on every run, at every alignment, whatever else the GPU is doing.
//           With the default policy no float goes through more than 100 additions.
// Rounding  Neighbouring sums are grouped differently, so float sums of weights that are never
//           negative CAN STEP DOWN, OR RISE AT A ZERO. To search or sample from them, scan in fixed
//           point, as the README of the scan family shows: sums of integers are exact.
// Scratch   A Workspace. Or scan_scratch_bytes<Result>(count) of device memory, 8-byte aligned, in
//           any state. Calls that may run at the same time each need their own, or may HANG THE
//           GPU. It is under 64 KiB plus 1% of the input, unless the results are both wider than
//           the values and wider than 8 bytes.
// Aliasing  The results may be exactly the values, if their types have one size. Nothing else may
//           overlap.
// Errors    They return cudaErrorInvalidValue, and launch nothing, for a null or misaligned
//           pointer, an overlap, too little scratch, or 2^31 tiles. An iterator's memory cannot be
//           checked. With no values they do nothing, and succeed.
//
// They never wait for the host, so they can be captured in a graph. Only a Workspace allocates.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "warpbook/detail/build.h"
#include "warpbook/device/detail/scan/plain_scan.cuh"
#include "warpbook/device_count.h"
#include "warpbook/operators.cuh"
#include "warpbook/workspace.h"

namespace warpbook {

// Tuned on an H100. To change a field, derive from this and call inclusive_scan<YourPolicy>(...).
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
};

// A count, or segments that lie one after another and are each scanned by themselves: {rows,
// length} is NumPy's cumsum(axis=-1) of that shape.
class ScanShape {
 public:
  constexpr ScanShape(std::uint64_t count) : ScanShape(1, count) {}
  constexpr ScanShape(std::uint64_t segments, std::uint64_t length)
      : count_(length != 0 && segments > most / length ? most : segments * length),
        length_(length) {}

  [[nodiscard]] constexpr std::uint64_t count() const { return count_; }
  [[nodiscard]] constexpr std::uint64_t segment_length() const { return length_; }

 private:
  // Stands for a product that overflows, and is refused.
  static constexpr std::uint64_t most = std::numeric_limits<std::uint64_t>::max();

  std::uint64_t count_;
  std::uint64_t length_;
};

// Also enough for any smaller count.
template <class Result, class Policy = ScanPolicy>
constexpr std::size_t scan_scratch_bytes(ScanShape shape) {
  return detail::ScanTiling<Policy, detail::WidestTotal<Result>>::scratch_bytes(shape.count());
}

namespace detail {
template <class Shape>
using ShapeFrom = std::conditional_t<std::is_same_v<Shape, DeviceCount>, DeviceCount, ScanShape>;
}

inline namespace WARPBOOK_DETAIL_BUILD {

// results[i] combines the values from the start of its segment up to and including values[i].

template <class Policy = ScanPolicy, class Input, class Shape = ScanShape, class Output, class Op>
[[nodiscard]] cudaError_t inclusive_scan(Input values, Shape shape, Output results, Op op,
                                         Workspace& workspace) {
  return detail::launch_plain_scan<Policy>(values, detail::ShapeFrom<Shape>(shape), results, op,
                                           nullptr, workspace);
}

template <class Policy = ScanPolicy, class T, class Result, class Op>
cudaError_t inclusive_scan(const T* values, ScanShape shape, Result* results, Op op, void* scratch,
                           std::size_t scratch_bytes, cudaStream_t stream = nullptr) {
  return detail::launch_plain_scan<Policy>(values, shape, results, op, nullptr,
                                           {scratch, scratch_bytes, stream});
}

// The same, for an iterator or a DeviceCount.
template <class Policy = ScanPolicy, class Input, class Shape = ScanShape, class Output, class Op,
          detail::UnlessPlain<Shape, Input, Output> = 0>
[[nodiscard]] cudaError_t inclusive_scan(Input values, Shape shape, Output results, Op op,
                                         void* scratch, std::size_t scratch_bytes,
                                         cudaStream_t stream = nullptr) {
  return detail::launch_plain_scan<Policy>(values, detail::ShapeFrom<Shape>(shape), results, op,
                                           nullptr, {scratch, scratch_bytes, stream});
}

// results[i] combines `initial` with the values before values[i] in its segment.

template <class Policy = ScanPolicy, class Input, class Shape = ScanShape, class Output, class Op>
[[nodiscard]] cudaError_t exclusive_scan(Input values, Shape shape, Output results, Op op,
                                         detail::TotalFor<Input, Output> initial,
                                         Workspace& workspace) {
  return detail::launch_plain_scan<Policy>(values, detail::ShapeFrom<Shape>(shape), results, op,
                                           &initial, workspace);
}

template <class Policy = ScanPolicy, class T, class Result, class Op>
cudaError_t exclusive_scan(const T* values, ScanShape shape, Result* results, Op op,
                           std::remove_cv_t<Result> initial, void* scratch,
                           std::size_t scratch_bytes, cudaStream_t stream = nullptr) {
  return detail::launch_plain_scan<Policy>(values, shape, results, op, &initial,
                                           {scratch, scratch_bytes, stream});
}

// The same, for an iterator or a DeviceCount.
template <class Policy = ScanPolicy, class Input, class Shape = ScanShape, class Output, class Op,
          detail::UnlessPlain<Shape, Input, Output> = 0>
[[nodiscard]] cudaError_t exclusive_scan(Input values, Shape shape, Output results, Op op,
                                         detail::TotalFor<Input, Output> initial, void* scratch,
                                         std::size_t scratch_bytes, cudaStream_t stream = nullptr) {
  return detail::launch_plain_scan<Policy>(values, detail::ShapeFrom<Shape>(shape), results, op,
                                           &initial, {scratch, scratch_bytes, stream});
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook
