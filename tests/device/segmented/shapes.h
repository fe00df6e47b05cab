// The segments of a trial, and the cases that run one check on many shapes of them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "support/lengths.h"
#include "support/primitive_trials.h"
#include "warpbook/segments.h"

namespace segmented_test {

using support::Trial;

// In place of a type of offsets.
struct Rows {};

struct Shape {
  std::vector<std::int64_t> offsets;  // Of the segments that count.
  std::int64_t item_bound = 0;
  std::int64_t row_length = 0;      // If they are rows.
  std::int64_t spare_segments = 0;  // With a count on the device, its bound is more by these.
  std::optional<std::int64_t> device_count;  // As it is written there.

  // `before` and `after` items are in no segment.
  static Shape of(const std::vector<int>& lengths, int before = 0, int after = 0) {
    Shape shape;
    shape.offsets = support::offsets_of(lengths, before);
    shape.item_bound = shape.offsets.back() + after;
    return shape;
  }

  static Shape random(Trial& trial, const std::string& pattern, int before = 0, int after = 0) {
    return of(support::random_lengths(pattern, trial.count, trial.random_bits()), before, after);
  }

  static Shape rows(int count, int length) {
    Shape shape = of(std::vector<int>(count, length));
    shape.row_length = length;
    return shape;
  }

  [[nodiscard]] std::int64_t segments() const { return offsets.size() - 1; }
  [[nodiscard]] std::int64_t segment_bound() const { return segments() + spare_segments; }

  template <class Offset>
  auto on_device(Trial& trial) const {
    if constexpr (std::is_same_v<Offset, Rows>) {
      return warpbook::EqualRows(segments(), row_length);
    } else {
      using Ragged = warpbook::RaggedSegments<Offset>;
      std::vector<Offset> all(offsets.begin(), offsets.end());
      all.resize(segment_bound() + 1, item_bound);  // One that was read would add a segment.
      const Offset* const first = support::shifted(trial).input(all);
      if (!device_count) return Ragged(first, segments(), item_bound);
      const auto* const count = trial.input<Offset>({static_cast<Offset>(*device_count)});
      return Ragged(first, warpbook::DeviceCount(count, segment_bound()), item_bound);
    }
  }
};

using Check = void (*)(Trial&, const Shape&);

inline support::PatternCheck on_random_shape(Check check) {
  return [=](Trial& trial, const std::string& pattern) {
    check(trial, Shape::random(trial, pattern));
  };
}

inline void add_pattern(support::Trials& trials, const std::string& name,
                        const std::string& pattern, const std::vector<int>& sizes, Check check) {
  support::add_pattern(trials, name, pattern, sizes, on_random_shape(check));
}

inline void add_ragged(support::Trials& trials, const std::string& name, Check check, int large,
                       const std::vector<std::string>& patterns = {
                           "half_empty", "whole_warps", "long_and_short", "empties_between"}) {
  support::add_small_and_large(trials, name, patterns, large, on_random_shape(check));
}

// For each length, as many rows as hold about `items`, and at least two.
inline void add_rows_of(support::Trials& trials, const std::string& name,
                        const std::vector<int>& lengths, int items, Check check) {
  const auto setups = [=] {
    std::vector<support::Setup> all = support::varied_setups(lengths);
    for (support::Setup& setup : all) {
      const int length = setup.count;
      const int rows = std::max(2, items / std::max(length, 1));
      setup.segments = support::Setup::segmented(std::vector<int>(rows, length), 0).segments;
      setup.count = rows * length;
    }
    return all;
  };
  trials.add_case(name, std::max(items, 2 * lengths.back()), setups, [=](Trial& trial) {
    check(trial, Shape::rows(trial.segments.count(), trial.segments.ends.front()));
  });
}

inline void add_rows(support::Trials& trials, const std::string& name, Check check) {
  add_rows_of(trials, name + "/short", {0, 1, 2, 3, 4, 7, 8, 12, 16, 31, 32, 33, 64, 100, 128},
              17003, check);
  add_rows_of(trials, name + "/middling",
              {255, 256, 513, 1000, 1024, 2047, 4096, 5001, 8193, 12000}, 24007, check);
  add_rows_of(trials, name + "/long", {16383, 16384, 40001}, 100003, check);
}

// The series of lengths that find the ends of warp tiles and tiles without knowing their size.
inline void add_boundaries(support::Trials& trials, const std::string& name, Check ragged,
                           Check rows, int step, int most) {
  const std::vector<int> sizes = support::around_multiples(step, most);
  add_pattern(trials, name + "/one_segment", "one_of_all", sizes, ragged);
  add_pattern(trials, name + "/ones", "ones", sizes, ragged);
  add_rows_of(trials, name + "/rows", sizes, 3 * most, rows);
}

inline void add_every_short_row(support::Trials& trials, const std::string& name, Check check) {
  std::vector<int> lengths(141);
  for (std::size_t i = 0; i < lengths.size(); ++i) lengths[i] = static_cast<int>(i);
  add_rows_of(trials, name, lengths, 30011, check);
}

}  // namespace segmented_test
