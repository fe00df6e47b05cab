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

#include "warpbook/detail/radix_select/key_array.cuh"
#include "warpbook/detail/radix_select/segments.cuh"

namespace warpbook::detail::top_k {

using namespace radix_select;

// A subrange has at least 16 entries, so all levels together hold under a fifteenth of the input.
inline constexpr int min_subrange_shift = 4;
inline constexpr int max_levels = 10;

template <class Iterator, class Key = BitsOf<Iterator>>
struct Tree {
  Iterator input;
  Key* levels[max_levels];
  int shifts[max_levels];  // An entry of level l stands for 2^shifts[l] keys of the input.
  int height;              // The number of the top level.
  int lead;  // Level 0 starts this many keys before the input, so that its subranges are aligned.

  [[nodiscard]] __device__ KeyArray<Iterator> level(int number) const {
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
