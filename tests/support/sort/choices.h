// Seeded choices of what to sort and how, for both sorts and top-k.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "support/lengths.h"
#include "support/sort/key_patterns.h"
#include "test_util/inputs.h"
#include "warpbook/sort_by.h"

namespace sort_test {

class Choices {
 public:
  explicit Choices(std::uint64_t seed) : random_(seed) {}

  int below(int bound) { return static_cast<int>(random_.below(bound)); }

  template <class T>
  T one_of(const std::vector<T>& choices) {
    return choices[random_.below(choices.size())];
  }

  // Each number of bits is as likely as another.
  int count(int fewest_bits, int most_bits) {
    const int least = 1 << (fewest_bits - 1 + below(most_bits - fewest_bits + 1));
    return least + below(least);
  }

  std::vector<int> lengths(const std::vector<std::string>& patterns, int total) {
    return support::random_lengths(one_of(patterns), total, random_.bits());
  }

  warpbook::SortBy by(int key_bits) {
    const auto order =
        below(2) == 0 ? warpbook::SortOrder::ascending : warpbook::SortOrder::descending;
    if (below(3) != 0) return {order};
    const int begin = below(key_bits);
    return {order, begin, begin + 1 + below(key_bits - begin)};
  }

  // With the name of their kind.
  std::pair<std::string, Words> keys(int count, int key_bits) {
    const std::uint64_t seed = random_.bits();
    const int kind = below(7);
    if (kind == 0) return {"low-entropy", low_entropy_keys(count, seed)};
    if (kind == 1) return {"extreme", extreme_keys(count, key_bits, seed)};
    if (kind == 2) return {"small", small_keys(count, key_bits, 1 + below(key_bits - 1), seed)};
    if (kind == 3) {
      const int low_bits = 8 * below(key_bits / 8);
      return {"clustered", clustered_keys(lengths(support::run_patterns(), count), low_bits, seed)};
    }
    Words words = random_keys(count, seed);
    if (kind == 4) return {"random", words};
    const int run = kind == 5 ? this->count(1, 12) : 1;
    const int share = this->count(2, 10);
    for (int i = 0; i < count; ++i) words[i] = below(share) == 0 ? seed : words[i - i % run];
    return {kind == 5 ? "repeated" : "partly null", words};
  }

 private:
  test_util::Random random_;
};

}  // namespace sort_test
