// The check of a sort, of each of a trial's segments. Items outside them must be left alone.
#pragma once

#include <cstdint>
#include <vector>

#include "support/format.h"
#include "support/trial.h"
#include "support/values.h"

namespace support {

// The key's position among all the values of its type. Both zeros take that of +0, and a NaN lies
// past the infinity of its sign.
std::uint64_t ordered_bits(const void* key, Format format);

template <class Key>
std::uint64_t ordered_bits(const Key& key) {
  return ordered_bits(&key, format_of<Key>());
}

struct Order {
  bool is_stable;  // If not, equal keys may come in any order, each with its own value.
  bool is_descending;
  int begin_bit = 0;  // Only these of a key's ordered bits count.
  int end_bit = 64;
};

inline constexpr Order ascending{false, false};
inline constexpr Order descending{false, true};
inline constexpr Order stable_ascending{true, false};
inline constexpr Order stable_descending{true, true};

// The keys, or the values, before a sort; and the trial's array that holds them after it.
struct Column {
  template <class T>
  Column(const std::vector<T>& before, const T* after)
      : unsorted(reinterpret_cast<const std::uint8_t*>(before.data())),
        sorted(after),
        format(format_of<T>()) {}

  const std::uint8_t* unsorted;
  const void* sorted;
  Format format;
};

// The keys come first among the columns.
void expect_sorted(const Trial& trial, Order order, const std::vector<Column>& columns,
                   test_util::Place place = test_util::Place::here());

// The index of the key that a stable sort puts in each position.
std::vector<std::int64_t> stable_order(const void* keys, int count, Format format, Order order);

// For an algorithm whose input must be sorted.
template <class T>
std::vector<T> sorted_copy(const std::vector<T>& keys) {
  std::vector<T> sorted;
  for (const auto i : stable_order(keys.data(), keys.size(), format_of<T>(), stable_ascending)) {
    sorted.push_back(keys[i]);
  }
  return sorted;
}

// The trial's items as two sorted arrays, of which one is empty or has one item in some trials.
template <class T>
struct SortedHalves {
  int split;
  std::vector<T> both;

  explicit SortedHalves(Trial& trial) {
    const int count = trial.count;
    split =
        trial.pick({count / 2, count / 3, trial.random_below(count + 1)}, {0, count, count > 0});
    both = sorted_copy(patterned<T>(trial, split, Pattern::ordered));
    const auto rest = sorted_copy(patterned<T>(trial, count - split, Pattern::ordered));
    both.insert(both.end(), rest.begin(), rest.end());
  }

  [[nodiscard]] std::vector<T> first() const { return {both.begin(), both.begin() + split}; }
  [[nodiscard]] std::vector<T> second() const { return {both.begin() + split, both.end()}; }
};

}  // namespace support
