// Where each region of a sort's scratch lies. The sizes depend on no GPU, and grow with the count.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "warpbook/detail/core/key_order.cuh"
#include "warpbook/detail/core/scratch.h"
#include "warpbook/detail/sort/items.cuh"
#include "warpbook/detail/sort/lists.cuh"
#include "warpbook/detail/sort/pass_schedule.cuh"
#include "warpbook/detail/sort/tiles.cuh"

namespace warpbook::detail::sort {

// What the lists need zeroed.
struct ListCounters {
  Progress progress;
  unsigned long long work_items[work_kinds];
  LongTotals long_totals;
};

// How many entries each list can need, on any GPU.
struct ListCapacity {
  std::uint64_t work_items[work_kinds];
  std::uint64_t long_segments;
  std::uint64_t long_tiles;
};

// With up to `unmerged_items`, the segments that would be merged are long ones.
template <class Key>
constexpr ListCapacity list_capacity(std::uint64_t items, std::uint64_t segments, int smallest_tile,
                                     std::uint64_t unmerged_items = 0) {
  using Sizes = ThreadGroups<Key>;
  const auto longer_than = [&](int length) { return std::min(segments, items / (length + 1)); };
  const std::uint64_t over_block = longer_than(Sizes::Block::size);
  const std::uint64_t are_long =
      std::max(longer_than(std::max(Sizes::longest_merged, Sizes::Block::size)),
               std::min(longer_than(Sizes::Big::size), unmerged_items / Sizes::Big::size));
  return {{longer_than(longest_short_bucket), longer_than(Sizes::Warp::size),
           longer_than(Sizes::TwoWarps::size), over_block,
           Sizes::longest_merged == 0 ? 0 : items / Sizes::Block::size + over_block},
          are_long,
          segments == 0 ? 0 : items / smallest_tile + are_long};
}

struct ScratchLayout {
  ListCapacity capacity;
  ScratchRegion work_items[work_kinds];
  ScratchRegion long_segments;
  ScratchRegion long_tiles;
  ScratchRegion counts;
  ScratchRegion keys_left;
  ScratchRegion look_back;
  ScratchRegion spare_keys;
  ScratchRegion spare_values;

  // The regions count from the first cache line that begins inside the scratch.
  [[nodiscard]] constexpr std::size_t bytes() const { return spare_values.end() + line_bytes; }
};

// The regions that follow `header`. The lists of the smaller thread groups lie in the spare keys,
// which nothing writes until those lists are done with.
template <class Key, class Value>
constexpr ScratchLayout scratch_layout(std::size_t header, const ListCapacity& capacity,
                                       std::uint64_t tiles, std::uint64_t spares) {
  constexpr std::size_t word = sizeof(std::uint64_t);
  ScratchLayout layout{};
  layout.capacity = capacity;
  layout.work_items[for_big_block] =
      ScratchRegion{0, header}.then(capacity.work_items[for_big_block] * word);
  layout.work_items[for_merging] =
      layout.work_items[for_big_block].then(capacity.work_items[for_merging] * word);
  layout.long_segments =
      layout.work_items[for_merging].then(capacity.long_segments * sizeof(LongSegment));
  layout.long_tiles = layout.long_segments.then(capacity.long_tiles * sizeof(TileExtent));
  layout.counts = layout.long_tiles.then(capacity.long_segments * sizeof(Key) * radix * word);
  layout.keys_left = layout.counts.then(sizeof(unsigned));
  layout.look_back = layout.keys_left.then(std::max(tiles, capacity.long_tiles) * radix * word);
  layout.work_items[for_warp] = layout.look_back.then(capacity.work_items[for_warp] * word);
  layout.work_items[for_two_warps] =
      layout.work_items[for_warp].then(capacity.work_items[for_two_warps] * word);
  layout.work_items[for_block] =
      layout.work_items[for_two_warps].then(capacity.work_items[for_block] * word);
  const std::size_t lists_bytes =
      layout.work_items[for_block].end() - layout.work_items[for_warp].offset;
  layout.spare_keys = layout.look_back.then(std::max(spares * sizeof(Key), lists_bytes));
  // Narrowed indices use two halves, each from the start of a line.
  layout.spare_values = layout.spare_keys.then((spares + warp_threads) * bytes_of<Value>);
  return layout;
}

}  // namespace warpbook::detail::sort
