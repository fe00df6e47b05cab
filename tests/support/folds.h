// References for reductions, scans and selections over segments: one value after another.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "support/host_device.h"
#include "support/trial.h"

namespace support {

// Unlike std::plus, these serve on the device too.
struct Plus {
  template <class T>
  HOST_DEVICE T operator()(const T& a, const T& b) const {
    return static_cast<T>(a + b);
  }
};

struct Less {
  template <class T>
  HOST_DEVICE bool operator()(const T& a, const T& b) const {
    return a < b;
  }
};

struct Greater {
  template <class T>
  HOST_DEVICE bool operator()(const T& a, const T& b) const {
    return a > b;
  }
};

struct Equal {
  template <class T>
  HOST_DEVICE bool operator()(const T& a, const T& b) const {
    return a == b;
  }
};

// Keeps the better of two values.
template <class Better>
struct Best {
  template <class T>
  HOST_DEVICE T operator()(const T& a, const T& b) const {
    return Better{}(b, a) ? b : a;
  }
};

// The runs of equal neighbours. Each NaN is a run of its own.
template <class Key>
Segments runs_of(const std::vector<Key>& keys) {
  Segments runs;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (i == 0 || !(keys[i - 1] == keys[i])) runs.begins.push_back(i);
    if (i + 1 == keys.size() || !(keys[i] == keys[i + 1])) runs.ends.push_back(i + 1);
  }
  return runs;
}

template <class T>
std::vector<T> picked(const std::vector<T>& values, const std::vector<int>& positions,
                      int shift = 0) {
  std::vector<T> picks(positions.size());
  for (std::size_t i = 0; i < picks.size(); ++i) picks[i] = values[positions[i] + shift];
  return picks;
}

// The values whose flag gives `wanted`, in their order.
template <class T, class Flag, class Predicate>
std::vector<T> selected(const std::vector<T>& values, const std::vector<Flag>& flags,
                        Predicate predicate, bool wanted = true) {
  std::vector<T> kept;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (predicate(flags[i]) == wanted) kept.push_back(values[i]);
  }
  return kept;
}

// One total for each segment.
template <class Total, class T, class Op>
std::vector<Total> reduced(const std::vector<T>& values, const Segments& segments, Op op,
                           Total initial) {
  std::vector<Total> totals(segments.count(), initial);
  for (int s = 0; s < segments.count(); ++s) {
    for (int i = segments.begins[s]; i < segments.ends[s]; ++i) {
      totals[s] = op(totals[s], static_cast<Total>(values[i]));
    }
  }
  return totals;
}

template <class T, class Op>
struct Scan {
  Op op;
  std::optional<T> initial;
  bool is_exclusive;

  // Writes each segment's prefixes over `results`, and leaves the rest as it is.
  [[nodiscard]] std::vector<T> of(const std::vector<T>& values, const Segments& segments,
                                  std::vector<T> results) const {
    for (int s = 0; s < segments.count(); ++s) {
      bool has_total = initial.has_value();
      T total = initial.value_or(T{});
      for (int i = segments.begins[s]; i < segments.ends[s]; ++i) {
        const T next = has_total ? op(total, values[i]) : values[i];
        results[i] = is_exclusive ? total : next;
        total = next;
        has_total = true;
      }
    }
    return results;
  }
};

template <class T, class Op = Plus>
Scan<T, Op> inclusive(Op op = {}, std::optional<T> initial = std::nullopt) {
  return {op, initial, false};
}

template <class T, class Op = Plus>
Scan<T, Op> exclusive(Op op = {}, T initial = T{}) {
  return {op, initial, true};
}

}  // namespace support
