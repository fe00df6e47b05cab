// Masks, as in NumPy's a[mask]: random ones, and a user's.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "test_util/inputs.h"

namespace test_util {

// A mask with fewer dimensions than its array keeps or drops whole rows.
struct Mask {
  std::vector<std::uint8_t> flags;  // 0 or 1.
  std::vector<std::size_t> row_shape;

  // Each flag repeated for all of its row, in an array of `count` items.
  [[nodiscard]] std::vector<std::uint8_t> spread_over(std::size_t count) const {
    std::vector<std::uint8_t> spread(count);
    for (std::size_t i = 0; i < count; ++i) spread[i] = flags[i / (count / flags.size())];
    return spread;
  }

  // The shape of a[mask].
  [[nodiscard]] std::vector<std::size_t> result_shape() const {
    std::vector<std::size_t> shape{
        static_cast<std::size_t>(std::count(flags.begin(), flags.end(), 1))};
    for (const std::size_t extent : row_shape) shape.push_back(extent);
    return shape;
  }
};

// Keeps about half.
inline Mask random_mask(std::size_t count, std::uint64_t seed) {
  Mask mask{random_values<std::uint8_t>(count, seed), {}};
  for (std::uint8_t& flag : mask.flags) flag %= 2;
  return mask;
}

// Reads a mask for an array of `shape`. As in NumPy, its own shape must be the start of that.
Mask load_mask(const std::string& path, const std::vector<std::size_t>& shape);

}  // namespace test_util

#ifndef WARPBOOK_DETAIL_COMPILED_HARNESS
#include "test_util/impl/mask.h"
#endif
