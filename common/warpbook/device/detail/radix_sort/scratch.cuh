// The sizes that choose the flat sort's path, and the scratch that the paths need.
#pragma once

#include <algorithm>
#include <cstdint>

#include "warpbook/detail/launcher.cuh"
#include "warpbook/detail/sorting/arguments.cuh"
#include "warpbook/detail/sorting/scratch.cuh"
#include "warpbook/detail/sorting/sizes.cuh"
#include "warpbook/device/detail/radix_sort/plan.cuh"

namespace warpbook::detail::radix_sort {

template <class Policy, class Key>
using SmallTile = sorting::Tile<divide_up(Policy::small_threads, warp_threads) * warp_threads,
                                Policy::small_key_bytes_per_thread / (sizeof(Key) == 8 ? 8 : 4)>;

// Passes cost more with more digits, so merging pays for longer.
template <class Policy, class Key>
constexpr std::uint64_t most_to_merge(int places) {
  static_assert(Policy::most_to_merge <= 1 << 24, "A radix sort merges at most 2^24 items.");
  return std::max<std::uint64_t>(Policy::most_to_merge * std::min(places, 3) / 3,
                                 SmallTile<Policy, Key>::size);
}

// Tiles shrink until they fill whole waves, of at most this many blocks.
inline constexpr std::uint64_t widest_wave = 256;

template <class Policy, class Key, class Value>
constexpr sorting::ScratchParts scratch_parts(std::uint64_t count, bool is_in_place) {
  sorting::require_types<Policy, Key, Value>();
  using Bits = Unsigned<sizeof(Key)>;
  using Moved = sorting::ValueBits<Value>;
  constexpr int tile = sorting::PassTiles<Policy, Bits, Moved>::smallest;
  const std::uint64_t buckets = can_leave_buckets<Key, Value> ? count : 0;
  constexpr int fewest_threads = std::min(Policy::medium_threads, Policy::large_threads);
  const std::uint64_t tiles =
      divide_up(count, tile) + std::min(count / fewest_threads, widest_wave);
  // The single pass of one-byte keys goes straight to the output, unless that is the input.
  const std::uint64_t spares =
      sizeof(Key) > 1 || is_in_place ? count : std::min(count, most_to_merge<Policy, Bits>(1));
  return sorting::scratch_parts<Bits, Moved>(
      sizeof(Plan<Bits>), sorting::list_room<Bits>(buckets, buckets, tile), tiles, spares);
}

}  // namespace warpbook::detail::radix_sort
