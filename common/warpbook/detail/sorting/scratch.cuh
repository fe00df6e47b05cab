// Where each part of a sort's scratch lies. The sizes depend on no GPU, and grow with the count.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "warpbook/detail/key_order.cuh"
#include "warpbook/detail/launcher.cuh"
#include "warpbook/detail/scratch.h"
#include "warpbook/detail/sorting/items.cuh"
#include "warpbook/detail/sorting/lists.cuh"
#include "warpbook/detail/sorting/sizes.cuh"
#include "warpbook/detail/sorting/steps.cuh"

namespace warpbook::detail::sorting {

// What the lists need zeroed.
struct ListCounters {
  Progress progress;
  unsigned long long pieces[piece_kinds];
  LongTotals long_totals;
};

// How many entries each list can need, on any GPU.
struct ListRoom {
  std::uint64_t pieces[piece_kinds];
  std::uint64_t long_segments;
  std::uint64_t long_tiles;
};

template <class Key>
constexpr ListRoom list_room(std::uint64_t items, std::uint64_t segments, int smallest_tile) {
  using Sizes = Teams<Key>;
  const auto longer_than = [&](int length) { return std::min(segments, items / (length + 1)); };
  const std::uint64_t over_block = longer_than(Sizes::Block::size);
  const std::uint64_t are_long = longer_than(std::max(Sizes::longest_merged, Sizes::Block::size));
  return {{longer_than(longest_short_bucket), longer_than(Sizes::Warp::size),
           longer_than(Sizes::TwoWarps::size), over_block,
           Sizes::longest_merged == 0 ? 0 : items / Sizes::Block::size + over_block},
          are_long,
          segments == 0 ? 0 : items / smallest_tile + are_long};
}

struct ScratchParts {
  ListRoom room;
  ScratchPart pieces[piece_kinds];
  ScratchPart long_segments;
  ScratchPart long_tiles;
  ScratchPart counts;
  ScratchPart look_back;
  ScratchPart spare_keys;
  ScratchPart spare_values;

  // The parts count from the first cache line that begins inside the scratch.
  [[nodiscard]] constexpr std::size_t bytes() const { return spare_values.end() + line_bytes; }
};

inline void* first_line_of(void* scratch) {
  return static_cast<char*>(scratch) + -reinterpret_cast<std::uintptr_t>(scratch) % line_bytes;
}

// The parts that follow `header`. The lists of the smaller teams lie in the spare keys, which
// nothing writes until those lists are done with.
template <class Key, class Value>
constexpr ScratchParts scratch_parts(std::size_t header, const ListRoom& room, std::uint64_t tiles,
                                     std::uint64_t spares) {
  constexpr std::size_t word = sizeof(std::uint64_t);
  ScratchParts parts{};
  parts.room = room;
  parts.pieces[for_big_team] = ScratchPart{0, header}.then(room.pieces[for_big_team] * word);
  parts.pieces[for_merging] = parts.pieces[for_big_team].then(room.pieces[for_merging] * word);
  parts.long_segments = parts.pieces[for_merging].then(room.long_segments * sizeof(LongSegment));
  parts.long_tiles = parts.long_segments.then(room.long_tiles * sizeof(TileSpan));
  parts.counts = parts.long_tiles.then(room.long_segments * sizeof(Key) * digits * word);
  parts.look_back = parts.counts.then(std::max(tiles, room.long_tiles) * digits * word);
  parts.pieces[for_warp] = parts.look_back.then(room.pieces[for_warp] * word);
  parts.pieces[for_two_warps] = parts.pieces[for_warp].then(room.pieces[for_two_warps] * word);
  parts.pieces[for_block] = parts.pieces[for_two_warps].then(room.pieces[for_block] * word);
  const std::size_t lists_bytes = parts.pieces[for_block].end() - parts.pieces[for_warp].offset;
  parts.spare_keys = parts.look_back.then(std::max(spares * sizeof(Key), lists_bytes));
  // Narrowed indices use two halves, each from the start of a line.
  parts.spare_values = parts.spare_keys.then((spares + warp_threads) * bytes_of<Value>);
  return parts;
}

}  // namespace warpbook::detail::sorting
