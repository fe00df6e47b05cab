// Histograms on the host, by a binary search for the edges that each value reaches.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

#include "reference/float16.h"

namespace reference {

struct Histogram {
  std::vector<std::int64_t> counts;
  std::int64_t below = 0;
  std::int64_t above = 0;
  std::int64_t nans = 0;
};

enum class LastEdge : std::uint8_t { included, excluded };

namespace detail {

// reaches(x, e) says whether x is at or past edge number e. A long double holds any value exactly.
template <class Value, class Reaches>
Histogram count_by_edges(const std::vector<Value>& values, std::int64_t bins, long double high,
                         LastEdge last_edge, Reaches reaches) {
  Histogram found{std::vector<std::int64_t>(bins)};
  for (const Value& value : values) {
    const long double x = widened(value);  // NOLINT(bugprone-signed-char-misuse): a number.
    if (std::isnan(x)) {
      ++found.nans;
    } else if (!reaches(x, 0)) {
      ++found.below;
    } else if (x == high && last_edge == LastEdge::included) {
      ++found.counts.back();
    } else if (reaches(x, bins)) {
      ++found.above;
    } else {
      std::int64_t bin = 0;
      for (std::int64_t past = bins; past - bin > 1;) {
        const std::int64_t middle = (bin + past) / 2;
        (reaches(x, middle) ? bin : past) = middle;
      }
      ++found.counts[bin];
    }
  }
  return found;
}

// A product of up to 160 bits, in two parts that compare as it does.
inline std::pair<__uint128_t, std::uint32_t> product(__uint128_t wide, std::uint32_t narrow) {
  const std::uint64_t low = std::uint64_t{static_cast<std::uint32_t>(wide)} * narrow;
  return {(wide >> 32U) * narrow + (low >> 32U), static_cast<std::uint32_t>(low)};
}

}  // namespace detail

// Bin b is from edges[b] up to edges[b + 1]. Beside floats, an edge counts as a float64.
template <class Value, class Edge>
Histogram histogram(const std::vector<Value>& values, const std::vector<Edge>& edges,
                    LastEdge last_edge = LastEdge::included) {
  using Compared = std::conditional_t<is_float<Value>, double, long double>;
  const auto edge_at = [&](std::int64_t edge) {
    return static_cast<Compared>(widened(edges[edge]));
  };
  const std::int64_t bins = edges.size() - 1;
  return detail::count_by_edges(
      values, bins, edge_at(bins), last_edge,
      [&](long double x, std::int64_t edge) { return x >= edge_at(edge); });
}

// numpy.linspace(low, high, bins + 1).
inline std::vector<double> even_edges(std::int64_t bins, double low, double high) {
  std::vector<double> edges(bins + 1, high);
  const double width = (high - low) / static_cast<double>(bins);
  for (std::int64_t i = 0; i < bins; ++i) {
    const volatile double distance = static_cast<double>(i) * width;  // So that it is not fused.
    edges[i] = distance + low;
  }
  return edges;
}

// Floats have NumPy's rounded edges, and integers exact ones. For integers, the bounds must fit in
// 126 bits once they are scaled to whole numbers.
template <class Value>
Histogram histogram(const std::vector<Value>& values, std::int64_t bins, long double low,
                    long double high, LastEdge last_edge = LastEdge::included) {
  if constexpr (is_float<Value>) {
    return histogram(values, even_edges(bins, static_cast<double>(low), static_cast<double>(high)),
                     last_edge);
  } else {
    long double scale = 1;
    while (std::fmod(low * scale, 1) != 0 || std::fmod(high * scale, 1) != 0) scale *= 2;
    const auto scaled = [=](long double number) { return static_cast<__int128_t>(number * scale); };
    const __int128_t start = scaled(low);
    const __int128_t span = scaled(high) - start;
    return detail::count_by_edges(
        values, bins, high, last_edge, [&](long double x, std::int64_t edge) {
          if (x < low || x >= high) return x >= high;
          return detail::product(scaled(x) - start, bins) >= detail::product(span, edge);
        });
  }
}

}  // namespace reference
