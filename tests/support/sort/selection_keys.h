// Keys and policies for top-k and the quantiles.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "support/sort/key_patterns.h"
#include "test_util.h"

namespace sort_test {

// Short segments then take several sieves.
template <class Policy>
struct ManySieves : Policy {
  static constexpr std::uint64_t max_keys_per_block = 4096;
};

// About half of the pivots then miss.
template <class Policy>
struct ClosePivots : ManySieves<Policy> {
  static constexpr float pivot_margin = 0.5;
};

// And these often keep more candidates than there is space for.
template <class Policy>
struct FarPivots : ManySieves<Policy> {
  static constexpr float pivot_margin = 5;
};

// A key of fewer than 64 bits takes the low ones.
template <class Key>
std::vector<Key> keys_from(const Words& words) {
  std::vector<Key> keys(words.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    std::memcpy(static_cast<void*>(&keys[i]), &words[i], sizeof(Key));
  }
  return keys;
}

// The patterns that defeat a threshold.
struct FloatPattern {
  const char* name;
  float (*key)(int index, test_util::Random&);
};

inline constexpr FloatPattern float_patterns[] = {
    {"random", [](int, test_util::Random& random) { return random.value<float>(); }},
    {"ascending", [](int index, test_util::Random&) { return static_cast<float>(index); }},
    {"descending", [](int index, test_util::Random&) { return static_cast<float>(-index); }},
    {"equal", [](int index, test_util::Random&) { return index % 3 == 0 ? -0.0F : 0.0F; }},
    {"five values", [](int, test_util::Random& random) { return 1.0F + random.below(5); }},
    {"masked",
     [](int, test_util::Random& random) {
       return random.below(100) == 0 ? random.value<float>() : -INFINITY;
     }},
    {"NaNs of any sign and payload",
     [](int, test_util::Random& random) {
       const auto any = random.value<float>();
       const std::uint64_t nan = 0x7F800001 | random.bits();
       return random.below(3) == 0 ? keys_from<float>({nan}).front() : any;
     }},
    // The threshold takes several histograms, and the best keys crowd into a few groups.
    {"clustered", [](int index, test_util::Random& random) {
       if (random.below(999) == 0) return 1e30F * random.value<float>();
       return 1 + 0x1p-23F * (random.below(64) + index / 500 % 7 * 64UL);
     }}};

}  // namespace sort_test
