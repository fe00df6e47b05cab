// The shapes of an axis or of equal rows that the tests try.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "test_util.h"
#include "warpbook/segments.h"

namespace axis_test {

struct Shape {
  std::size_t outer;
  std::size_t length;
  std::size_t inner = 1;
  std::size_t gap = 0;  // Between rows.

  [[nodiscard]] std::size_t segments() const { return outer * inner; }
  [[nodiscard]] std::size_t items() const {
    return outer * length == 0 ? 0 : segments() * length + (outer - 1) * gap;
  }

  [[nodiscard]] std::string text() const {
    return test_util::concat(outer, 'x', length, 'x', inner, " with gaps of ", gap);
  }

  // Calls use() with EqualRows if it can be that, or else with an Axis.
  template <class Use>
  auto as_segments(Use use) const {
    return inner == 1 && (gap > 0 || length % 2 == 0)
               ? use(warpbook::EqualRows(outer, length, length + gap))
               : use(warpbook::Axis(outer, length, inner));
  }

  // Calls visit(segment, position, index) for each item, in the order of the array.
  template <class Visit>
  void for_each_item(Visit visit) const {
    for (std::size_t matrix = 0, index = 0; matrix < outer; ++matrix, index += gap) {
      for (std::size_t position = 0; position < length; ++position) {
        for (std::size_t column = 0; column < inner; ++column) {
          visit(matrix * inner + column, position, index++);
        }
      }
    }
  }
};

// Each of the three sizes may be the large one, and any may be 1.
inline Shape random_shape(test_util::Random& random, std::size_t max_items) {
  const auto up_to = [&](std::size_t max) {
    const double share = static_cast<double>(random.below(1001)) / 1000;
    return static_cast<std::size_t>(std::pow(static_cast<double>(max), share));
  };
  const bool are_rows = random.below(3) == 0;
  std::size_t sizes[3];
  std::size_t left = max_items;
  for (std::size_t i = 0, first = random.below(3); i < 3; ++i) {
    const std::size_t which = (first + i) % 3;
    sizes[which] = are_rows && which == 2 ? 1 : i == 2 ? 1 + random.below(left) : up_to(left);
    left /= sizes[which];
  }
  return {sizes[0], sizes[1], sizes[2], are_rows ? up_to(2 * sizes[1] + 16) - 1 : 0};
}

// For values that fill chunks of `chunk`, and tiles of 256 of those. Each has under 40,000 items.
inline std::vector<Shape> small_boundaries(std::size_t chunk) {
  std::vector<Shape> shapes{{0, 5, 3}, {5, 3, 0}, {3, 0, 5}, {4, 0, 1, 3}, {1, 1, 1}};
  for (const std::size_t chunks : {1, 2, 8, 9, 64, 65, 128, 256, 512}) {
    for (const std::size_t length : {chunks * chunk - 1, chunks * chunk, chunks * chunk + 1}) {
      shapes.push_back({12000 / (length + 1) + 2, length, 1, length % 3 * 5});
    }
  }
  for (const std::size_t inner : {2, 3, 8, 9, 31, 32, 33, 64, 65, 100, 257, 1001, 9001}) {
    shapes.push_back({1, 30011 / inner, inner});
    shapes.push_back({9000 / inner + 1, 3, inner});
  }
  return shapes;
}

// Columns with one more and one fewer layer than fill a node, on each level of their tree.
inline std::vector<Shape> deep_boundaries(std::size_t chunk) {
  std::vector<Shape> shapes;
  for (const std::size_t layers : {8, 64}) {
    for (const std::size_t more : {0, 1}) {
      shapes.push_back({2, layers * 256 * chunk + more, 1, more});
      shapes.push_back({1, layers * 8 * chunk + more, 96 + more});
    }
  }
  // More tiles than any GPU runs at once, so that a block takes several.
  shapes.push_back({1, 4100 * chunk + 5, 61});
  return shapes;
}

}  // namespace axis_test
