// Sums, minima and maxima of a pack of 8- or 16-bit integers, a 32-bit word at a time. One at a
// time, the instructions take longer than the memory.
#pragma once

#include <cuda_runtime.h>

#include <type_traits>

#include "warpbook/detail/core/pack.cuh"
#include "warpbook/operators.cuh"

namespace warpbook::detail {

template <class T>
inline constexpr bool is_integer = std::is_integral_v<T> && !std::is_same_v<T, bool>;

template <class T, class Result, class Op>
inline constexpr bool goes_by_words =
    is_integer<T> && sizeof(T) <= 2 && is_integer<Result> &&
    (std::is_same_v<Op, Sum> ||
     (std::is_same_v<T, Result> && (std::is_same_v<Op, Min> || std::is_same_v<Op, Max>)));

// A dot product with ones. A pack's sum fits in 32 bits.
template <class T>
__device__ __forceinline__ auto total_by_words(const Pack<T>& pack, Sum /*unused*/) {
  using Word = std::conditional_t<std::is_signed_v<T>, int, unsigned>;
  constexpr Word ones = 0x01010101;
  const auto words = detail::same_bits<Pack<Word>>(pack);
  Word total = 0;
#pragma unroll
  for (const Word word : words.values) {
    total = sizeof(T) == 1 ? __dp4a(word, ones, total) : __dp2a_lo(word, ones, total);
  }
  return total;
}

// Compares both halves of two words at once, which is one instruction from sm_90 on. The high byte
// of a half decides, so bytes take turns there.
template <class T, class Op>
__device__ __forceinline__ T total_by_words(const Pack<T>& pack, Op op) {
  const auto best_halves = [](unsigned a, unsigned b) {
    if constexpr (std::is_same_v<Op, Min>) {
      return std::is_signed_v<T> ? __vmins2(a, b) : __vminu2(a, b);
    } else {
      return std::is_signed_v<T> ? __vmaxs2(a, b) : __vmaxu2(a, b);
    }
  };
  const auto words = detail::same_bits<Pack<unsigned>>(pack);
  unsigned best = words.values[0];
#pragma unroll
  for (unsigned i = 0; i < words.size; ++i) {
    if (i > 0) best = best_halves(best, words.values[i]);
    if (sizeof(T) == 1) best = best_halves(best, words.values[i] << 8U);
  }
  constexpr unsigned shift = 16 - 8 * sizeof(T);
  return op(static_cast<T>(best >> shift), static_cast<T>(best >> (16 + shift)));
}

}  // namespace warpbook::detail
