// What the host decides: the method, the size of a team, the shape of the tree, and the scratch.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "warpbook/detail/scratch.h"
#include "warpbook/device/detail/top_k/build.cuh"
#include "warpbook/device/detail/top_k/large_k.cuh"
#include "warpbook/device/detail/top_k/small_k.cuh"
#include "warpbook/device/segmented_sort.cuh"

namespace warpbook::detail::top_k {

enum class Method : std::uint8_t { small_k, sort_candidates, sort_all };

// A search for a large k takes one block, while a sort takes the whole GPU. So the search pays only
// if it discards most of a segment, and if the input is many times larger than k.
template <class Policy>
constexpr Method method_for(const Shape& shape, std::uint64_t k) {
  if (k <= largest_small_k) return Method::small_k;
  const bool pays = k <= shape.mean_length() / 8 &&
                    k <= shape.items / Policy::keys_per_searched_k &&
                    k <= 1 << 22;  // So that a level's entries can be counted in 32 bits.
  return pays ? Method::sort_candidates : Method::sort_all;
}

// As many as fill the GPU, but no more than have a run of keys each.
template <class Policy>
constexpr unsigned team_threads(const Shape& shape, std::uint64_t k,
                                std::uint64_t multiprocessors) {
  const std::uint64_t useful =
      std::min({multiprocessors * most_threads / shape.segments, shape.mean_length() / 8,
                std::max<std::uint64_t>(Policy::most_team_threads, k + k / 2)});
  unsigned threads = warp_threads;
  while (threads < most_threads &&
         (std::uint64_t{k_per_thread} * threads < k || threads <= useful / 2)) {
    threads *= 2;
  }
  return threads;
}

template <class Policy>
constexpr Quota quota_for(std::uint64_t k, unsigned threads) {
  const auto wanted = static_cast<unsigned>(k);
  const unsigned room = k <= largest_small_k ? room_of(threads) : wanted + wanted / 3;
  return {wanted, std::max<unsigned>(warp_threads, wanted + wanted / 8 + 4), room,
          Policy::most_scanned_per_thread * threads};
}

// For each shift of a level, the group size that makes a segment of the mean length cheapest, or 0
// for no further level. The unit of cost is one entry read by a team.
template <class Policy, class Key>
auto cheapest_groups(const Shape& shape, const Quota& quota) {
  constexpr int shifts = 41;
  constexpr double passes_on_top = 3;
  constexpr double teams_at_once = 128;
  const auto segments = static_cast<double>(shape.segments);
  const double launch = Policy::entries_per_launch / std::max(segments / teams_at_once, 1.0);
  const double memory_access = 0.01 * std::min(segments, teams_at_once);

  std::array<int, shifts> chosen{};
  std::array<double, shifts> costs{};
  for (int below = shifts - 1; below >= 0; --below) {
    const std::uint64_t entries = shape.mean_length() >> below;
    costs[below] = passes_on_top * entries;
    for (int shift = least_group_shift;
         1 << shift <= largest_group<Key> && quota.climbs(entries, entries >> shift); ++shift) {
      const double opened = std::uint64_t{quota.k} << shift;
      const double accesses = opened + 2.0 * (entries >> shift);
      const double cost = launch + opened + memory_access * accesses + costs[below + shift];
      if (cost >= costs[below]) continue;
      costs[below] = cost;
      chosen[below] = shift;
    }
  }
  return chosen;
}

// `memory` has the bytes of ScratchParts::tree.
template <class Policy, class Iterator, class Key = BitsOf<Iterator>>
Tree<Iterator> plan_tree(Iterator keys, const Shape& shape, const Quota& quota, void* memory) {
  Tree<Iterator> tree{keys, {}, {}, 0, 0};
  if constexpr (std::is_pointer_v<Iterator>) {
    tree.lead = reinterpret_cast<std::uintptr_t>(keys) % line_bytes / sizeof(Key);
    tree.levels[0] = const_cast<Key*>(keys) - tree.lead;  // It is only read, and not before `keys`.
  }
  if (memory == nullptr) return tree;
  const auto group_shifts = cheapest_groups<Policy, Key>(shape, quota);
  for (ScratchPart part{0, 0}; tree.height + 1 < most_levels; ++tree.height) {
    const int below = tree.shifts[tree.height];
    if (group_shifts[below] == 0 && !shape.is_ragged) break;  // A ragged one may be much longer.
    const int shift = below + std::max(group_shifts[below], least_group_shift);
    if (!quota.climbs(shape.longest() >> below, shape.longest() >> shift)) break;
    part = part.then(((shape.items + tree.lead) >> shift) * sizeof(Key));
    tree.levels[tree.height + 1] = part.in<Key>(memory);
    tree.shifts[tree.height + 1] = shift;
  }
  return tree;
}

struct ScratchParts {
  ScratchPart tree;
  ScratchPart lists;  // The rest is for a large k.
  ScratchPart fields;
  ScratchPart sorted_fields;
  ScratchPart order;
  ScratchPart sort;

  // With room to reach the first cache line.
  [[nodiscard]] constexpr std::size_t bytes() const { return sort.end() + line_bytes; }
};

template <class Policy, class Key, class Segments>
constexpr ScratchParts scratch_parts(const Segments& segments, std::uint64_t k) {
  Shape shape = top_k::shape_of(segments);
  shape.items = std::min(shape.items, sorting::most_items);
  const Method method = method_for<Policy>(shape, k);
  std::size_t tree_bytes = 0;
  if (method != Method::sort_all &&
      shape.longest() > Policy::most_scanned_per_thread * warp_threads) {
    tree_bytes = shape.items * sizeof(Key) / 15 + (most_levels + 1) * line_bytes;
  }

  std::uint64_t candidates = 0;
  std::uint64_t list_slots = 0;
  std::size_t sort_bytes = 0;
  if (method == Method::sort_all) {
    candidates = shape.items;
    sort_bytes = segmented_sort_scratch_bytes<Key, std::int64_t>(segments);
  } else if (method == Method::sort_candidates) {
    const Quota quota = quota_for<Policy>(k, most_threads);
    candidates = shape.segments * quota.room;
    list_slots = 2 * shape.segments * quota.list_size();
    sort_bytes =
        segmented_sort_scratch_bytes<Key, std::int64_t>(EqualRows(shape.segments, quota.room));
  }

  ScratchParts parts{};
  parts.tree = {0, tree_bytes};
  parts.lists = parts.tree.then(list_slots * sizeof(std::int64_t));
  parts.fields = parts.lists.then(candidates * sizeof(Key));
  parts.sorted_fields = parts.fields.then(candidates * sizeof(Key));
  parts.order = parts.sorted_fields.then(candidates * sizeof(std::int64_t));
  parts.sort = parts.order.then(sort_bytes);
  return parts;
}

}  // namespace warpbook::detail::top_k
