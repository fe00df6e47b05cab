// The segments of a trial, and the cases that run one check on many shapes of them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/lengths.h"
#include "support/primitive_trials.h"
#include "warpbook/segments.h"

namespace segmented_test {

using support::Trial;

struct Shape {
  std::vector<std::int64_t> offsets;  // Of the segments that count.
  std::int64_t item_bound = 0;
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

  [[nodiscard]] std::int64_t segments() const { return offsets.size() - 1; }
  [[nodiscard]] std::int64_t segment_bound() const { return segments() + spare_segments; }

  template <class Offset>
  warpbook::RaggedSegments<Offset> on_device(Trial& trial) const {
    std::vector<Offset> all(offsets.begin(), offsets.end());
    all.resize(segment_bound() + 1, item_bound);  // One that was read would add a segment.
    const Offset* const first = support::shifted(trial).input(all);
    if (!device_count) return warpbook::RaggedSegments<Offset>(first, segments(), item_bound);
    const auto* const count = trial.input<Offset>({static_cast<Offset>(*device_count)});
    return warpbook::RaggedSegments<Offset>(first, warpbook::DeviceCount(count, segment_bound()),
                                            item_bound);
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

// The series of lengths that find the ends of warp tiles and tiles without knowing their size.
inline void add_boundaries(support::Trials& trials, const std::string& name, Check ragged, int step,
                           int most) {
  const std::vector<int> sizes = support::around_multiples(step, most);
  add_pattern(trials, name + "/one_segment", "one_of_all", sizes, ragged);
  add_pattern(trials, name + "/ones", "ones", sizes, ragged);
}

}  // namespace segmented_test
