// The sizes that choose the flat sort's path, and the scratch that the paths need.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cuda/cmath>

#include "warpbook/detail/sort/arguments.cuh"
#include "warpbook/detail/sort/msd/scratch.cuh"
#include "warpbook/detail/sort/plan.cuh"
#include "warpbook/detail/sort/scratch.cuh"
#include "warpbook/detail/sort/tiles.cuh"

namespace warpbook::detail::sort {

template <class Policy, class Key>
using SmallTile = Tile<cuda::ceil_div<int>(Policy::small_threads, warp_threads) * warp_threads,
                       Policy::small_key_bytes_per_thread / (sizeof(Key) == 8 ? 8 : 4)>;

// Passes cost more with more digits, so merging pays for longer.
template <class Policy, class Key>
constexpr std::uint64_t max_to_merge(int key_digits) {
  static_assert(Policy::most_to_merge <= 1 << 24, "A radix sort merges at most 2^24 items.");
  return std::max<std::uint64_t>(Policy::most_to_merge * std::min(key_digits, 3) / 3,
                                 SmallTile<Policy, Key>::size);
}

// Tiles shrink until they fill whole waves, of at most this many blocks.
inline constexpr std::uint64_t widest_wave = 256;

template <class Key, class Value>
inline constexpr bool can_take_msd = sizeof(Key) == 4 && !is_value<Value>;

template <class Policy, class Key, class Value>
constexpr ScratchLayout flat_scratch_layout(std::uint64_t count, bool is_in_place) {
  require_types<Policy, Key, Value>();
  using Bits = Unsigned<sizeof(Key)>;
  using Moved = ValueBits<Value>;
  constexpr int tile = PassTiles<Policy, Bits, Moved>::smallest;
  const std::uint64_t buckets = can_leave_buckets<Key, Value> ? count : 0;
  constexpr int min_threads = std::min(Policy::medium_threads, Policy::large_threads);
  const std::uint64_t tiles =
      cuda::ceil_div<std::uint64_t>(count, tile) + std::min(count / min_threads, widest_wave);
  // The single pass of one-byte keys goes straight to the output, unless that is the input.
  std::uint64_t spares =
      sizeof(Key) > 1 || is_in_place ? count : std::min(count, max_to_merge<Policy, Bits>(1));
  // The MSD sort's scratch is the spare array, which is large enough under any likely policy.
  if (can_take_msd<Key, Value> && count >= Policy::fewest_for_msd) {
    spares = std::max(spares, msd::scratch_bytes(count) / sizeof(Key));
  }
  return scratch_layout<Bits, Moved>(sizeof(Plan<Bits>),
                                     list_capacity<Bits>(buckets, buckets, tile), tiles, spares);
}

}  // namespace warpbook::detail::sort
