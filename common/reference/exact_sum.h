// The sum of floats or doubles in whole numbers, with no rounding until the end.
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

// Every Float is a whole multiple of its least subnormal. columns[k] counts multiples of 2^k of it.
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

// Keeps a Float's bits, and rounds up if the rest is over half of the last, or half of an odd one.
template <class Float>
Float round_bits(const Columns& bits) {
  using Limits = std::numeric_limits<Float>;
  const auto length = bits.rend() - std::find(bits.rbegin(), bits.rend(), 1);
  const auto last = std::max<std::ptrdiff_t>(length - Limits::digits, 0);
  std::int64_t kept = 0;
  for (auto bit = length - 1; bit >= last; --bit) kept = 2 * kept + bits[bit];
  if (last > 0 && bits[last - 1] == 1) {
    const bool is_over_half = std::count(bits.begin(), bits.begin() + last, 1) > 1;
    if (is_over_half || kept % 2 == 1) ++kept;
  }
  return std::ldexp(static_cast<Float>(kept),
                    static_cast<int>(last) + Limits::min_exponent - Limits::digits);
}

}  // namespace detail

// The nearest value to the true sum of fewer than 2^39 floats or 2^31 doubles. A sum of zero is +0.
template <class Float>
Float exact_sum(const std::vector<Float>& values) {
  constexpr int fraction_bits = std::numeric_limits<Float>::digits - 1;
  constexpr std::uint64_t leading_one = std::uint64_t{1} << fraction_bits;
  constexpr std::uint64_t exponents = 2 * std::numeric_limits<Float>::max_exponent;
  detail::Columns columns(exponents + 128);
  Float not_finite = 0;
  for (const Float value : values) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof(value));
    const std::uint64_t exponent = bits / leading_one % exponents;
    const std::uint64_t significand = bits % leading_one + (exponent > 0 ? leading_one : 0);
    if (exponent == exponents - 1) not_finite += value;
    const std::int64_t sign = std::signbit(value) ? -1 : 1;
    const std::size_t column = std::max<std::size_t>(exponent, 1) - 1;
    columns[column] += sign * static_cast<std::uint32_t>(significand);
    columns[column + 32] += sign * static_cast<std::uint32_t>(significand >> 32U);
  }
  if (!std::isfinite(not_finite)) return not_finite;

  detail::Columns negated = columns;
  for (std::int64_t& column : negated) column = -column;
  if (!detail::carry(columns)) return detail::round_bits<Float>(columns);
  detail::carry(negated);
  return -detail::round_bits<Float>(negated);
}

}  // namespace reference
