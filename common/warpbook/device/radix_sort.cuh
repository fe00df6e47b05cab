// warpbook::radix_sort_keys, radix_sort_pairs and radix_argsort: a stable sort of an array in
// device memory.
//
// Keys      Integers of 8 to 64 bits, float, double, __half or __nv_bfloat16. As in NumPy, -0
//           equals +0, and all NaNs are equal and greater than +inf. Every key comes out with the
//           bits that it went in with.
// Values    Any trivially copyable type of 1, 2, 4, 8 or 16 bytes, aligned to its size.
// Argsort   order[i] is the index that sorted_keys[i] had in keys. Its type is an integer of 32 or
//           64 bits that holds the last index.
// Count     An integer from 0 to 2^40, or a DeviceCount with such a bound.
// Order     Equal keys keep their input order, descending too. So there is one right result, and
//           the count, the policy and the GPU cannot change it.
// Scratch   A Workspace. Or radix_sort_scratch_bytes() of device memory, 8-byte aligned, in any
//           state. With the default policy that is at most one copy of the items, plus 10%, plus
//           1 MiB. Calls that may run at the same time each need their own, or may HANG THE GPU.
// Aliasing  The input is only read. The outputs and the scratch must overlap nothing else. The
//           calls named in_place write over their input, and so need no output arrays.
// Speed     Best with outputs aligned to 32 bytes, as cudaMalloc's are.
// Errors    They return cudaErrorInvalidValue, and enqueue nothing, for a range outside the key,
//           too many items for the call or for its indices, too little scratch, a null or
//           misaligned pointer, or an overlap.
//
// They never wait for the host, so they can be captured in a graph. Only a Workspace allocates.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/build.h"
#include "warpbook/device/detail/radix_sort/launch.cuh"
#include "warpbook/device_count.h"
#include "warpbook/sort_by.h"
#include "warpbook/workspace.h"

namespace warpbook {

// Tuned on an H100. To change a field, derive from this and name yours in the call, and in
// radix_sort_scratch_bytes.
struct RadixSortPolicy {
  // Up to this count, blocks sort small tiles whole, and one more launch merges them. The limit is
  // a third as high for a sort by one digit, and two thirds for two, but never under a small tile.
  static constexpr std::uint64_t most_to_merge = 49152;
  static constexpr int small_threads = 512;
  static constexpr int small_key_bytes_per_thread = 40;

  // Past it, there is a pass over memory for each digit. A medium tile fits on every GPU.
  // Tiles of both sizes shrink until they fill whole waves of blocks.
  static constexpr int medium_threads = 512;
  static constexpr int medium_bytes_per_thread = 80;

  // A large tile writes longer runs. It needs 195 KiB of shared memory, and enough items.
  static constexpr int large_threads = 512;
  static constexpr int large_bytes_per_thread = 336;
  static constexpr std::uint64_t fewest_large_tiles = 64;

