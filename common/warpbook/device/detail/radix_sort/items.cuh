// What a sort moves, and the three arrays that it moves them between.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace warpbook::detail::radix_sort {

struct NoValue {};

template <class Value>
inline constexpr bool is_value = !std::is_same_v<std::remove_const_t<Value>, NoValue>;

template <class Key, class Value>
inline constexpr std::size_t item_bytes = sizeof(Key) + (is_value<Value> ? sizeof(Value) : 0);

// Keys, and the values that travel with them.
template <class Key, class Value>
struct Items {
  Key* keys;
  Value* values;
};

// After a choice made at run time the compiler no longer knows, and uses slower, generic accesses.
template <class Key, class Value>
__device__ Items<Key, Value> in_global_memory(Items<Key, Value> items) {
  __builtin_assume(__isGlobal(items.keys));
  if constexpr (is_value<Value>) __builtin_assume(__isGlobal(items.values));
  return items;
}

enum class Array : unsigned char { input, output, spare };

template <class Key, class Value>
struct Arrays {
  Items<const Key, const Value> input;
  Items<Key, Value> output;
  Items<Key, Value> spare;

  [[nodiscard]] __device__ Items<Key, Value> destination(Array array) const {
    return in_global_memory(array == Array::output ? output : spare);
  }

  [[nodiscard]] __device__ Items<const Key, const Value> source(Array array) const {
    const Items<const Key, const Value> written{destination(array).keys, destination(array).values};
    return in_global_memory(array == Array::input ? input : written);
  }
};

}  // namespace warpbook::detail::radix_sort
