// The statistic behind median_microseconds. Plain C++.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <vector>

namespace test_util::detail {

// Of `runs` results of `measure`, after `warm_ups` that are thrown away.
template <class Measure>
double median_after_warm_up(const Measure& measure, int runs, int warm_ups) {
  if (runs < 1) throw std::invalid_argument("a median needs at least one run");
  for (int i = 0; i < warm_ups; ++i) measure();
  std::vector<double> results(runs);
  for (double& result : results) result = measure();
  std::sort(results.begin(), results.end());
  return (results[(runs - 1) / 2] + results[runs / 2]) / 2;
}

}  // namespace test_util::detail
