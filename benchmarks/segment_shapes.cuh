// The lengths of the benchmarks' segments and runs.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <type_traits>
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
__host__ __device__ inline std::uint64_t power_law_length(std::uint64_t word) {
  const std::uint64_t length = ~0ULL / (word | 1U);
  return length < 1U << 22U ? length : 1U << 22U;
}

// Nine in ten are empty, and the rest hold 1 to 128 items.
__host__ __device__ inline std::uint64_t mostly_empty_length(std::uint64_t word) {
  return word % 10 == 0 ? 1 + (word >> 57U) : 0;
}

inline SegmentShape power_law() { return {"power_law", power_law_length}; }

inline SegmentShape mostly_empty() { return {"mostly_empty", mostly_empty_length}; }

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

// The segment's number, above 32 bits that order as the key does.
template <class Key>
struct PackedKey {
  static_assert(std::is_same_v<Key, float> || std::is_same_v<Key, std::uint32_t>);

  const Key* keys;
  SegmentOf segment_of;
  bool is_descending = false;

  __device__ std::uint64_t operator()(std::uint64_t item) const {
    const std::uint32_t bits = ordered_bits(keys[item]);
    return segment_of(item) << 32U | (is_descending ? ~bits : bits);
  }

  __device__ static std::uint32_t ordered_bits(std::uint32_t key) { return key; }

  __device__ static std::uint32_t ordered_bits(float key) {
    return key < 0 ? ~__float_as_uint(key) : __float_as_uint(key) | 0x80000000U;
  }
};

// A key for each item, which changes where the segment does.
template <class Key>
test_util::DeviceBuffer<Key> make_keys(const test_util::DeviceBuffer<int>& offsets, int count) {
  return make_array<Key>(count, SegmentOf{offsets.data(), offsets.size() - 1});
}

}  // namespace bench
