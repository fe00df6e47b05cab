// warpbook::segmented_sort_keys, segmented_sort_pairs and segmented_argsort: a stable sort of each
// row or ragged segment, whatever its length.
//
// Segments  EqualRows or RaggedSegments, from warpbook/segments.h. Nothing is written outside them.
// Arrays    Pointers or thrust::device_ptr. An input may be any random-access iterator.
//           With values or indices, sorted_keys may be nullptr.
// Keys      Integers or floats, in NumPy's order, with values of 1, 2, 4, 8 or 16 bytes.
// Argsort   order[i] is the index, from the start of its segment, that sorted_keys[i] had.
// Scratch   A Workspace, or segmented_sort_scratch_bytes() of device memory in any state,
//           and sort_staging_bytes() more for each iterator, and for a nullptr.
//           Calls that may run at the same time each need their own, or may HANG THE GPU.
//
// The contract is in docs/primitives/segmented-sort.md.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/sort/launch_segmented.cuh"
#include "warpbook/segments.h"
#include "warpbook/sort_by.h"
#include "warpbook/sort_pass_policy.h"
#include "warpbook/sort_staging.cuh"
#include "warpbook/workspace.h"

namespace warpbook {

// Tuned on an H100. The inherited fields apply to long segments.
struct SegmentedSortPolicy : SortPassPolicy {
  // Lower this to take the paths of a GPU that gives a block less shared memory. A block may use up
  // to 64 KiB however low it is.
  static constexpr std::size_t most_shared_bytes = 1 << 20;
};

// For keys alone, leave Value out or make it void; for an argsort, it is the type of the indices.
// Also enough for smaller bounds on the items and the segments.
template <class Key, class Value = void, class Policy = SegmentedSortPolicy, class Segments>
constexpr std::size_t segmented_sort_scratch_bytes(const Segments& segments) {
  return detail::sort::segmented_scratch_layout<Policy, Key, detail::sort::ValueOrNone<Value>>(
             segments)
      .bytes();
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy = SegmentedSortPolicy, class Keys, class Segments, class SortedKeys>
[[nodiscard]] cudaError_t segmented_sort_keys(Keys keys, const Segments& segments,
                                              SortedKeys sorted_keys, const SortBy& by,
                                              Workspace& workspace) {
  return detail::sort::check_and_sort_segments<Policy>(detail::sort::copying(keys, sorted_keys, by),
                                                       segments, workspace);
}

template <class Policy = SegmentedSortPolicy, class Keys, class Segments, class SortedKeys>
[[nodiscard]] cudaError_t segmented_sort_keys(Keys keys, const Segments& segments,
                                              SortedKeys sorted_keys, const SortBy& by,
                                              void* scratch, std::size_t scratch_bytes,
                                              cudaStream_t stream = nullptr) {
  return detail::sort::check_and_sort_segments<Policy>(detail::sort::copying(keys, sorted_keys, by),
                                                       segments, {scratch, scratch_bytes, stream});
}

template <class Policy = SegmentedSortPolicy, class Keys, class Values, class Segments,
          class SortedKeys, class SortedValues>
[[nodiscard]] cudaError_t segmented_sort_pairs(Keys keys, Values values, const Segments& segments,
                                               SortedKeys sorted_keys, SortedValues sorted_values,
                                               const SortBy& by, Workspace& workspace) {
  return detail::sort::check_and_sort_segments<Policy>(
      detail::sort::copying(keys, values, sorted_keys, sorted_values, by), segments, workspace);
}

template <class Policy = SegmentedSortPolicy, class Keys, class Values, class Segments,
          class SortedKeys, class SortedValues>
[[nodiscard]] cudaError_t segmented_sort_pairs(Keys keys, Values values, const Segments& segments,
                                               SortedKeys sorted_keys, SortedValues sorted_values,
                                               const SortBy& by, void* scratch,
                                               std::size_t scratch_bytes,
                                               cudaStream_t stream = nullptr) {
  return detail::sort::check_and_sort_segments<Policy>(
      detail::sort::copying(keys, values, sorted_keys, sorted_values, by), segments,
      {scratch, scratch_bytes, stream});
}

template <class Policy = SegmentedSortPolicy, class Keys, class Segments, class SortedKeys,
          class Indices>
[[nodiscard]] cudaError_t segmented_argsort(Keys keys, const Segments& segments,
                                            SortedKeys sorted_keys, Indices order, const SortBy& by,
                                            Workspace& workspace) {
  return detail::sort::check_and_sort_segments<Policy>(
      detail::sort::argsort(keys, sorted_keys, order, by), segments, workspace);
}

template <class Policy = SegmentedSortPolicy, class Keys, class Segments, class SortedKeys,
          class Indices>
[[nodiscard]] cudaError_t segmented_argsort(Keys keys, const Segments& segments,
                                            SortedKeys sorted_keys, Indices order, const SortBy& by,
                                            void* scratch, std::size_t scratch_bytes,
                                            cudaStream_t stream = nullptr) {
  return detail::sort::check_and_sort_segments<Policy>(
      detail::sort::argsort(keys, sorted_keys, order, by), segments,
      {scratch, scratch_bytes, stream});
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook
