// Running sums of each of an array's segments, and how far floating-point ones may be off.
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

// The same for segments that run from each offset to the next.
template <class T>
auto running_sums(const std::vector<T>& values, const std::vector<std::int64_t>& offsets,
                  bool exclusive) {
  std::vector<decltype(RunningSum<T>().value())> sums(values.size());
  for (std::size_t segment = 0; segment + 1 < offsets.size(); ++segment) {
    RunningSum<T> total;
    for (std::int64_t i = offsets[segment]; i < offsets[segment + 1]; ++i) {
      if (exclusive) sums[i] = total.value();
      total.add(values[i]);
      if (!exclusive) sums[i] = total.value();
    }
  }
  return sums;
}

// sum_error_bound() for each of those sums, if no value goes through more than `depth` additions.
// `segments` is a length, or offsets.
template <class Float, class Segments>
std::vector<double> running_error_bounds(std::vector<Float> values, const Segments& segments,
                                         bool exclusive, std::uint64_t depth) {
  for (Float& value : values) {
    value = std::isfinite(widened(value)) ? std::abs(widened(value)) : 0;
  }
  std::vector<double> bounds = running_sums(values, segments, exclusive);
  for (double& bound : bounds) {
    bound *= static_cast<double>(depth) * Limits<Float>::epsilon();
  }
  return bounds;
}

}  // namespace reference
