// warpbook::radix_sort_keys, radix_sort_pairs and radix_argsort: a stable sort of an array in
// device memory.
//
// Arrays    Pointers or thrust::device_ptr. An input may be any random-access iterator.
//           With values or indices, sorted_keys may be nullptr.
// Keys      Integers or floats. As in NumPy, -0 equals +0, and NaNs are equal and come after +inf.
// Values    Any trivially copyable type of 1, 2, 4, 8 or 16 bytes, aligned to its size.
// Argsort   order[i] is the index that sorted_keys[i] had in keys.
// Aliasing  The outputs overlap nothing. The calls named in_place write over their input instead.
// Scratch   A Workspace, or radix_sort_scratch_bytes() of device memory in any state,
//           and sort_staging_bytes() more for each iterator, and for a nullptr.
//           Calls that may run at the same time each need their own, or may HANG THE GPU.
//
// The contract is in docs/primitives/radix-sort.md.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/sort/launch_flat.cuh"
#include "warpbook/device_count.h"
#include "warpbook/sort_by.h"
#include "warpbook/sort_pass_policy.h"
#include "warpbook/sort_staging.cuh"
#include "warpbook/workspace.h"

namespace warpbook {

// Tuned on an H100. To change a field, derive from this and name yours in the call, and in
// radix_sort_scratch_bytes.
struct RadixSortPolicy : SortPassPolicy {
  // Up to this count, blocks sort small tiles whole, and one more launch merges them. The limit is
  // a third as high for a sort by one digit, and two thirds for two, but never under a small tile.
  // Past it, there is a pass over memory for each digit.
  static constexpr std::uint64_t most_to_merge = 49152;
  static constexpr int small_threads = 512;
  static constexpr int small_key_bytes_per_thread = 40;

  // From this count on, 32-bit keys with no values may be sorted from the top digit down.
  static constexpr std::uint64_t fewest_for_msd = 3 << 24;
};

// For keys alone, leave Value out or make it void; for an argsort, it is the type of the indices.
// The same on every GPU, for every SortBy, and enough for any smaller count too.
template <class Key, class Value = void, class Policy = RadixSortPolicy>
constexpr std::size_t radix_sort_scratch_bytes(std::uint64_t count) {
  using Carried = detail::sort::ValueOrNone<Value>;
  return detail::sort::flat_scratch_layout<Policy, Key, Carried>(count, false).bytes();
}

// For the calls named in_place. It is larger only for one-byte keys.
template <class Key, class Value = void, class Policy = RadixSortPolicy>
constexpr std::size_t radix_sort_in_place_scratch_bytes(std::uint64_t count) {
  using Carried = detail::sort::ValueOrNone<Value>;
  return detail::sort::flat_scratch_layout<Policy, Key, Carried>(count, true).bytes();
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy = RadixSortPolicy, class Keys, class Count, class SortedKeys>
[[nodiscard]] cudaError_t radix_sort_keys(Keys keys, Count count, SortedKeys sorted_keys,
                                          const SortBy& by, Workspace& workspace) {
  return detail::sort::check_and_sort_flat<Policy>(detail::sort::copying(keys, sorted_keys, by),
                                                   count, workspace);
}

template <class Policy = RadixSortPolicy, class Keys, class Count, class SortedKeys>
[[nodiscard]] cudaError_t radix_sort_keys(Keys keys, Count count, SortedKeys sorted_keys,
                                          const SortBy& by, void* scratch,
                                          std::size_t scratch_bytes,
                                          cudaStream_t stream = nullptr) {
  return detail::sort::check_and_sort_flat<Policy>(detail::sort::copying(keys, sorted_keys, by),
                                                   count, {scratch, scratch_bytes, stream});
}

template <class Policy = RadixSortPolicy, class Keys, class Values, class Count, class SortedKeys,
          class SortedValues>
[[nodiscard]] cudaError_t radix_sort_pairs(Keys keys, Values values, Count count,
                                           SortedKeys sorted_keys, SortedValues sorted_values,
                                           const SortBy& by, Workspace& workspace) {
  return detail::sort::check_and_sort_flat<Policy>(
      detail::sort::copying(keys, values, sorted_keys, sorted_values, by), count, workspace);
}

template <class Policy = RadixSortPolicy, class Keys, class Values, class Count, class SortedKeys,
          class SortedValues>
[[nodiscard]] cudaError_t radix_sort_pairs(Keys keys, Values values, Count count,
                                           SortedKeys sorted_keys, SortedValues sorted_values,
                                           const SortBy& by, void* scratch,
                                           std::size_t scratch_bytes,
                                           cudaStream_t stream = nullptr) {
  return detail::sort::check_and_sort_flat<Policy>(
      detail::sort::copying(keys, values, sorted_keys, sorted_values, by), count,
      {scratch, scratch_bytes, stream});
}

template <class Policy = RadixSortPolicy, class Keys, class Count, class SortedKeys, class Indices>
[[nodiscard]] cudaError_t radix_argsort(Keys keys, Count count, SortedKeys sorted_keys,
                                        Indices order, const SortBy& by, Workspace& workspace) {
  return detail::sort::check_and_sort_flat<Policy>(
      detail::sort::argsort(keys, sorted_keys, order, by), count, workspace);
}

template <class Policy = RadixSortPolicy, class Keys, class Count, class SortedKeys, class Indices>
[[nodiscard]] cudaError_t radix_argsort(Keys keys, Count count, SortedKeys sorted_keys,
                                        Indices order, const SortBy& by, void* scratch,
                                        std::size_t scratch_bytes, cudaStream_t stream = nullptr) {
  return detail::sort::check_and_sort_flat<Policy>(
      detail::sort::argsort(keys, sorted_keys, order, by), count, {scratch, scratch_bytes, stream});
}

template <class Policy = RadixSortPolicy, class Keys, class Count>
[[nodiscard]] cudaError_t radix_sort_keys_in_place(Keys keys, Count count, const SortBy& by,
                                                   Workspace& workspace) {
  return detail::sort::check_and_sort_flat<Policy>(detail::sort::in_place(by, keys), count,
                                                   workspace);
}

template <class Policy = RadixSortPolicy, class Keys, class Count>
[[nodiscard]] cudaError_t radix_sort_keys_in_place(Keys keys, Count count, const SortBy& by,
                                                   void* scratch, std::size_t scratch_bytes,
                                                   cudaStream_t stream = nullptr) {
  return detail::sort::check_and_sort_flat<Policy>(detail::sort::in_place(by, keys), count,
                                                   {scratch, scratch_bytes, stream});
}

template <class Policy = RadixSortPolicy, class Keys, class Values, class Count>
[[nodiscard]] cudaError_t radix_sort_pairs_in_place(Keys keys, Values values, Count count,
                                                    const SortBy& by, Workspace& workspace) {
  return detail::sort::check_and_sort_flat<Policy>(detail::sort::in_place(by, keys, values), count,
                                                   workspace);
}

template <class Policy = RadixSortPolicy, class Keys, class Values, class Count>
[[nodiscard]] cudaError_t radix_sort_pairs_in_place(Keys keys, Values values, Count count,
                                                    const SortBy& by, void* scratch,
                                                    std::size_t scratch_bytes,
                                                    cudaStream_t stream = nullptr) {
  return detail::sort::check_and_sort_flat<Policy>(detail::sort::in_place(by, keys, values), count,
                                                   {scratch, scratch_bytes, stream});
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook
