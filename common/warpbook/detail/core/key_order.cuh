// How keys compare. A primitive moves a key's bits untouched, and looks at them through KeyOrder,
// which maps them to an unsigned number that is to ascend.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "warpbook/detail/core/float16.h"
#include "warpbook/detail/core/float_order.cuh"
#include "warpbook/detail/core/pack.cuh"
#include "warpbook/sort_order.h"

namespace warpbook::detail {

inline constexpr int digit_bits = 8;
inline constexpr int radix = 1 << digit_bits;

// Sign, direction and bit range are run-time values, so that they share their kernels. Float is
// void for integers.
template <class KeyBits, class Float>
struct KeyOrder {
  static constexpr bool is_integer = std::is_void_v<Float>;
  using Key = KeyBits;
  using Word = std::conditional_t<sizeof(Key) == 8, std::uint64_t, std::uint32_t>;
  static constexpr int max_digits = sizeof(Key);  // The most digit indices that a key has.
  static constexpr Word sign_bit = Word{1} << (8 * sizeof(Key) - 1);

  // Takes one digit from a key's bits, in two instructions for an integer.
  struct Digit {
    int shift;
    unsigned mask;
    unsigned flip;
    Word zero = 0;  // As a constant, it would let the compiler keep each key's unsigned form.

    __device__ unsigned operator()(Word key) const {
      return (static_cast<unsigned>(to_unsigned(key, zero) >> shift) & mask) ^ flip;
    }
  };

  int begin_bit;
  int digits;
  Word mask;  // The bit range.
  Word flip;  // The sign bit of a signed integer; every other bit too for a descending sort.

  // A range of no bits still has one digit, in which all keys tie.
  static KeyOrder of(bool is_signed_integer, SortOrder order, int begin_bit, int end_bit) {
    const int bits = end_bit - begin_bit;
    if (bits == 0) return {0, 1, 0, 0};
    const Word mask = ~Word{0} >> (8 * sizeof(Word) - bits) << begin_bit;
    Word flip = is_signed_integer ? sign_bit : 0;
    if (order == SortOrder::descending) flip = ~flip;
    return {begin_bit, (bits + digit_bits - 1) / digit_bits, mask, flip & mask};
  }

  // The unsigned number by which the key is sorted. Its lowest digit starts at begin_bit.
  [[nodiscard]] __device__ Word ordered_bits(Word key) const {
    return (to_unsigned(key) & mask) ^ flip;
  }

  [[nodiscard]] __device__ Digit digit(int digit_index) const {
    const int shift = begin_bit + digit_index * digit_bits;
    return {shift, static_cast<unsigned>(mask >> shift) % radix,
            static_cast<unsigned>(flip >> shift) % radix};
  }

  // A key that nothing sorts after, to pad a tile with.
  [[nodiscard]] __device__ Word last_key() const { return last_key_in(digits - 1); }

  // The same by one digit. No float has ordered bits of all zeros, so no one key serves a
  // descending sort: -inf is the least by bits that include the sign, and +0 by any others.
  [[nodiscard]] __device__ Word last_key_in(int digit_index) const {
    if constexpr (is_integer) {
      return ~flip;
    } else {
      if (flip == 0) return sign_bit - 1;  // A NaN.
      return digit_index == digits - 1 && mask >= sign_bit ? sign_bit | infinity_bits<Float> : 0;
    }
  }

  __device__ static Word to_unsigned(Word key, Word zero = 0) {
    if constexpr (is_integer) {
      return key;
    } else {
      return detail::ordered_float_bits<Float>(key, zero);
    }
  }
};

template <class Key>
inline constexpr bool is_key =
    (std::is_integral_v<Key> || is_float<Key>) && sizeof(Key) <= 8 && !std::is_same_v<Key, bool>;

template <class Key>
using FloatOrVoid = std::conditional_t<is_float<Key>, Key, void>;

template <class Key>
using OrderOf = KeyOrder<Unsigned<sizeof(Key)>, FloatOrVoid<Key>>;

template <class Key>
OrderOf<Key> order_of(SortOrder order, int begin_bit, int end_bit) {
  return OrderOf<Key>::of(std::is_integral_v<Key> && std::is_signed_v<Key>, order, begin_bit,
                          end_bit);
}

}  // namespace warpbook::detail
