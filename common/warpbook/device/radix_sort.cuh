// warpbook::radix_sort_keys and radix_sort_pairs: a stable sort of an array in device memory.
//
// Keys      Integers of 8 to 64 bits, float, double, __half or __nv_bfloat16. As in CUB, -0 equals
//           +0, and NaNs go by their bits: before -inf with the sign bit set, else after +inf.
//           Every key comes out with the bits that it went in with.
// Values    Any trivially copyable type of 4 or 8 bytes, at an address aligned to its size.
// Count     An integer from 0 to 2^40, or a DeviceCount with such a bound.
// Order     Equal keys keep their input order, descending too. So there is one right result, and
//           the count, the policy and the GPU cannot change it.
// Scratch   A Workspace. Or radix_sort_scratch_bytes() of device memory, 8-byte aligned, in any
//           state. With the default policy that is at most one copy of the items, plus 10%, plus
//           1 MiB. Calls that may run at the same time each need their own, or may HANG THE GPU.
// Aliasing  The input is only read. The outputs and the scratch must overlap nothing else.
// Speed     Best with outputs aligned to 32 bytes, as cudaMalloc's are.
// Errors    They return cudaErrorInvalidValue, and enqueue nothing, for a range outside the key,
//           too many items, too little scratch, a null or misaligned pointer, or an overlap.
//
// They never wait for the host, so they can be captured in a graph. Only a Workspace allocates.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "warpbook/detail/build.h"
#include "warpbook/device/detail/radix_sort/arguments.cuh"
#include "warpbook/device_count.h"
#include "warpbook/sort_by.h"
#include "warpbook/workspace.h"

namespace warpbook {

// Tuned on an H100. To change a field, derive from this and name yours in the call, and in
// radix_sort_scratch_bytes.
struct RadixSortPolicy {
  // Up to this count, blocks sort small tiles whole, and one more launch merges them. The limit is
  // a third as high for a sort by one digit, and two thirds for two, but never under a medium tile.
  static constexpr std::uint64_t most_to_merge = 98304;
  static constexpr int small_threads = 512;
  static constexpr int small_key_bytes_per_thread = 40;

  // Past it, there is a pass over memory for each digit. A medium tile fits on every GPU.
  static constexpr int medium_threads = 512;
  static constexpr int medium_bytes_per_thread = 80;

  // A large tile writes longer runs. It needs 190 KiB of shared memory, and work for most of the
  // GPU.
  static constexpr int large_threads = 512;
  static constexpr int large_bytes_per_thread = 336;
  static constexpr std::uint64_t fewest_large_tiles = 96;

  // A pass runs as many blocks as fit on the GPU. Lower this to leave room for other work.
  static constexpr std::uint64_t most_pass_blocks = 1 << 16;
};

// For keys alone, leave Value out or make it void. The same on every GPU, for every SortBy, and
// enough for any smaller count too.
template <class Key, class Value = void, class Policy = RadixSortPolicy>
constexpr std::size_t radix_sort_scratch_bytes(std::uint64_t count) {
  using Carried = std::conditional_t<std::is_void_v<Value>, detail::radix_sort::NoValue, Value>;
  return detail::radix_sort::scratch_bytes_for<Policy, Key, Carried>(count);
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy = RadixSortPolicy, class Key, class Count>
[[nodiscard]] cudaError_t radix_sort_keys(const Key* keys, Count count, Key* sorted_keys,
                                          const SortBy& by, Workspace& workspace) {
  return detail::radix_sort::sort_keys<Policy>(keys, count, sorted_keys, by, workspace);
}

template <class Policy = RadixSortPolicy, class Key>
cudaError_t radix_sort_keys(const Key* keys, std::uint64_t count, Key* sorted_keys,
                            const SortBy& by, void* scratch, std::size_t scratch_bytes,
                            cudaStream_t stream = nullptr) {
  return detail::radix_sort::sort_keys<Policy>(keys, count, sorted_keys, by,
                                               {scratch, scratch_bytes, stream});
}

template <class Policy = RadixSortPolicy, class Key>
[[nodiscard]] cudaError_t radix_sort_keys(const Key* keys, DeviceCount count, Key* sorted_keys,
                                          const SortBy& by, void* scratch,
                                          std::size_t scratch_bytes,
                                          cudaStream_t stream = nullptr) {
  return detail::radix_sort::sort_keys<Policy>(keys, count, sorted_keys, by,
                                               {scratch, scratch_bytes, stream});
}

template <class Policy = RadixSortPolicy, class Key, class Value, class Count>
[[nodiscard]] cudaError_t radix_sort_pairs(const Key* keys, const Value* values, Count count,
                                           Key* sorted_keys, Value* sorted_values, const SortBy& by,
                                           Workspace& workspace) {
  return detail::radix_sort::check_and_sort<Policy, Key, Value>(
      {keys, values}, count, {sorted_keys, sorted_values}, by, workspace);
}

template <class Policy = RadixSortPolicy, class Key, class Value>
cudaError_t radix_sort_pairs(const Key* keys, const Value* values, std::uint64_t count,
                             Key* sorted_keys, Value* sorted_values, const SortBy& by,
                             void* scratch, std::size_t scratch_bytes,
                             cudaStream_t stream = nullptr) {
  return detail::radix_sort::check_and_sort<Policy, Key, Value>(
      {keys, values}, count, {sorted_keys, sorted_values}, by, {scratch, scratch_bytes, stream});
}

template <class Policy = RadixSortPolicy, class Key, class Value>
[[nodiscard]] cudaError_t radix_sort_pairs(const Key* keys, const Value* values, DeviceCount count,
                                           Key* sorted_keys, Value* sorted_values, const SortBy& by,
                                           void* scratch, std::size_t scratch_bytes,
                                           cudaStream_t stream = nullptr) {
  return detail::radix_sort::check_and_sort<Policy, Key, Value>(
      {keys, values}, count, {sorted_keys, sorted_values}, by, {scratch, scratch_bytes, stream});
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook
