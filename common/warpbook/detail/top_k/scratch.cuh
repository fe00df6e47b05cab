// Where each region of a top-k's scratch lies.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "warpbook/detail/core/count.cuh"
#include "warpbook/detail/core/scratch.h"
#include "warpbook/detail/radix_select/launch.cuh"
#include "warpbook/detail/top_k/filter.cuh"
#include "warpbook/detail/top_k/small_k.cuh"
#include "warpbook/device/radix_sort.cuh"
#include "warpbook/device/segmented_sort.cuh"

namespace warpbook::detail::top_k {

// For a small k, that is all.
template <class Policy, class Key>
constexpr std::size_t tree_bytes(const Shape& shape) {
  if (shape.longest() <= Policy::most_scanned_per_thread * warp_threads) return 0;
  return std::min(shape.items, max_items) * sizeof(Key) / 15 + (max_levels + 1) * line_bytes;
}

struct PairRegions {
  ScratchRegion keys;
  ScratchRegion indices;
};

struct FilterCounters {
  unsigned long long work;
  Tickets tickets;
};

// It allows for indices of either width.
template <class Key>
struct LargeKLayout {
  using Bits = Unsigned<sizeof(Key)>;

  JobLayout<Bits> jobs;
  std::uint64_t max_tiles;
  bool mirrors_input;  // For ragged segments that have fewer keys than slots.
  ScratchRegion filter_counters{};
  ScratchRegion nodes{};
  ScratchRegion cuts{};
  ScratchRegion filter_work{};
  PairRegions unsorted{};
  PairRegions sorted{};
  ScratchRegion sort{};

  template <class Segments>
  constexpr LargeKLayout(const Segments& segments, const Shape& shape, std::uint64_t k)
      : jobs(shape.segments, shape.items, 1, true),
        max_tiles(shape.items / sieve_tile_size<Bits> + 2 * shape.segments),
        mirrors_input(shape.is_ragged && shape.items < shape.segments * k) {
    filter_counters = jobs.counters().then(sizeof(FilterCounters));
    nodes = filter_counters.then(look_back_nodes(max_tiles) * sizeof(LookBackNode<Tally>));
    cuts = nodes.then(shape.segments * sizeof(Cut<std::uint64_t>));
    filter_work = cuts.then(shape.segments * sizeof(WorkItem));

    const std::uint64_t pairs = mirrors_input ? shape.items : shape.segments * k;
    unsorted.keys = filter_work.then(pairs * sizeof(Key));
    unsorted.indices = unsorted.keys.then(pairs * sizeof(std::int64_t));
    sorted.keys = unsorted.indices.then(unsorted.keys.bytes);
    sorted.indices = sorted.keys.then(unsorted.indices.bytes);
    sort = sorted.indices.then(std::max(sort_bytes<std::int32_t>(segments, shape, k),
                                        sort_bytes<std::int64_t>(segments, shape, k)));
  }

  [[nodiscard]] constexpr std::size_t zeroed_bytes() const {
    return nodes.end() - jobs.counters().offset;
  }

 private:
  template <class Index, class Segments>
  [[nodiscard]] constexpr std::size_t sort_bytes(const Segments& segments, const Shape& shape,
                                                 std::uint64_t k) const {
    if (mirrors_input) return segmented_sort_scratch_bytes<Key, Index>(segments);
    if (shape.segments == 1) return radix_sort_scratch_bytes<Key, Index>(k);
    return segmented_sort_scratch_bytes<Key, Index>(EqualRows(shape.segments, k));
  }
};

// With enough to reach the first cache line.
template <class Policy, class Key, class Segments>
constexpr std::size_t scratch_bytes(const Segments& segments, std::uint64_t k) {
  const Shape shape = top_k::shape_of(segments);
  const bool is_too_large =
      std::max({shape.items, shape.segments, checked_size(shape.segments, k)}) > max_items;
  if (k <= largest_small_k || is_too_large) return tree_bytes<Policy, Key>(shape) + line_bytes;
  return LargeKLayout<Key>(segments, shape, k).sort.end() + line_bytes;
}

}  // namespace warpbook::detail::top_k
