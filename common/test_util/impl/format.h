// The definitions for test_util/format.h.
#pragma once

#include <cmath>
#include <iomanip>
#include <limits>
#include <string>

#include "test_util/format.h"
#include "test_util/impl/linkage.h"
#include "test_util/text.h"

namespace test_util {

WARPBOOK_DETAIL_INLINE std::string guaranteed_digits(double actual, double expected,
                                                     double tolerance) {
  const auto rounded = [](double value, int digits) {
    return concat(std::setprecision(digits), value + 0.0);  // Adding zero turns -0 into 0.
  };
  if (std::isnan(expected)) return "nan";
  if (std::isinf(expected)) return rounded(actual, 1);
  for (int digits = std::numeric_limits<double>::digits10; digits > 0; --digits) {
    if (rounded(expected - tolerance, digits) == rounded(expected + tolerance, digits)) {
      return rounded(actual, digits);
    }
  }
  return concat(rounded(expected, 3), " +- ", rounded(tolerance, 2));
}

}  // namespace test_util
