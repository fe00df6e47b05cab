// Ranks and sorts by std::stable_sort, which knows nothing of digit counts.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace reference {

// The field of a key that decides its order.
struct Digit {
  int first_bit;
  int bits;

  [[nodiscard]] std::uint64_t of(std::uint64_t key) const {
    return (key >> first_bit) & (~std::uint64_t{0} >> (64 - bits));
  }
};

// order[place] is the index of the key that a stable sort by `digit` puts at that place.
template <class Key>
std::vector<int> stable_order(const std::vector<Key>& keys, Digit digit, bool descending) {
  std::vector<int> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) {
    return descending ? digit.of(keys[a]) > digit.of(keys[b])
                      : digit.of(keys[a]) < digit.of(keys[b]);
  });
  return order;
}

// ranks[i] is the place that a stable sort by `digit` gives to keys[i].
template <class Key>
std::vector<int> stable_ranks(const std::vector<Key>& keys, Digit digit, bool descending) {
  std::vector<int> ranks(keys.size());
  int place = 0;
  for (const int index : stable_order(keys, digit, descending)) ranks[index] = place++;
  return ranks;
}

// prefixes[d] is the number of keys that a sort by `digit` puts before those whose digit is d.
template <class Key>
std::vector<int> digit_prefixes(const std::vector<Key>& keys, Digit digit, bool descending) {
  std::vector<int> prefixes;
  for (std::uint64_t d = 0; d >> digit.bits == 0; ++d) {
    prefixes.push_back(static_cast<int>(std::count_if(keys.begin(), keys.end(), [&](Key key) {
      return descending ? digit.of(key) > d : digit.of(key) < d;
    })));
  }
  return prefixes;
}

template <class Key>
std::vector<Key> sorted(std::vector<Key> keys) {
  std::sort(keys.begin(), keys.end());
  return keys;
}

}  // namespace reference
