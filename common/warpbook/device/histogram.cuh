// warpbook::histogram: counts the values in each bin, and those that fall in none.
//
// Values    Integers or floats, from a pointer or a random-access iterator.
// Bins      EvenBins or EdgeBins, from warpbook/bins.h. The last includes its upper edge.
// Counts    Integers of 32 or 64 bits, which the call overwrites. `unbinned` may be null.
// Scratch   A Workspace, or histogram_scratch_bytes() of device memory.
//
// The contract is in docs/primitives/histogram.md.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "warpbook/bins.h"
#include "warpbook/detail/core/build.h"
#include "warpbook/detail/histogram/launch.cuh"
#include "warpbook/device_count.h"
#include "warpbook/workspace.h"

namespace warpbook {

// Tuned on an H100. To change a field, derive from this and name yours in the call.
struct HistogramPolicy {
  static constexpr int block_threads = 1024;
  static constexpr int loads_per_thread = 4;  // Of 16 bytes each, all in flight together.

  // Bins that do not fit in shared memory are cut into parts, and the values are read once for
  // each. Past this many parts, they are counted in global memory instead. On scattered values up
  // to ten parts would be faster, but on runs of equal values they would be slower than CUB.
  static constexpr unsigned most_parts = 4;

  // Lower this to take the paths of a GPU that gives a block less shared memory. A block may use up
  // to 64 KiB however low it is.
  static constexpr std::size_t most_shared_bytes = 1 << 20;
};

// It is 0, since the blocks add straight into the counts. So the scratch may be null.
constexpr std::size_t histogram_scratch_bytes(std::uint64_t /*bins*/) { return 0; }

// Whether a histogram of such values takes these bins.
template <class Value, class Bins>
bool can_bin(const Bins& bins) {
  return detail::histogram::can_bin<Value>(bins);
}

inline namespace WARPBOOK_DETAIL_BUILD {

// common_type_t keeps `unbinned` from deducing anything, so that it takes nullptr too.
template <class Policy = HistogramPolicy, class Iterator, class Count, class Bins, class Counter>
[[nodiscard]] cudaError_t histogram(Iterator values, Count count, const Bins& bins, Counter* counts,
                                    Unbinned<std::common_type_t<Counter>>* unbinned,
                                    Workspace& workspace) {
  return detail::histogram::check_and_count<Policy>(values, count, bins, counts, unbinned,
                                                    workspace);
}

template <class Policy = HistogramPolicy, class Iterator, class Count, class Bins, class Counter>
[[nodiscard]] cudaError_t histogram(Iterator values, Count count, const Bins& bins, Counter* counts,
                                    Unbinned<std::common_type_t<Counter>>* unbinned, void* scratch,
                                    std::size_t scratch_bytes, cudaStream_t stream = nullptr) {
  return detail::histogram::check_and_count<Policy>(values, count, bins, counts, unbinned,
                                                    {scratch, scratch_bytes, stream});
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook
