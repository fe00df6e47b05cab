// warpbook::radix_sort_keys and radix_sort_pairs: a stable sort of an array in device memory.
//
// Keys      Integers of 8 to 64 bits, float or double; any count from 0 up. As in CUB, -0 equals
//           +0, and NaNs go by their bits: before -inf with the sign bit set, else after +inf.
//           Every key comes out with the bits that it went in with.
// Values    Any trivially copyable type of 4 or 8 bytes, at an address aligned to its size.
// Order     Equal keys keep their input order, descending too. So there is one right result, and
//           the count, the policy and the GPU cannot change it.
// Scratch   radix_sort_scratch_bytes() of device memory, 8-byte aligned, in any state. With the
//           default policy that is at most one copy of the items, plus 10%, plus 1 MiB. Calls that
//           may run at the same time each need their own.
// Aliasing  The input is only read. The outputs and the scratch must overlap nothing else.
// Speed     Best with outputs aligned to 32 bytes, as cudaMalloc's are.
//
// It never allocates or waits for the host, so it can be captured in a graph.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "warpbook/device/detail/launcher.cuh"
#include "warpbook/device/detail/radix_sort/launch.cuh"
#include "warpbook/device/detail/spans.h"
#include "warpbook/sort_by.h"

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

namespace detail::radix_sort {

template <class Value>
using ValueBits = std::conditional_t<is_value<Value>, Unsigned<sizeof(Value)>, NoValue>;

template <class Policy, class Key, class Value>
constexpr std::size_t scratch_bytes_for(std::uint64_t count) {
  static_assert(
      std::is_class_v<Policy>,
      "A radix sort's template argument is a policy. The types of keys and values are deduced.");
  static_assert((std::is_integral_v<Key> || std::is_floating_point_v<Key>) && sizeof(Key) <= 8 &&
                    !std::is_same_v<Key, bool>,
                "A radix sort's keys are integers of 8 to 64 bits, float or double.");
  static_assert(!is_value<Value> || (std::is_trivially_copyable_v<Value> &&
                                     (sizeof(Value) == 4 || sizeof(Value) == 8)),
                "A radix sort's values are trivially copyable, and of 4 or 8 bytes.");
  return scratch_layout<Policy, Unsigned<sizeof(Key)>, ValueBits<Value>>(count).end;
}

template <class Policy, class Key, class Value>
cudaError_t check_and_sort(const Key* keys, const Value* values, std::uint64_t count,
                           Key* sorted_keys, Value* sorted_values, const SortBy& by, void* scratch,
                           std::size_t scratch_bytes, cudaStream_t stream) {
  constexpr int key_bits = 8 * sizeof(Key);
  constexpr std::uint64_t most_items = std::uint64_t{1} << 40U;  // So that no size overflows.
  const int end_bit = by.end_bit.value_or(key_bits);
  if (by.begin_bit < 0 || by.begin_bit > end_bit || end_bit > key_bits || count > most_items) {
    return cudaErrorInvalidValue;
  }
  if (count == 0) return cudaSuccess;

  const std::size_t needed = scratch_bytes_for<Policy, Key, Value>(count);
  const std::uint64_t value_count = is_value<Value> ? count : 0;
  if (scratch_bytes < needed ||
      !are_usable({span_of(keys, count), span_of(values, value_count)},
                  {span_of(sorted_keys, count), span_of(sorted_values, value_count),
                   Span{scratch, needed, 8}})) {
    return cudaErrorInvalidValue;
  }

  Launcher launcher(stream);
  if (by.begin_bit == end_bit) {
    launcher.copy(sorted_keys, keys, count * sizeof(Key));
    if (is_value<Value>) launcher.copy(sorted_values, values, count * sizeof(Value));
    return launcher.status();
  }

  using Bits = Unsigned<sizeof(Key)>;
  using Moved = ValueBits<Value>;
  const auto order = KeyOrder<Bits, std::is_floating_point_v<Key>>::of(
      std::is_integral_v<Key> && std::is_signed_v<Key>, by.order, by.begin_bit, end_bit);
  const Items<const Bits, const Moved> input{reinterpret_cast<const Bits*>(keys),
                                             reinterpret_cast<const Moved*>(values)};
  const Items<Bits, Moved> output{reinterpret_cast<Bits*>(sorted_keys),
                                  reinterpret_cast<Moved*>(sorted_values)};
  radix_sort::sort<Policy>(launcher, input, output, count, order, scratch);
  return launcher.status();
}

}  // namespace detail::radix_sort

// For keys alone, leave Value out or make it void. The same on every GPU, for every SortBy, and
// enough for any smaller count too.
template <class Key, class Value = void, class Policy = RadixSortPolicy>
constexpr std::size_t radix_sort_scratch_bytes(std::uint64_t count) {
  using Carried = std::conditional_t<std::is_void_v<Value>, detail::radix_sort::NoValue, Value>;
  return detail::radix_sort::scratch_bytes_for<Policy, Key, Carried>(count);
}

// Both return cudaErrorInvalidValue, and enqueue nothing, for a range outside the key, a count past
// 2^40, too little scratch, or a pointer that is null, misaligned or overlaps what it must not.
template <class Policy = RadixSortPolicy, class Key>
cudaError_t radix_sort_keys(const Key* keys, std::uint64_t count, Key* sorted_keys,
                            const SortBy& by, void* scratch, std::size_t scratch_bytes,
                            cudaStream_t stream = nullptr) {
  return detail::radix_sort::check_and_sort<Policy, Key, detail::radix_sort::NoValue>(
      keys, nullptr, count, sorted_keys, nullptr, by, scratch, scratch_bytes, stream);
}

template <class Policy = RadixSortPolicy, class Key, class Value>
cudaError_t radix_sort_pairs(const Key* keys, const Value* values, std::uint64_t count,
                             Key* sorted_keys, Value* sorted_values, const SortBy& by,
                             void* scratch, std::size_t scratch_bytes,
                             cudaStream_t stream = nullptr) {
  return detail::radix_sort::check_and_sort<Policy>(keys, values, count, sorted_keys, sorted_values,
                                                    by, scratch, scratch_bytes, stream);
}

}  // namespace warpbook
