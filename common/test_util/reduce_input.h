// Refusing a user's array whose reduction or scan has no right answer to check against.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "reference/reduce.h"
#include "test_util/errors.h"
#include "test_util/text.h"

namespace test_util {

template <class T>
void refuse_nan(const std::string& path, const std::vector<T>& values) {
  const auto nan = reference::detail::first_nan(values);
  if (nan == values.end()) return;
  throw UsageError(concat(path, " holds a NaN at index ", nan - values.begin(),
                          ", and a NaN result cannot be checked; save a[~numpy.isnan(a)] instead"));
}

// For values that are to be summed in Float.
template <class Float = double, class T>
void refuse_overflow(const std::string& path, const std::vector<T>& values) {
  if constexpr (reference::is_float<T>) {
    if (reference::sum_of_magnitudes(values) <= reference::Limits<Float>::max()) return;
    throw UsageError(path + " holds values so large that their sum overflows in some orders; " +
                     "scale them down");
  }
}

// The same, where each segment is summed by itself.
template <class Float = double, class T>
void refuse_overflow(const std::string& path, const std::vector<T>& values,
                     const std::vector<std::int64_t>& offsets) {
  if constexpr (reference::is_float<T>) {
    for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
      const std::vector<T> segment(values.begin() + offsets[s], values.begin() + offsets[s + 1]);
      test_util::refuse_overflow<Float>(path, segment);
    }
  }
}

// For values without a NaN, which are to be summed in Float.
template <class Float = double, class T>
void refuse_undefined_sum(const std::string& path, const std::vector<T>& values) {
  if constexpr (reference::is_float<T>) {
    if (values.empty()) return;
    const double least = reference::min(values);
    const double greatest = reference::max(values);
    if (std::isinf(least) && std::isinf(greatest) && least != greatest) {
      throw UsageError(path + " holds both inf and -inf, whose sum is NaN; " +
                       "save a[numpy.isfinite(a)] instead");
    }
    test_util::refuse_overflow<Float>(path, values);
  }
}

// For running sums in at least a float. A NaN spoils only the rest of its own segment.
template <class T>
void refuse_undefined_scan(const std::string& path, const std::vector<T>& values,
                           const std::vector<std::int64_t>& offsets, bool allows_nans) {
  using Sum = reference::Widened<T>;
  if (allows_nans) return test_util::refuse_overflow<Sum>(path, values, offsets);
  test_util::refuse_nan(path, values);
  test_util::refuse_undefined_sum<Sum>(path, values);
}

}  // namespace test_util
