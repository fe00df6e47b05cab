// The tree of best keys. Level 0 is the input. An entry of a higher level is the best key in a
// group of neighbouring entries of the level below.
//
// The k best keys lie in the k best groups, if ties go to the earlier group. So a search needs to
// open only about k groups on each level. The tree ignores the segments: a search also opens the
// two groups that hold its segment's ends. Dr. Top-k (Gaihre and others) calls a group's best key
// its delegate.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

#include "warpbook/detail/iterators.cuh"
#include "warpbook/detail/pack.cuh"
#include "warpbook/device/detail/top_k/segments.cuh"

namespace warpbook::detail::top_k {

// A group has at least 16 entries, so all levels together hold under a fifteenth of the input.
inline constexpr int least_group_shift = 4;
inline constexpr int most_levels = 10;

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

  // The same for any number of packs, and as fields.
  template <class Order, class Word, unsigned Size>
  __device__ __forceinline__ void load_fields(std::int64_t first, const Order& order,
                                              Word (&fields)[Size]) const {
    constexpr unsigned step = Size < pack_size<Key> ? Size : pack_size<Key>;
#pragma unroll
    for (unsigned done = 0; done < Size; done += step) {
      const auto pack = detail::same_bits<Pack<Key, step>>(load<step>(first + done));
#pragma unroll
      for (unsigned i = 0; i < step; ++i) fields[done + i] = order.field(pack.values[i]);
    }
  }

  // Reads only the keys whose bits are set in `wanted`, from any index on.
  template <class Order, class Word, unsigned Size>
  __device__ __forceinline__ void load_some_fields(std::int64_t first, unsigned wanted,
                                                   const Order& order, Word otherwise,
                                                   Word (&fields)[Size]) const {
#pragma unroll
    for (unsigned i = 0; i < Size; ++i) {
      fields[i] = (wanted >> i & 1U) != 0 ? (*this)[first + i] : 0;
    }
#pragma unroll
    for (unsigned i = 0; i < Size; ++i) {
      fields[i] = (wanted >> i & 1U) != 0 ? order.field(fields[i]) : otherwise;
    }
  }
};

template <class Iterator, class Key = BitsOf<Iterator>>
struct Tree {
  Iterator input;
  Key* levels[most_levels];
  int shifts[most_levels];  // An entry of level l stands for 2^shifts[l] keys of the input.
  int height;               // The number of the top level.
  int lead;  // Level 0 starts this many keys before the input, so that its groups are aligned.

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
