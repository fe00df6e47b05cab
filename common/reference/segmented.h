// Reductions and scans of each of an array's segments. Segment s is the values from offsets[s] up
// to offsets[s + 1].
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace reference {

// The offsets of a matrix's rows.
inline std::vector<std::int64_t> row_offsets(std::size_t rows, std::size_t length) {
  std::vector<std::int64_t> offsets(rows + 1);
  for (std::size_t row = 0; row <= rows; ++row) {
    offsets[row] = static_cast<std::int64_t>(row * length);
  }
  return offsets;
}

// function(segment) for each segment, which it is given as a vector.
template <class T, class Offset, class Function>
auto per_segment(const std::vector<T>& values, const std::vector<Offset>& offsets,
                 Function function) {
  std::vector<decltype(function(values))> results;
  std::vector<T> segment;
  for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
    segment.assign(values.begin() + static_cast<std::ptrdiff_t>(offsets[s]),
                   values.begin() + static_cast<std::ptrdiff_t>(offsets[s + 1]));
    results.push_back(function(segment));
  }
  return results;
}

// In these three, each value is converted to Total and then combined, from left to right.

template <class Total, class T, class Offset, class Op>
std::vector<Total> segmented_reduce(const std::vector<T>& values,
                                    const std::vector<Offset>& offsets, Op op, Total identity) {
  return per_segment(values, offsets, [&](const std::vector<T>& segment) {
    Total total = identity;
    for (const T& value : segment) total = op(total, static_cast<Total>(value));
    return total;
  });
}

// A result outside every segment is `outside`.
template <class Total, class T, class Offset, class Op>
std::vector<Total> segmented_inclusive_scan(const std::vector<T>& values,
                                            const std::vector<Offset>& offsets, Op op,
                                            Total outside = {}) {
  std::vector<Total> results(values.size(), outside);
  for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
    const auto first = static_cast<std::size_t>(offsets[s]);
    for (std::size_t i = first; i < static_cast<std::size_t>(offsets[s + 1]); ++i) {
      results[i] = static_cast<Total>(values[i]);
      if (i != first) results[i] = op(results[i - 1], results[i]);
    }
  }
  return results;
}

template <class Total, class T, class Offset, class Op>
std::vector<Total> segmented_exclusive_scan(const std::vector<T>& values,
                                            const std::vector<Offset>& offsets, Op op,
                                            Total initial, Total outside = {}) {
  std::vector<Total> results(values.size(), outside);
  for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
    Total total = initial;
    const auto first = static_cast<std::size_t>(offsets[s]);
    for (std::size_t i = first; i < static_cast<std::size_t>(offsets[s + 1]); ++i) {
      results[i] = total;
      total = op(total, static_cast<Total>(values[i]));
    }
  }
  return results;
}

}  // namespace reference
