// Masks, as in NumPy's a[mask]: random ones, and a user's.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "test_util/errors.h"
#include "test_util/inputs.h"
#include "test_util/npy.h"
#include "test_util/text.h"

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
inline Mask load_mask(const std::string& path, const std::vector<std::size_t>& shape) {
  detail::NpyReader reader(path);
  // In NumPy, integers would pick by index.
  reader.require_one_of<Bool>("save a condition, such as a != 0, instead");
  const Array<Bool> array = reader.read<Bool>(Empty::allowed);
  const auto [unmatched, row] =
      std::mismatch(array.shape.begin(), array.shape.end(), shape.begin(), shape.end());
  if (unmatched != array.shape.end()) {
    throw UsageError(concat(path, " has shape ", detail::shape_text(array.shape),
                            ", but the values have shape ", detail::shape_text(shape),
                            "; a mask has their shape, or its first dimensions"));
  }
  Mask mask{std::vector<std::uint8_t>(array.values.size()), {row, shape.end()}};
  std::transform(array.values.begin(), array.values.end(), mask.flags.begin(),
                 [](Bool flag) { return flag != Bool::no; });
  return mask;
}

}  // namespace test_util
