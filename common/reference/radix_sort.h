// The order that warpbook's radix sort promises, by std::stable_sort, which knows nothing of
// digits.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>
#include <vector>

#include "reference/float16.h"

namespace reference {

template <class Key>
std::uint64_t bits_of(Key key) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &key, sizeof(key));  // Every platform that CUDA runs on is little-endian.
  return bits;
}

// Maps the bits of a float whose sign is the bit `sign` to a number that orders as the float does.
// Both zeros give that of +0, and a NaN lies past the infinity of its sign, as in CUB.
inline std::uint64_t ordered_float_bits(std::uint64_t bits, std::uint64_t sign) {
  const std::uint64_t magnitude = bits % sign;
  return bits > sign ? sign - 1 - magnitude : sign + magnitude;
}

// The key's position among all the values of its type. Both zeros take that of +0, and every NaN
// takes the last.
template <class Key>
std::uint64_t ordered_bits(Key key) {
  if constexpr (std::is_integral_v<Key>) {
    return static_cast<std::uint64_t>(key) -
           static_cast<std::uint64_t>(std::numeric_limits<Key>::min());
  } else {
    constexpr std::uint64_t sign = std::uint64_t{1} << (8 * sizeof(Key) - 1);
    if (std::isnan(widened(key))) return sign + (sign - 1);
    return ordered_float_bits(bits_of(key), sign);
  }
}

template <class Key>
std::vector<std::uint64_t> ordered_bits_of_each(const std::vector<Key>& keys) {
  std::vector<std::uint64_t> ordered(keys.size());
  std::transform(keys.begin(), keys.end(), ordered.begin(), ordered_bits<Key>);
  return ordered;
}

// order[i] is the index of the number that a stable sort by bits [begin_bit, end_bit) puts at i.
inline std::vector<std::int64_t> order_by_bits(const std::vector<std::uint64_t>& numbers,
                                               bool descending, int begin_bit, int end_bit) {
  const int bits = end_bit - begin_bit;
  std::vector<std::pair<std::uint64_t, std::int64_t>> indexed(numbers.size());
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    indexed[i] = {bits == 0 ? 0 : numbers[i] << (64 - end_bit) >> (64 - bits), i};
  }
  std::stable_sort(indexed.begin(), indexed.end(), [&](const auto& a, const auto& b) {
    return descending ? a.first > b.first : a.first < b.first;
  });
  std::vector<std::int64_t> order(numbers.size());
  for (std::size_t i = 0; i < numbers.size(); ++i) order[i] = indexed[i].second;
  return order;
}

template <class Key>
std::vector<std::int64_t> sort_order(const std::vector<Key>& keys, bool descending, int begin_bit,
                                     int end_bit) {
  return order_by_bits(ordered_bits_of_each(keys), descending, begin_bit, end_bit);
}

// The keys' bits, in `order`. As numbers, NaNs would never compare equal, and the zeros always.
template <class Key>
std::vector<std::uint64_t> bits_in_order(const std::vector<Key>& keys,
                                         const std::vector<std::int64_t>& order) {
  std::vector<std::uint64_t> bits(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) bits[i] = bits_of(keys[order[i]]);
  return bits;
}

template <class Key>
std::vector<std::uint64_t> bits_of_each(const std::vector<Key>& keys) {
  std::vector<std::uint64_t> bits(keys.size());
  std::transform(keys.begin(), keys.end(), bits.begin(), bits_of<Key>);
  return bits;
}

struct SortedSegments {
  std::vector<std::uint64_t> key_bits;
  std::vector<std::int64_t> order;  // Counted from the start of each segment.
};

// Sorts by all the bits. Segment s is the keys from offsets[s] up to offsets[s + 1].
template <class Key>
SortedSegments sort_segments(const std::vector<Key>& keys, const std::vector<std::int64_t>& offsets,
                             bool descending) {
  SortedSegments sorted;
  for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
    const std::vector<Key> segment(keys.begin() + offsets[s], keys.begin() + offsets[s + 1]);
    for (const std::int64_t index : sort_order(segment, descending, 0, 8 * sizeof(Key))) {
      sorted.key_bits.push_back(bits_of(segment[index]));
      sorted.order.push_back(index);
    }
  }
  return sorted;
}

}  // namespace reference
