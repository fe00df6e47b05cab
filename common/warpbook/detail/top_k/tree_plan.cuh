// The host chooses the tree's height, and the size of each level's subranges.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "warpbook/detail/core/scratch.h"
#include "warpbook/detail/top_k/build.cuh"
#include "warpbook/detail/top_k/search.cuh"
#include "warpbook/detail/top_k/tree.cuh"

namespace warpbook::detail::top_k {

// For each shift of a level, the subrange size that makes a segment of the mean length cheapest, or
// 0 for no further level. The unit of cost is one entry read by a thread group. If the count may be
// loose, the subranges stay small enough that any count has a level which is cheap to scan.
template <class Policy, class Key>
auto cheapest_subranges(const Shape& shape, const Quota& quota, bool may_be_loose) {
  constexpr int shifts = 41;
  constexpr double passes_on_top = 3;
  constexpr double groups_at_once = 128;
  const auto segments = static_cast<double>(shape.segments);
  const double launch = Policy::entries_per_launch / std::max(segments / groups_at_once, 1.0);
  const double memory_access = 0.01 * std::min(segments, groups_at_once);

  std::array<int, shifts> chosen{};
  std::array<double, shifts> costs{};
  for (int below = shifts - 1; below >= 0; --below) {
    const std::uint64_t entries = shape.mean_length() >> below;
    costs[below] = passes_on_top * entries;
    for (int shift = min_subrange_shift;
         1 << shift <= max_subrange_size<Key> && quota.climbs(entries, entries >> shift); ++shift) {
      const double opened = std::uint64_t{quota.k} << shift;
      if (may_be_loose && shift > min_subrange_shift && 3 * opened > 2.0 * quota.max_to_scan) break;
      const double accesses = opened + 2.0 * (entries >> shift);
      const double cost = launch + opened + memory_access * accesses + costs[below + shift];
      if (cost >= costs[below]) continue;
      costs[below] = cost;
      chosen[below] = shift;
    }
  }
  return chosen;
}

// `memory` has the bytes of ScratchLayout::tree.
template <class Policy, class Iterator, class Key = BitsOf<Iterator>>
Tree<Iterator> plan_tree(const Input<Iterator>& input, const Shape& shape, const Quota& quota,
                         bool may_be_loose, void* memory) {
  Tree<Iterator> tree{input.keys.input, {const_cast<Key*>(input.keys.stored)}, {}, 0, input.lead};
  if (memory == nullptr) return tree;
  const auto subrange_shifts = cheapest_subranges<Policy, Key>(shape, quota, may_be_loose);
  for (ScratchRegion region{0, 0}; tree.height + 1 < max_levels; ++tree.height) {
    const int below = tree.shifts[tree.height];
    if (subrange_shifts[below] == 0 && !shape.is_ragged) break;  // A ragged one may be much longer.
    const int shift = below + std::max(subrange_shifts[below], min_subrange_shift);
    if (!quota.climbs(shape.longest() >> below, shape.longest() >> shift)) break;
    region = region.then(((shape.items + tree.lead) >> shift) * sizeof(Key));
    tree.levels[tree.height + 1] = region.in<Key>(memory);
    tree.shifts[tree.height + 1] = shift;
  }
  return tree;
}

}  // namespace warpbook::detail::top_k
