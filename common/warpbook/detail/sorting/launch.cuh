// The host's side of the stages that the flat and the segmented sort share.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "warpbook/detail/build.h"
#include "warpbook/detail/launcher.cuh"
#include "warpbook/detail/sorting/histogram.cuh"
#include "warpbook/detail/sorting/lists.cuh"
#include "warpbook/detail/sorting/merge.cuh"
#include "warpbook/detail/sorting/pass.cuh"
#include "warpbook/detail/sorting/scratch.cuh"
#include "warpbook/detail/sorting/teams.cuh"

namespace warpbook::detail::sorting {

// What the host knows of the segments' lengths.
struct Lengths {
  std::uint64_t shortest;
  std::uint64_t longest;
};

template <class Key, class Value>
Lists make_lists(const ScratchParts& parts, void* scratch, ListCounters* counters,
                 std::size_t most_shared_bytes, int tile_size, unsigned longest_short) {
  using Sizes = Teams<Key>;
  const bool has_big_team =
      sizeof(TeamStorage<typename Sizes::Big, Key, Value>) <= most_shared_bytes;
  const unsigned largest = has_big_team ? Sizes::Big::size : Sizes::Block::size;
  const ItemCount unused = CountOnHost{0};
  const auto list = [&](PieceKind kind, unsigned team_size) {
    return PieceList{parts.pieces[kind].in<std::uint64_t>(scratch), &counters->pieces[kind],
                     parts.room.pieces[kind], team_size};
  };
  return {longest_short,
          {list(for_warp, Sizes::Warp::size), list(for_two_warps, Sizes::TwoWarps::size),
           list(for_block, Sizes::Block::size), list(for_big_team, largest),
           list(for_merging, largest)},
          {Sizes::Warp::size, Sizes::TwoWarps::size, Sizes::Block::size, largest,
           std::max<unsigned>(largest, Sizes::longest_merged)},
          {&counters->long_totals, parts.long_segments.in<LongSegment>(scratch),
           parts.long_tiles.in<TileSpan>(scratch), parts.counts.in<unsigned long long>(scratch),
           static_cast<unsigned>(parts.room.long_segments),
           static_cast<unsigned>(parts.room.long_tiles), sizeof(Key), tile_size, unused}};
}

// Large tiles need shared memory, and work for most of the GPU.
template <class Policy, class Order, class Value>
bool takes_large_tiles(std::uint64_t items, std::size_t most_shared_bytes) {
  using Large = typename PassTiles<Policy, typename Order::Key, Value>::Large;
  static_assert(Policy::fewest_large_tiles >= 1 && Policy::most_pass_blocks >= 1,
                "A radix sort's passes need a whole tile and a block.");
  return items / Large::size >= Policy::fewest_large_tiles &&
         sizeof(PassStorage<Large, Order, Value>) <= most_shared_bytes;
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Team, class Order, class Key, class Value>
void launch_teams(Launcher& launcher, const Arrays<Key, Value>& arrays, const PieceList& pieces,
                  const Order& order) {
  constexpr int teams = teams_per_block<Team>;
  const std::uint64_t blocks = std::min(
      divide_up(pieces.room, teams), Team::blocks_per_multiprocessor * launcher.multiprocessors());
  launcher.launch_overlapping(
      sort_pieces<Team, Order, Value>,
      {blocks, teams * Team::threads, teams * sizeof(TeamStorage<Team, Key, Value>)}, arrays,
      pieces, order);
}

template <class Team, int Rows, class Order, class Key, class Value, class Pieces>
void launch_merge(Launcher& launcher, const Arrays<Key, Value>& arrays, const Pieces& pieces,
                  const Order& order, std::uint64_t blocks) {
  launcher.launch_overlapping(merge_chunks<Team, Rows, Order, Value, Pieces>,
                              {blocks, Team::threads, sizeof(typename Order::Word) * Team::size},
                              arrays, pieces, order);
}

// Sorts all that is listed but the long segments. Returns whether there can be any of those.
template <class Order, class Key, class Value>
bool sort_listed_pieces(Launcher& launcher, const Arrays<Key, Value>& arrays, const Lists& lists,
                        const Lengths& lengths, const Order& order) {
  using Sizes = Teams<Key>;
  const auto can_have = [&](PieceKind kind) {
    const std::uint64_t too_short =
        kind == for_warp ? lists.longest_short : lists.longest[kind - 1];
    return std::max(lengths.shortest, too_short + 1) <=
           std::min<std::uint64_t>(lengths.longest, lists.longest[kind]);
  };
  const auto sort = [&](auto team, PieceKind kind) {
    if (can_have(kind)) launch_teams<decltype(team)>(launcher, arrays, lists.pieces[kind], order);
  };
  const auto sort_and_merge = [&](auto team) {
    using Team = decltype(team);
    if (!can_have(for_merging)) return;
    sort(team, for_merging);
    launch_merge<Team, Sizes::merge_rows>(
        launcher, arrays, lists.pieces[for_merging], order,
        Team::blocks_per_multiprocessor * launcher.multiprocessors());
  };
  sort(typename Sizes::Warp{}, for_warp);
  sort(typename Sizes::TwoWarps{}, for_two_warps);
  sort(typename Sizes::Block{}, for_block);
  sort(typename Sizes::Big{}, for_big_team);
  if constexpr (Sizes::longest_merged > 0) {
    if (lists.longest[for_big_team] == Sizes::Big::size) {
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
  constexpr std::uint64_t fewest_keys = histogram_threads * pack_size<Key>;
  const std::uint64_t slots = std::uint64_t{segments.tile_room} * segments.tile_size;
  // One multiprocessor is left free, since the flat sort's plan is made at the same time.
  const std::uint64_t blocks =
      std::max(std::min(divide_up(arrays.bound, fewest_keys), launcher.multiprocessors() - 1),
               divide_up(slots, std::uint64_t{1} << 31U));
  launcher.launch_overlapping(count_digits<Order>, {blocks, histogram_threads}, arrays.input.keys,
                              segments, order, progress, look_back_words);
}

template <class Policy, class Tile, class Passed, class Order, class Key, class Value>
void sort_in_passes(Launcher& launcher, const Arrays<Key, Value>& arrays,
                    const LongSegments& segments, const Order& order, Progress* progress,
                    std::uint64_t* look_back_words) {
  launch_histogram(launcher, arrays, segments, order, progress, look_back_words);
  const std::uint64_t blocks =
      std::min({std::uint64_t{segments.tile_room}, Policy::most_pass_blocks,
                Tile::blocks_per_multiprocessor * launcher.multiprocessors()});
  launcher.launch_overlapping(sort_by_digits<Tile, Passed, Order, Value>,
                              {blocks, Tile::threads, sizeof(PassStorage<Tile, Order, Passed>)},
                              arrays, segments, order, progress, look_back_words);
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::sorting
