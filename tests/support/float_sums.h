// Checking sums of floats over segments against a bound on their rounding errors.
#pragma once

#include <cmath>
#include <functional>
#include <limits>
#include <vector>

#include "test_util/compare.h"

namespace support {

// `add` gives the right sums of the doubles that it is given. A value that goes through at most
// `additions` is off by less than that many epsilons of its size.
inline void expect_sums_within(
    int additions, const std::vector<float>& sums, const std::vector<float>& values,
    const std::function<std::vector<double>(const std::vector<double>&)>& add) {
  std::vector<double> terms(values.begin(), values.end());
  const std::vector<double> expected = add(terms);
  for (double& term : terms) {
    term = std::abs(term) * additions * std::numeric_limits<float>::epsilon();
  }
  test_util::expect_near("sums", sums, expected, add(terms));
}

}  // namespace support
