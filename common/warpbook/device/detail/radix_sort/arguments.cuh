// Checks a sort's types and arguments, and turns them into the plain bits that its stages move.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "warpbook/detail/build.h"
#include "warpbook/detail/count.cuh"
#include "warpbook/detail/key_order.cuh"
#include "warpbook/detail/launcher.cuh"
#include "warpbook/detail/scratch.h"
#include "warpbook/detail/spans.h"
#include "warpbook/device/detail/radix_sort/launch.cuh"
#include "warpbook/sort_by.h"

namespace warpbook::detail::radix_sort {

template <class Value>
using ValueBits = std::conditional_t<is_value<Value>, Unsigned<sizeof(Value)>, NoValue>;

template <class Policy, class Key, class Value>
constexpr std::size_t scratch_bytes_for(std::uint64_t count) {
  static_assert(
      std::is_class_v<Policy>,
      "A radix sort's template argument is a policy. The types of keys and values are deduced.");
  static_assert(is_key<Key>,
                "A radix sort's keys are integers of 8 to 64 bits, float or double, "
                "__half or __nv_bfloat16.");
  static_assert(!is_value<Value> || (std::is_trivially_copyable_v<Value> &&
                                     (sizeof(Value) == 4 || sizeof(Value) == 8)),
                "A radix sort's values are trivially copyable, and of 4 or 8 bytes.");
  return scratch_parts<Policy, Unsigned<sizeof(Key)>, ValueBits<Value>>(count).spare_values.end();
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy, class Key, class Value, class Count>
cudaError_t check_and_sort(Items<const Key, const Value> from, const Count& given,
                           Items<Key, Value> to, const SortBy& by, Scratch scratch) {
  constexpr int key_bits = 8 * sizeof(Key);
  constexpr std::uint64_t most_items = std::uint64_t{1} << 40U;  // So that no size overflows.
  const auto count = detail::count_from(given);
  const int end_bit = by.end_bit.value_or(key_bits);
  if (by.begin_bit < 0 || by.begin_bit > end_bit || end_bit > key_bits ||
      count.bound > most_items) {
    return cudaErrorInvalidValue;
  }
  if (count.bound == 0) return cudaSuccess;

  // Each item moves as one word, so it must be aligned to its size.
  using Bits = Unsigned<sizeof(Key)>;
  using Moved = ValueBits<Value>;
  const Items<const Bits, const Moved> input{reinterpret_cast<const Bits*>(from.keys),
                                             reinterpret_cast<const Moved*>(from.values)};
  const Items<Bits, Moved> output{reinterpret_cast<Bits*>(to.keys),
                                  reinterpret_cast<Moved*>(to.values)};
  const std::uint64_t value_count = is_value<Value> ? count.bound : 0;
  const cudaError_t status = scratch.prepare(
      {scratch_bytes_for<Policy, Key, Value>(count.bound), ScratchState::dirty},
      {detail::span_of(input.keys, count.bound), detail::span_of(input.values, value_count),
       count.span()},
      {detail::span_of(output.keys, count.bound), detail::span_of(output.values, value_count)});
  if (status != cudaSuccess) return status;

  Launcher launcher(scratch.stream());
  if (by.begin_bit == end_bit && !count.is_on_device) {
    launcher.copy(output.keys, input.keys, count.bound * sizeof(Key));
    if (is_value<Value>) launcher.copy(output.values, input.values, count.bound * sizeof(Value));
  } else {
    radix_sort::sort<Policy>(launcher, input, output, count,
                             order_of<Key>(by.order, by.begin_bit, end_bit), scratch.memory());
  }
  return launcher.status();
}

template <class Policy, class Key, class Count>
cudaError_t sort_keys(const Key* keys, const Count& count, Key* sorted_keys, const SortBy& by,
                      Scratch scratch) {
  return check_and_sort<Policy, Key, NoValue>({keys, nullptr}, count, {sorted_keys, nullptr}, by,
                                              scratch);
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::radix_sort
