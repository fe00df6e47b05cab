// Quantiles and the values of ranks, from a sort of each segment on the host.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "reference/float16.h"

namespace reference {

// Of ascending numbers, by one of numpy.quantile's methods: linear, lower, higher or nearest.
inline double quantile_of_sorted(const std::vector<double>& sorted, double level,
                                 const std::string& method) {
  const double position = static_cast<double>(sorted.size() - 1) * level;
  const auto at = [&](double rank) {
    return sorted[std::min(static_cast<std::size_t>(rank), sorted.size() - 1)];
  };
  if (method == "lower") return at(std::floor(position));
  if (method == "higher") return at(std::ceil(position));
  if (method == "nearest") return at(std::nearbyint(position));

  const double low = at(std::floor(position));
  const double high = at(std::floor(position) + 1);
  const double weight = position - std::floor(position);
  // Volatile, so that the compiler rounds the product as NumPy does, and does not fuse it.
  const volatile double step = (high - low) * (weight < 0.5 ? weight : 1 - weight);
  return weight < 0.5 ? low + step : high - step;
}

// The result for level q of segment s is at q * segments + s.
template <class T>
std::vector<double> quantiles(const std::vector<T>& values,
                              const std::vector<std::int64_t>& offsets,
                              const std::vector<double>& levels, const std::string& method,
                              bool skips_nans) {
  const std::size_t segments = offsets.size() - 1;
  std::vector<double> results(levels.size() * segments, std::numeric_limits<double>::quiet_NaN());
  std::vector<double> sorted;
  for (std::size_t s = 0; s < segments; ++s) {
    sorted.clear();
    for (std::int64_t i = offsets[s]; i < offsets[s + 1]; ++i) {
      const auto value = static_cast<double>(widened(values[i]));
      if (!std::isnan(value)) sorted.push_back(value);
    }
    const bool has_nan = static_cast<std::int64_t>(sorted.size()) < offsets[s + 1] - offsets[s];
    if (sorted.empty() || (has_nan && !skips_nans)) continue;
    std::sort(sorted.begin(), sorted.end());
    for (std::size_t q = 0; q < levels.size(); ++q) {
      results[q * segments + s] = quantile_of_sorted(sorted, levels[q], method);
    }
  }
  return results;
}

}  // namespace reference
