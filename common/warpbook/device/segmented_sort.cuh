// warpbook::segmented_sort_keys, segmented_sort_pairs and segmented_argsort: a stable sort of each
// row or ragged segment, whatever its length.
//
// Segments  EqualRows or RaggedSegments, from warpbook/segments.h. Any may be empty. Nothing is
//           written outside them.
// Argsort   order[i] is the index, from the start of its segment, that sorted_keys[i] had. The type
//           must hold the last index of a row, or of the whole array if the segments are ragged.
// Scratch   A Workspace, or segmented_sort_scratch_bytes() of device memory. With the default
//           policy that is at most a copy of the items, plus 10%, 16 bytes a segment and 1 MiB.
//
// All else is as in warpbook/device/radix_sort.cuh: the keys, the values, the order, the rules for
// scratch and aliasing, and the errors.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>

#include "warpbook/detail/build.h"
#include "warpbook/device/detail/segmented_sort/launch.cuh"
#include "warpbook/device/radix_sort.cuh"
#include "warpbook/segments.h"
#include "warpbook/sort_by.h"
#include "warpbook/workspace.h"

namespace warpbook {

// The inherited fields for passes apply to long segments. most_to_merge and the fields for small
// tiles have no effect here.
struct SegmentedSortPolicy : RadixSortPolicy {
  // Lower this to take the paths of a GPU that gives a block less shared memory. A block may use up
  // to 64 KiB however low it is.
  static constexpr std::size_t most_shared_bytes = 1 << 20;
};

// For keys alone, leave Value out or make it void; for an argsort, it is the type of the indices.
// Also enough for smaller bounds on the items and the segments.
template <class Key, class Value = void, class Policy = SegmentedSortPolicy, class Segments>
constexpr std::size_t segmented_sort_scratch_bytes(const Segments& segments) {
  return detail::segmented_sort::scratch_parts<Policy, Key, detail::sorting::ValueOrNone<Value>>(
             segments)
      .bytes();
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy = SegmentedSortPolicy, class Key, class Segments>
[[nodiscard]] cudaError_t segmented_sort_keys(const Key* keys, const Segments& segments,
                                              Key* sorted_keys, const SortBy& by,
                                              Workspace& workspace) {
  return detail::segmented_sort::check_and_sort<Policy>(
      detail::sorting::copying(keys, sorted_keys, by), segments, workspace);
}

template <class Policy = SegmentedSortPolicy, class Key, class Segments>
[[nodiscard]] cudaError_t segmented_sort_keys(const Key* keys, const Segments& segments,
                                              Key* sorted_keys, const SortBy& by, void* scratch,
                                              std::size_t scratch_bytes,
                                              cudaStream_t stream = nullptr) {
  return detail::segmented_sort::check_and_sort<Policy>(
      detail::sorting::copying(keys, sorted_keys, by), segments, {scratch, scratch_bytes, stream});
}

template <class Policy = SegmentedSortPolicy, class Key, class Value, class Segments>
[[nodiscard]] cudaError_t segmented_sort_pairs(const Key* keys, const Value* values,
                                               const Segments& segments, Key* sorted_keys,
                                               Value* sorted_values, const SortBy& by,
                                               Workspace& workspace) {
  return detail::segmented_sort::check_and_sort<Policy>(
      detail::sorting::copying(keys, values, sorted_keys, sorted_values, by), segments, workspace);
}

template <class Policy = SegmentedSortPolicy, class Key, class Value, class Segments>
[[nodiscard]] cudaError_t segmented_sort_pairs(const Key* keys, const Value* values,
                                               const Segments& segments, Key* sorted_keys,
                                               Value* sorted_values, const SortBy& by,
                                               void* scratch, std::size_t scratch_bytes,
                                               cudaStream_t stream = nullptr) {
  return detail::segmented_sort::check_and_sort<Policy>(
      detail::sorting::copying(keys, values, sorted_keys, sorted_values, by), segments,
      {scratch, scratch_bytes, stream});
}

template <class Policy = SegmentedSortPolicy, class Key, class Segments, class Index>
[[nodiscard]] cudaError_t segmented_argsort(const Key* keys, const Segments& segments,
                                            Key* sorted_keys, Index* order, const SortBy& by,
                                            Workspace& workspace) {
  return detail::segmented_sort::check_and_sort<Policy>(
      detail::sorting::argsort(keys, sorted_keys, order, by), segments, workspace);
}

template <class Policy = SegmentedSortPolicy, class Key, class Segments, class Index>
[[nodiscard]] cudaError_t segmented_argsort(const Key* keys, const Segments& segments,
                                            Key* sorted_keys, Index* order, const SortBy& by,
                                            void* scratch, std::size_t scratch_bytes,
                                            cudaStream_t stream = nullptr) {
  return detail::segmented_sort::check_and_sort<Policy>(
      detail::sorting::argsort(keys, sorted_keys, order, by), segments,
      {scratch, scratch_bytes, stream});
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook
