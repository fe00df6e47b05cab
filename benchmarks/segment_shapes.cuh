// The lengths of the benchmarks' segments and runs.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "device_arrays.cuh"
#include "test_util.h"

namespace bench {

struct SegmentShape {
  std::string name;
  std::function<std::uint64_t(std::uint64_t random_word)> length;
};

inline SegmentShape equal_lengths(const std::string& prefix, std::uint64_t length) {
  return {test_util::concat(prefix, length), [=](std::uint64_t) { return length; }};
}

inline SegmentShape lengths_up_to(std::uint64_t most) {
  return {test_util::concat("random_to_", most),
          [=](std::uint64_t word) { return word % (most + 1); }};
}

// floor(1 / u) for a uniform u, and at most 2^22.
inline SegmentShape power_law() {
  return {"power_law", [](std::uint64_t word) {
            return std::min<std::uint64_t>(~0ULL / (word | 1U), 1U << 22U);
          }};
}

// Nine in ten are empty, and the rest hold 1 to 128 items.
inline SegmentShape mostly_empty() {
  return {"mostly_empty",
          [](std::uint64_t word) { return word % 10 == 0 ? 1 + (word >> 57U) : 0; }};
}

// The last segment is cut short at `count`.
inline std::vector<int> make_offsets(const SegmentShape& shape, int count, std::uint64_t seed) {
  std::vector<int> offsets{0};
  while (offsets.back() < count) {
    const std::uint64_t length = shape.length(test_util::random_word(seed, offsets.size()));
    offsets.push_back(std::min<std::uint64_t>(offsets.back() + length, count));
  }
  return offsets;
}

// The index of an item's segment.
struct SegmentOf {
  const int* offsets;
  std::uint64_t segments;

  __device__ std::uint64_t operator()(std::uint64_t item) const {
    std::uint64_t segment = 0;
    for (std::uint64_t left = segments; left > 1; left -= left / 2) {
      if (static_cast<std::uint64_t>(offsets[segment + left / 2]) <= item) segment += left / 2;
    }
    return segment;
  }
};

// A key for each item, which changes where the segment does.
template <class Key>
test_util::DeviceBuffer<Key> make_keys(const test_util::DeviceBuffer<int>& offsets, int count) {
  return make_array<Key>(count, SegmentOf{offsets.data(), offsets.size() - 1});
}

}  // namespace bench
