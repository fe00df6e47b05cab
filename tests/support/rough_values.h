// Floats whose sum shows the order in which they were added.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "test_util/inputs.h"

namespace support {

// Of very different sizes, so that another order of addition would round differently.
inline std::vector<float> rough_values(std::size_t count, std::uint64_t seed) {
  test_util::Random random(seed);
  std::vector<float> values(count);
  for (float& value : values) {
    const int exponent = static_cast<int>(random.below(20));
    value = std::ldexp(random.value<float>(), exponent);
  }
  return values;
}

}  // namespace support
