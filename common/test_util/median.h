// The statistic behind median_microseconds. Plain C++.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <vector>

namespace test_util::detail {

inline double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

// Of `runs` results of `measure`, after `warm_ups` that are thrown away.
template <class Measure>
double median_after_warm_up(const Measure& measure, int runs, int warm_ups) {
  if (runs < 1) throw std::invalid_argument("a median needs at least one run");
  for (int i = 0; i < warm_ups; ++i) measure();
  std::vector<double> results(runs);
  for (double& result : results) result = measure();
  return median(results);
}

}  // namespace test_util::detail
