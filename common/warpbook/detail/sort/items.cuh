// What a sort moves, and the three arrays that it moves them between.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "warpbook/detail/core/pack.cuh"

namespace warpbook::detail::sort {

struct NoValue {};

template <class Value>
inline constexpr bool is_value = !std::is_same_v<std::remove_const_t<Value>, NoValue>;

template <class Value>
inline constexpr int bytes_of = is_value<Value> ? sizeof(Value) : 0;

// A value moves as one word, so it must be aligned to its size.
template <class Value>
using ValueBits =
    std::conditional_t<is_value<Value>,
                       std::conditional_t<sizeof(Value) == 16, uint4, Unsigned<sizeof(Value)>>,
                       NoValue>;

// Keys, and the values that travel with them.
template <class Key, class Value>
struct Items {
  Key* keys;
  Value* values;
};

// The items from `index` on. After a choice made at run time the compiler no longer knows where
// they are, and uses slower, generic accesses.
template <class Key, class Value>
__device__ __forceinline__ Items<Key, Value> in_global_memory(Items<Key, Value> items,
                                                              std::uint64_t index) {
  items = {items.keys + index, items.values + index};
  __builtin_assume(__isGlobal(items.keys));
  if constexpr (is_value<Value>) __builtin_assume(__isGlobal(items.values));
  return items;
}

// Starts `count` items on their way to L2, so that a later load does not wait for DRAM.
template <int Threads, class T>
__device__ __forceinline__ void prefetch_items(const T* array, std::uint64_t start, int count) {
  if (!is_value<T> || array == nullptr) return;
  constexpr int step = 64;
  const char* const bytes = reinterpret_cast<const char*>(array + start);
#pragma unroll 1
  for (int i = threadIdx.x % Threads * step; i < count * bytes_of<T>; i += Threads * step) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(__cvta_generic_to_global(bytes + i)));
  }
}

// An argsort has no array of input values: each is its key's index in its segment.
template <class Value>
inline constexpr bool can_be_index = bytes_of<Value> == 4 || bytes_of<Value> == 8;

template <class Key, class Value>
struct Arrays {
  Items<const Key, const Value> input;
  Items<Key, Value> output;
  Items<Key, Value> spare;
  std::uint64_t bound;

  [[nodiscard]] __host__ __device__ bool is_in_place() const { return input.keys == output.keys; }

  // For a stage that takes up what an earlier one left in the output.
  [[nodiscard]] Arrays in_place() const {
    return {{output.keys, output.values}, output, spare, bound};
  }
};

}  // namespace warpbook::detail::sort
