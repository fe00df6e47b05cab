// The host's side of the stages that the flat and the segmented sort share.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cuda/cmath>
#include <utility>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/launcher.cuh"
#include "warpbook/detail/sort/histogram.cuh"
#include "warpbook/detail/sort/lists.cuh"
#include "warpbook/detail/sort/merge.cuh"
#include "warpbook/detail/sort/pass.cuh"
#include "warpbook/detail/sort/scratch.cuh"
#include "warpbook/detail/sort/tile_sort.cuh"

namespace warpbook::detail::sort {

// What the host knows of the segments' lengths.
struct Lengths {
  std::uint64_t shortest;
  std::uint64_t longest;
};

template <class Key, class Value>
unsigned largest_group_size(std::size_t max_shared_bytes) {
  using Sizes = ThreadGroups<Key>;
  const bool has_big_block =
      sizeof(TileSortStorage<typename Sizes::Big, Key, Value>) <= max_shared_bytes;
  return has_big_block ? Sizes::Big::size : Sizes::Block::size;
}

// Segments of up to `longest_unlisted` items are sorted some other way.
template <class Key, class Value>
Lists make_lists(const ScratchLayout& layout, void* scratch, ListCounters* counters,
                 std::size_t max_shared_bytes, int tile_size, unsigned longest_unlisted) {
  using Sizes = ThreadGroups<Key>;
  const unsigned largest = largest_group_size<Key, Value>(max_shared_bytes);
  Lists lists{};
  lists.longest_unlisted = longest_unlisted;
  const unsigned sizes[work_kinds] = {Sizes::Warp::size, Sizes::TwoWarps::size, Sizes::Block::size,
                                      largest, largest};
  for (int kind = 0; kind < work_kinds; ++kind) {
    WorkList& list = lists.work_items[kind];
    list.entries = layout.work_items[kind].in<std::uint64_t>(scratch);
    list.added = &counters->work_items[kind];
    list.capacity = layout.capacity.work_items[kind];
    list.tile_size = sizes[kind];
    lists.longest[kind] = std::max(sizes[kind], longest_unlisted);
  }
  lists.longest[for_merging] = std::max<unsigned>(largest, Sizes::longest_merged);

  LongSegments& segments = lists.long_segments;
  segments.totals = &counters->long_totals;
  segments.segments = layout.long_segments.in<LongSegment>(scratch);
  segments.tiles = layout.long_tiles.in<TileExtent>(scratch);
  segments.counts = layout.counts.in<unsigned long long>(scratch);
  segments.segment_capacity = static_cast<unsigned>(layout.capacity.long_segments);
  segments.tile_capacity = static_cast<unsigned>(layout.capacity.long_tiles);
  segments.key_digits = sizeof(Key);
  segments.tile_size = tile_size;
  return lists;
}

// Large tiles need shared memory, and work for most of the GPU.
template <class Policy, class Order, class Value>
bool takes_large_tiles(std::uint64_t items, std::size_t max_shared_bytes) {
  using Large = typename PassTiles<Policy, typename Order::Key, Value>::Large;
  static_assert(Policy::fewest_large_tiles >= 1 && Policy::most_pass_blocks >= 1,
                "A radix sort's passes need a whole tile and a block.");
  return items / Large::size >= Policy::fewest_large_tiles &&
         sizeof(PassStorage<Large, Order, Value>) <= max_shared_bytes;
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Group, class Order, class Key, class Value>
void launch_tile_sort(Launcher& launcher, const Arrays<Key, Value>& arrays,
                      const TileWork& work_items, std::uint64_t most_work_items,
                      const Order& order) {
  constexpr int groups = groups_per_block<Group>;
  const std::uint64_t blocks =
      std::min(cuda::ceil_div<std::uint64_t>(most_work_items, groups),
               Group::blocks_per_multiprocessor * launcher.multiprocessors());
  launcher.launch_overlapping(
      sort_segment_tiles<Group, Order, Value>,
      {blocks, groups * Group::threads, groups * sizeof(TileSortStorage<Group, Key, Value>)},
      arrays, work_items, order);
}

template <class Group, int ItemsPerThread, class Order, class Key, class Value, class WorkItems>
void launch_merge(Launcher& launcher, const Arrays<Key, Value>& arrays, const WorkItems& work_items,
                  const Order& order, std::uint64_t blocks) {
  launcher.launch_overlapping(merge_chunks<Group, ItemsPerThread, Order, Value, WorkItems>,
                              {blocks, Group::threads, sizeof(typename Order::Word) * Group::size},
                              arrays, work_items, order);
}

// Sorts all that is listed but the long segments. Returns whether there can be any of those.
template <class Order, class Key, class Value>
bool sort_listed_work(Launcher& launcher, const Arrays<Key, Value>& arrays, const Lists& lists,
                      const Lengths& lengths, const Order& order) {
  using Sizes = ThreadGroups<Key>;
  const auto can_have = [&](WorkKind kind) {
    const std::uint64_t too_short =
        kind == for_warp ? lists.longest_unlisted : lists.longest[kind - 1];
    return std::max(lengths.shortest, too_short + 1) <=
           std::min<std::uint64_t>(lengths.longest, lists.longest[kind]);
  };
  bool is_first = true;
  const auto sort = [&](auto group, WorkKind kind) {
    if (!can_have(kind)) return;
    TileWork work{};
    work.list = lists.work_items[kind];
    // Chunks go to the spare array, where the other lists lie.
    work.needs_previous_kernel = std::exchange(is_first, false) || kind == for_merging;
    launch_tile_sort<decltype(group)>(launcher, arrays, work, work.list.capacity, order);
  };
  const auto sort_and_merge = [&](auto group) {
    using Group = decltype(group);
    if (!can_have(for_merging)) return;
    sort(group, for_merging);
    launch_merge<Group, Sizes::merge_items_per_thread>(
        launcher, arrays, lists.work_items[for_merging], order,
        Group::blocks_per_multiprocessor * launcher.multiprocessors());
  };
  sort(typename Sizes::Warp{}, for_warp);
  sort(typename Sizes::TwoWarps{}, for_two_warps);
  sort(typename Sizes::Block{}, for_block);
  sort(typename Sizes::Big{}, for_big_block);
  if constexpr (Sizes::longest_merged > 0) {
    if (lists.longest[for_big_block] == Sizes::Big::size) {
      sort_and_merge(typename Sizes::Big{});
    } else {
      sort_and_merge(typename Sizes::Block{});
    }
  }
  return lengths.longest > lists.longest[for_merging];
}

template <class Order, class Key, class Value>
void launch_histogram(Launcher& launcher, const Arrays<Key, Value>& arrays,
                      const LongSegments& segments, const Order& order, Progress* progress,
                      std::uint64_t* look_back_words) {
  constexpr std::uint64_t min_keys = histogram_threads * pack_size<Key>;
  const std::uint64_t slots = std::uint64_t{segments.tile_capacity} * segments.tile_size;
  // One multiprocessor is left free, since the flat sort's plan is made at the same time.
  const std::uint64_t blocks =
      std::max(std::min(cuda::ceil_div<std::uint64_t>(arrays.bound, min_keys),
                        launcher.multiprocessors() - 1),
               cuda::ceil_div<std::uint64_t>(slots, std::uint64_t{1} << 31U));
  launcher.launch_overlapping(count_digits<Order>, {blocks, histogram_threads}, arrays.input.keys,
                              segments, order, progress, look_back_words);
}

template <class Policy, class Tile, class Carried, class Order, class Key, class Value>
void launch_passes(Launcher& launcher, const Arrays<Key, Value>& arrays,
                   const LongSegments& segments, const Order& order, Progress* progress,
                   std::uint64_t* look_back_words) {
  launch_histogram(launcher, arrays, segments, order, progress, look_back_words);
  const std::uint64_t blocks =
      std::min({std::uint64_t{segments.tile_capacity}, Policy::most_pass_blocks,
                Tile::blocks_per_multiprocessor * launcher.multiprocessors()});
  launcher.launch_overlapping(sort_by_digits<Tile, Carried, Order, Value>,
                              {blocks, Tile::threads, sizeof(PassStorage<Tile, Order, Carried>)},
                              arrays, segments, order, progress, look_back_words);
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::sort
