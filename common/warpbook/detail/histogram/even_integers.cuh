// Finds an integer's slot among even bins, exactly and without dividing.
//
// For a value that is d past the first integer in range, the bin is floor((d * a + b) / c). The
// host works out a / c and b / c to 64 fraction bits, rounded up. That is exact if d * c is under
// 2^64. Otherwise it may be one too high, which the sign of the remainder shows.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <type_traits>

#include "warpbook/bins.h"
#include "warpbook/detail/histogram/slots.cuh"

namespace warpbook::detail::histogram {

// The bounds, as whole multiples of 2^-fraction_bits.
struct ScaledBounds {
  static constexpr int max_bits = 125;
  __int128_t low;
  __int128_t high;
  int fraction_bits;

  static std::optional<ScaledBounds> of(const EvenBins& even) {
    for (int fraction_bits = 0; fraction_bits < max_bits; ++fraction_bits) {
      const long double low = std::ldexp(even.low(), fraction_bits);
      const long double high = std::ldexp(even.high(), fraction_bits);
      if (!(low < high) || std::max(-low, high) >= std::ldexp(1.0L, max_bits)) break;
      if (low == std::floor(low) && high == std::floor(high)) {
        return ScaledBounds{static_cast<__int128_t>(low), static_cast<__int128_t>(high),
                            fraction_bits};
      }
    }
    return {};
  }
};

// ceil(number * bins * 2^64 / divisor), modulo 2^128, by long division.
inline __uint128_t fixed_point(__uint128_t number, unsigned bins, __uint128_t divisor) {
  const __uint128_t factor = __uint128_t{bins} << 64U;
  const __uint128_t part = number % divisor;
  __uint128_t quotient = 0;
  __uint128_t remainder = 0;
  for (int bit = 64 + 24; bit >= 0; --bit) {
    quotient *= 2;
    remainder = 2 * remainder + ((factor >> bit & 1U) != 0 ? part : 0);
    for (; remainder >= divisor; remainder -= divisor) ++quotient;
  }
  return number / divisor * factor + quotient + (remainder != 0 ? 1 : 0);
}

// Exact if d * c is under 2^64.
template <class Value>
struct RoundedIntegers {
  using Word = std::conditional_t<sizeof(Value) == 8, std::uint64_t, std::uint32_t>;

  Value first;  // The least and the greatest in range. With none, `first` is the greater.
  Value last;
  unsigned under;  // The slots of the values on either side of those.
  unsigned over;
  __uint128_t slope;
  __uint128_t intercept;

  __device__ void prepare() const {}

  __device__ __forceinline__ unsigned operator()(Value value) const {
    return slot(value, bin_at(distance(value)));
  }

  [[nodiscard]] __device__ __forceinline__ Word distance(Value value) const {
    return static_cast<Word>(value) - static_cast<Word>(first);
  }

  [[nodiscard]] __device__ __forceinline__ unsigned bin_at(Word d) const {
    return static_cast<unsigned>((d * slope + intercept) >> 64U);
  }

  [[nodiscard]] __device__ __forceinline__ unsigned slot(Value value, unsigned bin) const {
    const unsigned unless_under = value > last ? over : bin;
    return value < first ? under : unless_under;
  }
};

template <class Value>
struct EvenIntegers {
  RoundedIntegers<Value> rounded;
  bool is_exact;  // Whether `rounded` is enough.
  __uint128_t a;
  __uint128_t b;
  __uint128_t c;

  // None if the bounds have too many bits between them.
  static std::optional<EvenIntegers> of(const EvenBins& even) {
    using Limits = std::numeric_limits<Value>;
    const std::optional<ScaledBounds> bounds = ScaledBounds::of(even);
    if (!bounds) return {};
    const auto bins = static_cast<unsigned>(even.count());
    const auto [low, high, fraction_bits] = *bounds;
    const __int128_t one = __int128_t{1} << fraction_bits;
    const __int128_t first = std::max<__int128_t>((low + one - 1) >> fraction_bits, Limits::min());
    const auto greatest_to = [shift = fraction_bits](__int128_t bound) {
      return std::min<__int128_t>(bound >> shift, Limits::max());
    };
    const __int128_t last = greatest_to(even.last_edge() == LastEdge::included ? high : high - 1);

    EvenIntegers found{};
    RoundedIntegers<Value>& rounded = found.rounded;
    rounded.under = bins + slot_below;
    rounded.over = bins + slot_above;
    if (first > Limits::max() || last < Limits::min()) {
      rounded.first = 1;
      rounded.under = rounded.over = first > Limits::max() ? rounded.under : rounded.over;
      return found;
    }
    rounded.first = static_cast<Value>(first);
    rounded.last = static_cast<Value>(last);
    if (first > last) return found;

    const __uint128_t past_low = first * one - low;
    found.a = static_cast<__uint128_t>(one) * bins;
    found.b = past_low * bins;
    found.c = high - low;
    rounded.slope = fixed_point(one, bins, found.c);
    rounded.intercept = fixed_point(past_low, bins, found.c);
    // On the last edge the quotient is whole, and so is not rounded up to the next.
    const __int128_t under_high = std::max<__int128_t>(greatest_to(high - 1) - first + 1, 1);
    found.is_exact = found.c <= (__uint128_t{1} << 64U) / under_high;
    return found;
  }

  __device__ void prepare() const {}

  __device__ __forceinline__ unsigned operator()(Value value) const {
    const auto d = rounded.distance(value);
    const unsigned bin = rounded.bin_at(d);
    return rounded.slot(value, bin - static_cast<unsigned>((d * a + b - bin * c) >> 127U));
  }
};

}  // namespace warpbook::detail::histogram