  // A pass runs as many blocks as fit on the GPU. Lower this to leave room for other work.
  static constexpr std::uint64_t most_pass_blocks = 1 << 16;
};

// For keys alone, leave Value out or make it void; for an argsort, it is the type of the indices.
// The same on every GPU, for every SortBy, and enough for any smaller count too.
template <class Key, class Value = void, class Policy = RadixSortPolicy>
constexpr std::size_t radix_sort_scratch_bytes(std::uint64_t count) {
  using Carried = detail::sorting::ValueOrNone<Value>;
  return detail::radix_sort::scratch_parts<Policy, Key, Carried>(count, false).bytes();
}

// For the calls named in_place. It is larger only for one-byte keys.
template <class Key, class Value = void, class Policy = RadixSortPolicy>
constexpr std::size_t radix_sort_in_place_scratch_bytes(std::uint64_t count) {
  using Carried = detail::sorting::ValueOrNone<Value>;
  return detail::radix_sort::scratch_parts<Policy, Key, Carried>(count, true).bytes();
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy = RadixSortPolicy, class Key, class Count>
[[nodiscard]] cudaError_t radix_sort_keys(const Key* keys, Count count, Key* sorted_keys,
                                          const SortBy& by, Workspace& workspace) {
  return detail::radix_sort::check_and_sort<Policy>(detail::sorting::copying(keys, sorted_keys, by),
                                                    count, workspace);
}

template <class Policy = RadixSortPolicy, class Key>
cudaError_t radix_sort_keys(const Key* keys, std::uint64_t count, Key* sorted_keys,
                            const SortBy& by, void* scratch, std::size_t scratch_bytes,
                            cudaStream_t stream = nullptr) {
  return detail::radix_sort::check_and_sort<Policy>(detail::sorting::copying(keys, sorted_keys, by),
                                                    count, {scratch, scratch_bytes, stream});
}

template <class Policy = RadixSortPolicy, class Key>
[[nodiscard]] cudaError_t radix_sort_keys(const Key* keys, DeviceCount count, Key* sorted_keys,
                                          const SortBy& by, void* scratch,
                                          std::size_t scratch_bytes,
                                          cudaStream_t stream = nullptr) {
  return detail::radix_sort::check_and_sort<Policy>(detail::sorting::copying(keys, sorted_keys, by),
                                                    count, {scratch, scratch_bytes, stream});
}

template <class Policy = RadixSortPolicy, class Key, class Value, class Count>
[[nodiscard]] cudaError_t radix_sort_pairs(const Key* keys, const Value* values, Count count,
                                           Key* sorted_keys, Value* sorted_values, const SortBy& by,
                                           Workspace& workspace) {
  return detail::radix_sort::check_and_sort<Policy>(
      detail::sorting::copying(keys, values, sorted_keys, sorted_values, by), count, workspace);
}

template <class Policy = RadixSortPolicy, class Key, class Value>
cudaError_t radix_sort_pairs(const Key* keys, const Value* values, std::uint64_t count,
                             Key* sorted_keys, Value* sorted_values, const SortBy& by,
                             void* scratch, std::size_t scratch_bytes,
                             cudaStream_t stream = nullptr) {
  return detail::radix_sort::check_and_sort<Policy>(
      detail::sorting::copying(keys, values, sorted_keys, sorted_values, by), count,
      {scratch, scratch_bytes, stream});
}

template <class Policy = RadixSortPolicy, class Key, class Value>
[[nodiscard]] cudaError_t radix_sort_pairs(const Key* keys, const Value* values, DeviceCount count,
                                           Key* sorted_keys, Value* sorted_values, const SortBy& by,
                                           void* scratch, std::size_t scratch_bytes,
                                           cudaStream_t stream = nullptr) {
  return detail::radix_sort::check_and_sort<Policy>(
      detail::sorting::copying(keys, values, sorted_keys, sorted_values, by), count,
      {scratch, scratch_bytes, stream});
}

template <class Policy = RadixSortPolicy, class Key, class Count, class Index>
[[nodiscard]] cudaError_t radix_argsort(const Key* keys, Count count, Key* sorted_keys,
                                        Index* order, const SortBy& by, Workspace& workspace) {
  return detail::radix_sort::check_and_sort<Policy>(
      detail::sorting::argsort(keys, sorted_keys, order, by), count, workspace);
}

template <class Policy = RadixSortPolicy, class Key, class Count, class Index>
[[nodiscard]] cudaError_t radix_argsort(const Key* keys, Count count, Key* sorted_keys,
                                        Index* order, const SortBy& by, void* scratch,
                                        std::size_t scratch_bytes, cudaStream_t stream = nullptr) {
  return detail::radix_sort::check_and_sort<Policy>(
      detail::sorting::argsort(keys, sorted_keys, order, by), count,
      {scratch, scratch_bytes, stream});
}

template <class Policy = RadixSortPolicy, class Key, class Count>
[[nodiscard]] cudaError_t radix_sort_keys_in_place(Key* keys, Count count, const SortBy& by,
                                                   Workspace& workspace) {
  return detail::radix_sort::check_and_sort<Policy>(detail::sorting::in_place(by, keys), count,
                                                    workspace);
}

template <class Policy = RadixSortPolicy, class Key, class Count>
[[nodiscard]] cudaError_t radix_sort_keys_in_place(Key* keys, Count count, const SortBy& by,
                                                   void* scratch, std::size_t scratch_bytes,
                                                   cudaStream_t stream = nullptr) {
  return detail::radix_sort::check_and_sort<Policy>(detail::sorting::in_place(by, keys), count,
                                                    {scratch, scratch_bytes, stream});
}

template <class Policy = RadixSortPolicy, class Key, class Value, class Count>
[[nodiscard]] cudaError_t radix_sort_pairs_in_place(Key* keys, Value* values, Count count,
                                                    const SortBy& by, Workspace& workspace) {
  return detail::radix_sort::check_and_sort<Policy>(detail::sorting::in_place(by, keys, values),
                                                    count, workspace);
}

template <class Policy = RadixSortPolicy, class Key, class Value, class Count>
[[nodiscard]] cudaError_t radix_sort_pairs_in_place(Key* keys, Value* values, Count count,
                                                    const SortBy& by, void* scratch,
                                                    std::size_t scratch_bytes,
                                                    cudaStream_t stream = nullptr) {
  return detail::radix_sort::check_and_sort<Policy>(detail::sorting::in_place(by, keys, values),
                                                    count, {scratch, scratch_bytes, stream});
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook
