// Reductions, extremes and their indices, and how far a floating-point sum may be from the true
// one.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <vector>

#include "reference/float16.h"

namespace reference {
namespace detail {

template <class T>
auto first_nan(const std::vector<T>& values) {
  return std::find_if(values.begin(), values.end(),
                      [](T value) { return std::isnan(widened(value)); });
}

}  // namespace detail

// Each value is converted to Total and then combined, from left to right. `count` is at least 1.
template <class Total, class Iterator, class Op>
Total reduce(Iterator values, std::size_t count, Op op) {
  // NOLINTNEXTLINE(bugprone-signed-char-misuse): an int8 is a number.
  auto total = static_cast<Total>(values[0]);
  for (std::size_t i = 1; i < count; ++i) total = op(total, static_cast<Total>(values[i]));
  return total;
}

// Integers are summed modulo 2^64, as NumPy sums them. Floats are summed in long double, with
// Neumaier's compensation, which leaves an error far below that of any sum in double.
template <class T>
class RunningSum {
 public:
  void add(T given) {
    const Widened<T> value = widened(given);
    const Total next = total_ + static_cast<Total>(value);
    if constexpr (is_float<T>) {
      lost_ +=
          std::abs(total_) >= std::abs(value) ? (total_ - next) + value : (value - next) + total_;
    }
    total_ = next;
  }

  [[nodiscard]] auto value() const {
    if constexpr (std::is_integral_v<T>) {
      return static_cast<std::conditional_t<std::is_signed_v<T>, std::int64_t, Total>>(total_);
    } else {
      return static_cast<double>(std::isfinite(total_) ? total_ + lost_ : total_);
    }
  }

 private:
  using Total = std::conditional_t<std::is_integral_v<T>, std::uint64_t, long double>;
  Total total_ = 0;
  Total lost_ = 0;
};

template <class T>
auto sum(const std::vector<T>& values) {
  RunningSum<T> total;
  for (const T value : values) total.add(value);
  return total.value();
}

// Leaves infinities out: they decide the sum exactly.
template <class T>
double sum_of_magnitudes(const std::vector<T>& values) {
  double total = 0;
  for (const T value : values) {
    total += std::isfinite(widened(value)) ? std::abs(widened(value)) : 0;
  }
  return total;
}

// If no value goes through more than `depth` additions in Float, the sum is within
// depth * u * sum|x| of the truth to first order, where u is half of epsilon. A whole epsilon
// covers the higher orders, and the reference's own rounding to double.
template <class Float, class T>
double sum_error_bound(const std::vector<T>& values, std::uint64_t depth) {
  return static_cast<double>(depth) * Limits<Float>::epsilon() * sum_of_magnitudes(values);
}

// The same, whatever the order of the additions.
template <class Float, class T>
double sum_error_bound(const std::vector<T>& values) {
  return sum_error_bound<Float>(values, values.size());
}

// Of no values: the type's greatest, which for floats is infinity.
template <class T>
T min(const std::vector<T>& values) {
  using Range = std::numeric_limits<Widened<T>>;
  if (values.empty()) return Range::has_infinity ? Range::infinity() : Range::max();
  return *std::min_element(values.begin(), values.end());
}

template <class T>
T max(const std::vector<T>& values) {
  using Range = std::numeric_limits<Widened<T>>;
  if (values.empty()) return Range::has_infinity ? 0 - Range::infinity() : Range::lowest();
  return *std::max_element(values.begin(), values.end());
}

// As in NumPy: the first NaN, or else the first of the least. There must be a value.
template <class T>
std::int64_t argmin(const std::vector<T>& values) {
  const auto nan = detail::first_nan(values);
  return (nan != values.end() ? nan : std::min_element(values.begin(), values.end())) -
         values.begin();
}

template <class T>
std::int64_t argmax(const std::vector<T>& values) {
  const auto nan = detail::first_nan(values);
  return (nan != values.end() ? nan : std::max_element(values.begin(), values.end())) -
         values.begin();
}

}  // namespace reference
