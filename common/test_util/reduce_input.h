// Refusing a user's array whose reduction or scan has no right answer to check against.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <type_traits>
#include <vector>

#include "reference/reduce.h"
#include "test_util/errors.h"
#include "test_util/text.h"

namespace test_util {

template <class T>
void refuse_nan(const std::string& path, const std::vector<T>& values) {
  const auto nan = std::find_if(values.begin(), values.end(), [](T x) { return std::isnan(x); });
  if (nan == values.end()) return;
  throw UsageError(concat(path, " holds a NaN at index ", nan - values.begin(),
                          ", and a NaN result cannot be checked; save a[~numpy.isnan(a)] instead"));
}

// For values without a NaN, which are to be summed in Float.
template <class Float = double, class T>
void refuse_undefined_sum(const std::string& path, const std::vector<T>& values) {
  if constexpr (std::is_floating_point_v<T>) {
    if (std::isinf(reference::min(values)) && std::isinf(reference::max(values)) &&
        reference::min(values) != reference::max(values)) {
      throw UsageError(path + " holds both inf and -inf, whose sum is NaN; " +
                       "save a[numpy.isfinite(a)] instead");
    }
    if (reference::sum_of_magnitudes(values) > std::numeric_limits<Float>::max()) {
      throw UsageError(path + " holds values so large that their sum overflows in some orders; " +
                       "scale them down");
    }
  }
}

}  // namespace test_util
