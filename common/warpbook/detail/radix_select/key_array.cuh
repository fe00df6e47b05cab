// Reads keys as their bits, from memory or from an iterator.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

#include "warpbook/detail/core/iterators.cuh"
#include "warpbook/detail/core/pack.cuh"
#include "warpbook/detail/core/scratch.h"
#include "warpbook/detail/radix_select/segments.cuh"

namespace warpbook::detail::radix_select {

template <class Iterator>
using BitsOf = Unsigned<sizeof(ValueOf<Iterator>)>;

// The input, or keys that an earlier kernel left in scratch.
template <class Iterator, class Key = BitsOf<Iterator>>
struct KeyArray {
  const Key* stored;  // Null for an input that is an iterator.
  Iterator input;

  [[nodiscard]] __device__ __forceinline__ Key operator[](std::int64_t index) const {
    if constexpr (!std::is_pointer_v<Iterator>) {
      if (stored == nullptr) return detail::same_bits<Key>(detail::value_at(input, index));
    }
    __builtin_assume(__isGlobal(stored));
    return stored[index];
  }

  [[nodiscard]] __device__ __forceinline__ KeyArray from(std::int64_t first) const {
    if constexpr (!std::is_pointer_v<Iterator>) {
      if (stored == nullptr) return {nullptr, detail::advanced(input, first)};
    }
    return {stored + first, input};
  }

  // Size keys from a multiple of Size on, for same_bits<Pack<Key, Size>> to unwrap.
  // Keys that are read once leave L2 first, so that what is made of them stays there.
  template <unsigned Size, bool IsReadOnce = false, class Loaded = PackBits<Size * sizeof(Key)>>
  [[nodiscard]] __device__ __forceinline__ Loaded load(std::int64_t first) const {
    if constexpr (!std::is_pointer_v<Iterator>) {
      if (stored == nullptr) {
        Pack<Key, Size> pack;
#pragma unroll
        for (unsigned i = 0; i < Size; ++i) pack.values[i] = (*this)[first + i];
        return detail::same_bits<Loaded>(pack);
      }
    }
    __builtin_assume(__isGlobal(stored));
    const auto* const pack = reinterpret_cast<const Loaded*>(stored + first);
    return IsReadOnce ? __ldcs(pack) : *pack;
  }

  // The same for any number of packs, and as ordered bits.
  template <class Order, class Word, unsigned Size>
  __device__ __forceinline__ void load_ordered(std::int64_t first, const Order& order,
                                               Word (&ordered)[Size]) const {
    constexpr unsigned step = Size < pack_size<Key> ? Size : pack_size<Key>;
#pragma unroll
    for (unsigned done = 0; done < Size; done += step) {
      const auto pack = detail::same_bits<Pack<Key, step>>(load<step>(first + done));
#pragma unroll
      for (unsigned i = 0; i < step; ++i) ordered[done + i] = order.ordered_bits(pack.values[i]);
    }
  }

  // Reads only the keys whose bits are set in `wanted`, from any index on.
  template <class Order, class Word, unsigned Size>
  __device__ __forceinline__ void load_some_ordered(std::int64_t first, unsigned wanted,
                                                    const Order& order, Word otherwise,
                                                    Word (&ordered)[Size]) const {
#pragma unroll
    for (unsigned i = 0; i < Size; ++i) {
      ordered[i] = (wanted >> i & 1U) != 0 ? (*this)[first + i] : 0;
    }
#pragma unroll
    for (unsigned i = 0; i < Size; ++i) {
      ordered[i] = (wanted >> i & 1U) != 0 ? order.ordered_bits(ordered[i]) : otherwise;
    }
  }
};

template <class Iterator>
struct Input {
  KeyArray<Iterator> keys;
  int lead;  // The array starts this many keys before the user's, so that it is aligned.

  [[nodiscard]] __device__ Range range_of(const Range& items) const {
    return {items.begin + lead, items.end + lead};
  }
};

// A pointer becomes one to its keys' bits, so that signed and unsigned keys share their kernels.
template <class Iterator>
auto input_from(Iterator keys) {
  if constexpr (std::is_pointer_v<Iterator>) {
    const auto* const bits = reinterpret_cast<const BitsOf<Iterator>*>(keys);
    const int lead = reinterpret_cast<std::uintptr_t>(bits) % line_bytes / sizeof(*bits);
    return Input<const BitsOf<Iterator>*>{{bits - lead, bits}, lead};  // The lead is never read.
  } else {
    return Input<Iterator>{{nullptr, keys}, 0};
  }
}

}  // namespace warpbook::detail::radix_select
