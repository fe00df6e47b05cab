// Checks a sort's types and arguments, and turns them into the plain bits that its stages move.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/count.cuh"
#include "warpbook/detail/core/key_order.cuh"
#include "warpbook/detail/core/scratch.h"
#include "warpbook/detail/core/spans.h"
#include "warpbook/detail/sort/items.cuh"
#include "warpbook/detail/sort/scratch.cuh"
#include "warpbook/sort_by.h"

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

// The arrays of a call, as its caller typed them.
template <Form Kind, class Key, class Value>
struct Call {
  static_assert(Kind != Form::argsort || (std::is_integral_v<Value> && sizeof(Value) >= 4),
                "An argsort's indices are integers of 32 or 64 bits.");
  using Bits = Unsigned<sizeof(Key)>;
  using Moved = ValueBits<Value>;

  const Key* keys;
  const Value* values;
  Key* sorted_keys;
  Value* sorted_values;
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
    const auto span = [&](auto word, const void* array, bool is_used) {
      return detail::span_of(static_cast<const decltype(word)*>(array), is_used ? items : 0);
    };
    return scratch.prepare(
        {layout.bytes(), ScratchState::dirty},
        {span(Bits{}, keys, Kind != Form::in_place),
         span(Moved{}, values, is_value<Value> && Kind == Form::copying), count, offsets},
        {span(Bits{}, sorted_keys, true), span(Moved{}, sorted_values, is_value<Value>)});
  }

  [[nodiscard]] Arrays<Bits, Moved> arrays(const ScratchLayout& layout, void* scratch,
                                           std::uint64_t items) const {
    return {{reinterpret_cast<const Bits*>(keys), reinterpret_cast<const Moved*>(values)},
            {reinterpret_cast<Bits*>(sorted_keys), reinterpret_cast<Moved*>(sorted_values)},
            {layout.spare_keys.in<Bits>(scratch), layout.spare_values.in<Moved>(scratch)},
            items};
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

template <class Key, class Value>
auto copying(const Key* keys, const Value* values, Key* sorted_keys, Value* sorted_values,
             const SortBy& by) {
  return Call<Form::copying, Key, Value>{keys, values, sorted_keys, sorted_values, by};
}

template <class Key>
auto copying(const Key* keys, Key* sorted_keys, const SortBy& by) {
  return Call<Form::copying, Key, NoValue>{keys, nullptr, sorted_keys, nullptr, by};
}

template <class Key, class Value = NoValue>
auto in_place(const SortBy& by, Key* keys, Value* values = nullptr) {
  return Call<Form::in_place, Key, Value>{keys, values, keys, values, by};
}

template <class Key, class Index>
auto argsort(const Key* keys, Key* sorted_keys, Index* order, const SortBy& by) {
  return Call<Form::argsort, Key, Index>{keys, nullptr, sorted_keys, order, by};
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::sort
