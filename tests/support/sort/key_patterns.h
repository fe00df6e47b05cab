// Keys that give a radix sort trouble. A key of fewer than 64 bits takes the low ones.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "support/sort/sorter.h"
#include "test_util/inputs.h"

namespace sort_test {

inline Words random_keys(std::size_t count, std::uint64_t seed) {
  return test_util::random_values<std::uint64_t>(count, seed);
}

// Most of a tile falls in a few runs, and many keys are equal.
inline Words low_entropy_keys(std::size_t count, std::uint64_t seed) {
  test_util::Random random(seed);
  Words keys(count, ~std::uint64_t{0});
  for (std::uint64_t& key : keys) {
    for (int word = 0; word < 4; ++word) key &= random.bits();
  }
  return keys;
}

// Half are random. The others are an integer's limits, and a float's zeros, least subnormals,
// infinities and NaNs, of both signs. Among them is whichever key pads a tile.
inline Words extreme_keys(std::size_t count, int key_bits, std::uint64_t seed) {
  const std::uint64_t sign = std::uint64_t{1} << (key_bits - 1);
  const std::uint64_t infinity = key_bits == 64   ? 0x7FF0000000000000
                                 : key_bits == 16 ? 0x7C00
                                                  : 0x7F800000 % sign;
  std::vector<std::uint64_t> magnitudes{0, 1, infinity - 1, infinity, infinity + 1, sign - 1};
  if (key_bits == 16) magnitudes.insert(magnitudes.end(), {0x7F80, 0x7F81});  // Of a bfloat16.
  test_util::Random random(seed);
  Words keys(count);
  for (std::uint64_t& key : keys) {
    key = random.bits();
    if (random.below(2) == 0) key = (key & sign) | magnitudes[random.below(magnitudes.size())];
  }
  return keys;
}

// Of both signs, with `bits` bits of magnitude. One in a hundred is the least integer, as a null.
inline Words small_keys(std::size_t count, int key_bits, int bits, std::uint64_t seed) {
  test_util::Random random(seed);
  Words keys(count);
  for (std::uint64_t& key : keys) {
    key = (random.bits() >> (63 - bits)) - (std::uint64_t{1} << bits);
    if (random.below(100) == 0) key = std::uint64_t{1} << (key_bits - 1);
  }
  return keys;
}

// Shuffled keys, of which lengths[i] have i above their `low_bits`. Every third of those is equal.
inline Words clustered_keys(const std::vector<int>& lengths, int low_bits, std::uint64_t seed) {
  test_util::Random random(seed);
  Words keys;
  for (std::uint64_t cluster = 0; cluster < lengths.size(); ++cluster) {
    for (int i = 0; i < lengths[cluster]; ++i) {
      const std::uint64_t low =
          (i % 3 == 0 ? seed : random.bits()) % (std::uint64_t{1} << low_bits);
      keys.push_back(cluster << low_bits | low);
      std::swap(keys.back(), keys[random.below(keys.size())]);
    }
  }
  return keys;
}

}  // namespace sort_test
