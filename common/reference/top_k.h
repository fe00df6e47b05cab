// The k best keys of each segment, as the start of a stable sort on the host.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "reference/radix_sort.h"

namespace reference {

// Each segment has k slots. Those that it cannot fill hold the bits 0 and the index -1.
struct TopK {
  std::vector<std::uint64_t> key_bits;
  std::vector<std::int64_t> indices;  // Counted from the start of each segment.
  std::vector<std::int64_t> filled;
};

// Segment s is the keys from offsets[s] up to offsets[s + 1].
// If there are `ks`, it fills no more than ks[s] slots.
template <class Key>
TopK top_k(const std::vector<Key>& keys, const std::vector<std::int64_t>& offsets, std::size_t k,
           bool largest, bool is_sorted = true, const std::vector<std::int64_t>& ks = {}) {
  TopK top;
  std::vector<std::pair<std::uint64_t, std::int64_t>> ranked;
  for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
    ranked.clear();
    for (std::int64_t i = offsets[s]; i < offsets[s + 1]; ++i) {
      const std::uint64_t bits = ordered_bits(keys[i]);
      ranked.emplace_back(largest ? ~bits : bits, i - offsets[s]);
    }
    const std::size_t wanted = ks.empty() ? k : std::clamp<std::int64_t>(ks[s], 0, k);
    const std::size_t filled = std::min(wanted, ranked.size());
    std::nth_element(ranked.begin(), ranked.begin() + filled, ranked.end());
    std::sort(ranked.begin(), ranked.begin() + filled, [&](const auto& a, const auto& b) {
      return is_sorted ? a < b : a.second < b.second;
    });
    for (std::size_t slot = 0; slot < k; ++slot) {
      top.indices.push_back(slot < filled ? ranked[slot].second : -1);
      top.key_bits.push_back(slot < filled ? bits_of(keys[offsets[s] + ranked[slot].second]) : 0);
    }
    top.filled.push_back(filled);
  }
  return top;
}

}  // namespace reference
