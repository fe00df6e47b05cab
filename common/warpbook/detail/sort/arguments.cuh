// Checks a sort's types and arguments, and turns them into the plain bits that its stages move.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/count.cuh"
#include "warpbook/detail/core/iterators.cuh"
#include "warpbook/detail/core/key_order.cuh"
#include "warpbook/detail/core/scratch.h"
#include "warpbook/detail/core/spans.h"
#include "warpbook/detail/sort/items.cuh"
#include "warpbook/detail/sort/scratch.cuh"
#include "warpbook/detail/sort/staging.cuh"
#include "warpbook/sort_by.h"
#include "warpbook/sort_staging.cuh"

namespace warpbook::detail::sort {

template <class Value>
using ValueOrNone = std::conditional_t<std::is_void_v<Value>, NoValue, Value>;

template <class Policy, class Key, class Value>
constexpr void require_types() {
  static_assert(
      std::is_class_v<Policy>,
      "A radix sort's template argument is a policy. The types of keys and values are deduced.");
  static_assert(is_key<Key>,
                "A radix sort's keys are integers of 8 to 64 bits, float or double, "
                "__half or __nv_bfloat16.");
  static_assert(std::is_trivially_copyable_v<Value> && 16 % sizeof(Value) == 0,
                "A radix sort's values are trivially copyable, and of 1, 2, 4, 8 or 16 bytes.");
}

enum class Form : std::uint8_t { copying, in_place, argsort };

inline namespace WARPBOOK_DETAIL_BUILD {

// The arrays of a call, as its caller typed them. With values, SortedKeys may be nullptr_t.
template <Form Kind, class Keys, class Values, class SortedKeys, class SortedValues>
struct Call {
  static constexpr Form form = Kind;
  static constexpr bool drops_keys =
      is_value<ValueOf<Values>> && std::is_null_pointer_v<SortedKeys>;
  static_assert((drops_keys || std::is_pointer_v<SortedKeys>) && std::is_pointer_v<SortedValues>,
                "A sort writes to pointers, thrust::device_ptr or a device_vector's iterators.");
  using Key = ValueOf<Keys>;
  using Value = std::remove_pointer_t<SortedValues>;
  static_assert((drops_keys || std::is_same_v<SortedKeys, Key*>) &&
                    std::is_same_v<ValueOf<Values>, Value>,
                "A sort's outputs have the types of its inputs, and are not const.");
  static_assert(Kind != Form::argsort || (std::is_integral_v<Value> && sizeof(Value) >= 4),
                "An argsort's indices are integers of 32 or 64 bits.");
  using Bits = Unsigned<sizeof(Key)>;
  using Moved = ValueBits<Value>;

  Keys keys;
  Values values;
  SortedKeys sorted_keys;
  SortedValues sorted_values;
  SortBy by;

  [[nodiscard]] int end_bit() const { return by.end_bit.value_or(8 * sizeof(Key)); }
  [[nodiscard]] OrderOf<Key> order() const {
    return order_of<Key>(by.order, by.begin_bit, end_bit());
  }

  [[nodiscard]] bool is_in_range(std::uint64_t items, std::uint64_t longest_segment) const {
    if constexpr (Kind == Form::argsort) {
      constexpr std::uint64_t last_index = std::numeric_limits<Value>::max();
      if (longest_segment > 0 && longest_segment - 1 > last_index) return false;
    }
    return by.begin_bit >= 0 && by.begin_bit <= end_bit() &&
           end_bit() <= static_cast<int>(8 * sizeof(Key)) && items <= max_items;
  }

  // The two spans are whatever else the call reads.
  cudaError_t prepare(Scratch& scratch, const ScratchLayout& layout, std::uint64_t items,
                      const Span& count, const Span& offsets = {}) const {
    const auto span = [&](auto word, [[maybe_unused]] auto array, [[maybe_unused]] bool is_used) {
      if constexpr (std::is_pointer_v<decltype(array)>) {
        return detail::span_of(reinterpret_cast<const decltype(word)*>(array), is_used ? items : 0);
      } else {
        return Span{};
      }
    };
    const std::size_t bytes = layout.bytes() +
                              (std::is_pointer_v<Keys> ? 0 : sort_staging_bytes<Key>(items)) +
                              (std::is_pointer_v<Values> ? 0 : sort_staging_bytes<Value>(items)) +
                              (drops_keys ? sort_staging_bytes<Key>(items) : 0);
    return scratch.prepare(
        {bytes, ScratchState::dirty},
        {span(Bits{}, keys, Kind != Form::in_place),
         span(Moved{}, values, is_value<Value> && Kind == Form::copying), count, offsets},
        {span(Bits{}, sorted_keys, true), span(Moved{}, sorted_values, is_value<Value>)});
  }

  // Enqueues the copies of any iterators.
  [[nodiscard]] Arrays<Bits, Moved> arrays(const ScratchLayout& layout, void* scratch,
                                           std::uint64_t items, Staging& staging) const {
    Arrays<Bits, Moved> all{
        {staging.readable<Bits>(keys), staging.readable<Moved>(values)},
        {nullptr, reinterpret_cast<Moved*>(sorted_values)},
        {layout.spare_keys.in<Bits>(scratch), layout.spare_values.in<Moved>(scratch)},
        items};
    if constexpr (drops_keys) {
      all.output.keys = staging.array<Bits>();
    } else {
      all.output.keys = reinterpret_cast<Bits*>(sorted_keys);
    }
    return all;
  }

  // Calls use(word), with the type in which the passes move the values.
  template <class Use>
  static void with_carried_value(std::uint64_t longest_segment, Use use) {
    if constexpr (Kind == Form::argsort && sizeof(Value) == 8) {
      if (longest_segment <= std::uint64_t{1} << 32U) return use(std::uint32_t{});
    }
    use(Moved{});
  }
};

template <Form Kind, class Keys, class Values, class SortedKeys, class SortedValues>
auto make_call(Keys keys, Values values, SortedKeys sorted_keys, SortedValues sorted_values,
               const SortBy& by) {
  return Call<Kind, ReadOnly<decltype(sort::unwrapped(keys))>,
              ReadOnly<decltype(sort::unwrapped(values))>, decltype(sort::unwrapped(sorted_keys)),
              decltype(sort::unwrapped(sorted_values))>{
      sort::unwrapped(keys), sort::unwrapped(values), sort::unwrapped(sorted_keys),
      sort::unwrapped(sorted_values), by};
}

template <class Keys, class Values, class SortedKeys, class SortedValues>
auto copying(Keys keys, Values values, SortedKeys sorted_keys, SortedValues sorted_values,
             const SortBy& by) {
  return sort::make_call<Form::copying>(keys, values, sorted_keys, sorted_values, by);
}

template <class Keys, class SortedKeys>
auto copying(Keys keys, SortedKeys sorted_keys, const SortBy& by) {
  NoValue* const none = nullptr;
  return sort::copying(keys, none, sorted_keys, none, by);
}

template <class Keys, class Values = NoValue*>
auto in_place(const SortBy& by, Keys keys, Values values = nullptr) {
  return sort::make_call<Form::in_place>(keys, values, keys, values, by);
}

template <class Keys, class SortedKeys, class Indices>
auto argsort(Keys keys, SortedKeys sorted_keys, Indices order, const SortBy& by) {
  const ValueOf<Indices>* const none = nullptr;
  return sort::make_call<Form::argsort>(keys, none, sorted_keys, order, by);
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::sort
