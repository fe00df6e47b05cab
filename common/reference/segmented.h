// Reductions and scans of each of an array's segments. These are given as a Segments, or as
// offsets: segment s is then the values from offsets[s] up to offsets[s + 1].
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace reference {

// Segment s is from begins[s] up to ends[s], so there may be gaps.
struct Segments {
  std::vector<int> begins;
  std::vector<int> ends;

  [[nodiscard]] int count() const { return static_cast<int>(begins.size()); }
};

namespace detail {

// visit(begin, end) for each segment.
template <class Visit>
void for_each_segment(const Segments& segments, Visit visit) {
  for (int s = 0; s < segments.count(); ++s) visit(segments.begins[s], segments.ends[s]);
}

template <class Offset, class Visit>
void for_each_segment(const std::vector<Offset>& offsets, Visit visit) {
  for (std::size_t s = 0; s + 1 < offsets.size(); ++s) visit(offsets[s], offsets[s + 1]);
}

}  // namespace detail

// The offsets of a matrix's rows.
inline std::vector<std::int64_t> row_offsets(std::size_t rows, std::size_t length) {
  std::vector<std::int64_t> offsets(rows + 1);
  for (std::size_t row = 0; row <= rows; ++row) {
    offsets[row] = static_cast<std::int64_t>(row * length);
  }
  return offsets;
}

// function(segment) for each segment, which it is given as a vector.
template <class T, class Bounds, class Function>
auto per_segment(const std::vector<T>& values, const Bounds& segments, Function function) {
  std::vector<decltype(function(values))> results;
  std::vector<T> segment;
  detail::for_each_segment(segments, [&](std::ptrdiff_t begin, std::ptrdiff_t end) {
    segment.assign(values.begin() + begin, values.begin() + end);
    results.push_back(function(segment));
  });
  return results;
}

// In the reduction and the scan, each value is converted to Total and then combined, from left to
// right.

template <class Total, class T, class Bounds, class Op>
std::vector<Total> segmented_reduce(const std::vector<T>& values, const Bounds& segments, Op op,
                                    Total initial) {
  std::vector<Total> totals;
  detail::for_each_segment(segments, [&](std::size_t begin, std::size_t end) {
    Total total = initial;
    for (std::size_t i = begin; i < end; ++i) total = op(total, static_cast<Total>(values[i]));
    totals.push_back(total);
  });
  return totals;
}

// Made by inclusive() or exclusive().
template <class Total, class Op>
struct Scan {
  Op op;
  std::optional<Total> initial;
  bool is_exclusive;

  // Writes each segment's prefixes over `results`, and leaves the rest as it is.
  template <class T, class Bounds>
  [[nodiscard]] std::vector<Total> of(const std::vector<T>& values, const Bounds& segments,
                                      std::vector<Total> results) const {
    detail::for_each_segment(segments, [&](std::size_t begin, std::size_t end) {
      Total total = initial.value_or(Total{});
      for (std::size_t i = begin; i < end; ++i) {
        const auto value = static_cast<Total>(values[i]);
        if (is_exclusive) results[i] = total;
        total = i == begin && !initial ? value : static_cast<Total>(op(total, value));
        if (!is_exclusive) results[i] = total;
      }
    });
    return results;
  }

  template <class T, class Bounds>
  [[nodiscard]] std::vector<Total> of(const std::vector<T>& values, const Bounds& segments) const {
    return of(values, segments, std::vector<Total>(values.size()));
  }
};

template <class Total, class Op>
Scan<Total, Op> inclusive(Op op, std::optional<Total> initial = std::nullopt) {
  return {op, initial, false};
}

template <class Total, class Op>
Scan<Total, Op> exclusive(Op op, Total initial = Total{}) {
  return {op, initial, true};
}

}  // namespace reference
