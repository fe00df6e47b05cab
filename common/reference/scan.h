// Running sums of each of an array's equal segments, and how far floating-point ones may be off.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "reference/reduce.h"

namespace reference {

// Of the type, and with the accuracy, of sum().
template <class T>
auto running_sums(const std::vector<T>& values, std::size_t segment_length, bool exclusive) {
  RunningSum<T> total;
  std::vector<decltype(total.value())> sums(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (i % segment_length == 0) total = {};
    if (exclusive) sums[i] = total.value();
    total.add(values[i]);
    if (!exclusive) sums[i] = total.value();
  }
  return sums;
}

// sum_error_bound() for each of those sums, if no value goes through more than `depth` additions.
template <class Float>
std::vector<double> running_error_bounds(std::vector<Float> values, std::size_t segment_length,
                                         bool exclusive, std::uint64_t depth) {
  for (Float& value : values) {
    value = std::isfinite(widened(value)) ? std::abs(widened(value)) : 0;
  }
  std::vector<double> bounds = running_sums(values, segment_length, exclusive);
  for (double& bound : bounds) {
    bound *= static_cast<double>(depth) * Limits<Float>::epsilon();
  }
  return bounds;
}

}  // namespace reference
