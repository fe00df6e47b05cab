// What a sort moves, and the three arrays that it moves them between.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "warpbook/detail/count.cuh"
#include "warpbook/detail/pack.cuh"

namespace warpbook::detail::sorting {

inline constexpr std::uint64_t most_items = std::uint64_t{1} << 40U;  // So that no size overflows.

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

// Either kind of count, so that both share their kernels.
class ItemCount {
 public:
  ItemCount(CountOnHost count)
      : count_{count.bound, DeviceCount(static_cast<const int*>(nullptr), count.bound)} {}
  ItemCount(const CountOnDevice& count) : count_(count), is_on_device_(true) {}

  [[nodiscard]] __device__ std::uint64_t read() const {
    return is_on_device_ ? count_.read() : count_.bound;
  }

 private:
  CountOnDevice count_;
  bool is_on_device_ = false;
};

}  // namespace warpbook::detail::sorting
