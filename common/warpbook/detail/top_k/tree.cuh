// The tree of best keys. Level 0 is the input. An entry of a higher level is the best key in a
// subrange of neighbouring entries of the level below.
//
// The k best keys lie in the k best subranges, if ties go to the earlier subrange. So a search
// needs to open only about k subranges on each level. The tree ignores the segments: a search also
// opens the two subranges that hold its segment's ends. Dr. Top-k (Gaihre and others) calls a
// subrange's best key its delegate.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

#include "warpbook/detail/core/iterators.cuh"
#include "warpbook/detail/core/pack.cuh"
#include "warpbook/detail/top_k/segments.cuh"

namespace warpbook::detail::top_k {

// A subrange has at least 16 entries, so all levels together hold under a fifteenth of the input.
inline constexpr int min_subrange_shift = 4;
inline constexpr int max_levels = 10;

template <class Iterator>
using BitsOf = Unsigned<sizeof(ValueOf<Iterator>)>;

// Reads the keys of one level, as their bits.
template <class Iterator, class Key = BitsOf<Iterator>>
struct Level {
  const Key* stored;  // Null for an input that is an iterator.
  Iterator input;

  [[nodiscard]] __device__ __forceinline__ Key operator[](std::int64_t index) const {
    if constexpr (!std::is_pointer_v<Iterator>) {
      if (stored == nullptr) return detail::same_bits<Key>(detail::value_at(input, index));
    }
    __builtin_assume(__isGlobal(stored));
    return stored[index];
  }

  // Size keys from a multiple of Size on, for same_bits<Pack<Key, Size>> to unwrap.
  // Keys that are read once leave L2 first, so that the tree stays there.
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

template <class Iterator, class Key = BitsOf<Iterator>>
struct Tree {
  Iterator input;
  Key* levels[max_levels];
  int shifts[max_levels];  // An entry of level l stands for 2^shifts[l] keys of the input.
  int height;              // The number of the top level.
  int lead;  // Level 0 starts this many keys before the input, so that its subranges are aligned.

  [[nodiscard]] __device__ Level<Iterator> level(int number) const {
    return {levels[number], input};
  }

  [[nodiscard]] __device__ Key key(std::int64_t item) const { return level(0)[lead + item]; }

  // The entries of a level that stand for these items alone.
  [[nodiscard]] __host__ __device__ Range within(const Range& items, int number) const {
    const std::int64_t begin = ((items.begin + lead - 1) >> shifts[number]) + 1;
    const std::int64_t end = (items.end + lead) >> shifts[number];
    return {begin, end > begin ? end : begin};
  }
};

}  // namespace warpbook::detail::top_k
