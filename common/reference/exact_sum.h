// The sum of floats in whole numbers, with no rounding until the end.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <vector>

namespace reference {
namespace detail {

// Every float is a whole multiple of 2^-149. columns[k] counts multiples of 2^(k - 149).
inline constexpr int smallest_float_exponent = -149;
using Columns = std::vector<std::int64_t>;

// Leaves each column 0 or 1, and returns whether the number is negative.
inline bool carry(Columns& columns) {
  std::int64_t rest = 0;
  for (std::int64_t& column : columns) {
    rest += column;
    column = rest & 1;
    rest = (rest - column) / 2;
  }
  return rest < 0;
}

// Keeps 24 bits, and rounds up if the rest is over half of the last, or just half of an odd one.
inline float round_bits(const Columns& bits) {
  const auto length = bits.rend() - std::find(bits.rbegin(), bits.rend(), 1);
  const auto last = std::max<std::ptrdiff_t>(length - std::numeric_limits<float>::digits, 0);
  int kept = 0;
  for (auto bit = length - 1; bit >= last; --bit) kept = 2 * kept + static_cast<int>(bits[bit]);
  if (last > 0 && bits[last - 1] == 1) {
    const bool is_over_half = std::count(bits.begin(), bits.begin() + last, 1) > 1;
    if (is_over_half || kept % 2 == 1) ++kept;
  }
  return std::ldexp(static_cast<float>(kept), static_cast<int>(last) + smallest_float_exponent);
}

}  // namespace detail

// The nearest float to the true sum of fewer than 2^39 values. A sum of zero is +0.
inline float exact_sum(const std::vector<float>& values) {
  detail::Columns columns(256 + 64);
  float not_finite = 0;
  for (const float value : values) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, &value, sizeof(bits));
    const std::uint32_t exponent = bits >> 23U & 0xFFU;
    const std::int64_t significand = (bits & 0x7FFFFFU) + (exponent > 0 ? 0x800000 : 0);
    if (exponent == 0xFF) not_finite += value;
    columns[std::max(exponent, 1U) - 1] += std::signbit(value) ? -significand : significand;
  }
  if (!std::isfinite(not_finite)) return not_finite;

  detail::Columns negated = columns;
  for (std::int64_t& column : negated) column = -column;
  if (!detail::carry(columns)) return detail::round_bits(columns);
  detail::carry(negated);
  return -detail::round_bits(negated);
}

}  // namespace reference
