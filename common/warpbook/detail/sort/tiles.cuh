// How many items each stage of a sort takes at a time.
#pragma once

#include <algorithm>
#include <cstdint>

#include "warpbook/detail/core/key_order.cuh"
#include "warpbook/detail/core/warp.cuh"
#include "warpbook/detail/sort/items.cuh"

namespace warpbook::detail::sort {

// The items per thread that for_each_item needs to cover `items`.
__host__ __device__ constexpr int items_to_cover(unsigned items, int threads, int most) {
  const int even = 2 * ((items + 2 * threads - 1) / (2 * threads));
  return even < most ? even : most;
}

// The items that some threads hold together. `Blocks` should fit on a multiprocessor.
template <int Threads, int ItemsPerThread, int Blocks = 1>
struct Tile {
  static_assert(ItemsPerThread >= 1,
                "A radix sort's policy must give a thread enough bytes for an item.");
  static constexpr int threads = Threads;
  static constexpr int items_per_thread = ItemsPerThread;
  static constexpr int blocks_per_multiprocessor = Blocks;
  static constexpr int size = Threads * ItemsPerThread;

  __host__ __device__ static constexpr int items_per_thread_for(unsigned items) {
    return items_to_cover(items, Threads, ItemsPerThread);
  }
};

// Up to this length, comparing keys with each other costs less than ranking them by digits.
inline constexpr int longest_short_segment = 128;
// Up to this one, comparing each with its whole segment costs less than a sorting network.
inline constexpr int longest_counted_segment = 64;
// Only such buckets of the flat sort are short, since each warp reads that far past its own keys.
inline constexpr int longest_short_bucket = longest_counted_segment;

// The threads that sort a longer segment in shared memory. Where it is large enough, a size is a
// little over a power of two, so that buckets of that mean length still fit.
template <class Key>
struct ThreadGroups {
  static constexpr bool is_wide = sizeof(Key) == 8;
  using Warp = Tile<warp_threads, 18, is_wide ? 6 : 8>;
  using TwoWarps = Tile<2 * warp_threads, 18, is_wide ? 12 : 16>;
  using Block = Tile<256, is_wide ? 16 : 18, is_wide ? 3 : 4>;  // Fits on every GPU.
  using Big = Tile<1024, is_wide ? 14 : 18>;

  // Up to this length, chunks of a segment are sorted and merged. One-byte keys take a single pass,
  // which costs less and needs no spare array.
  static constexpr int longest_merged = sizeof(Key) == 1 ? 0 : 4 * Big::size;
  static constexpr int merge_items_per_thread = is_wide ? 4 : 6;
};

// Up to this many items in segments, the two launches that merge chunks cost more than they can
// save.
inline constexpr std::uint64_t most_items_without_merging = 1 << 20;

// The tiles of a pass. A policy gives bytes of registers a thread, and a narrow key or value still
// takes a whole register.
template <class Policy, class Key, class Value>
struct PassTiles {
  static constexpr int bytes = sizeof(Key) + bytes_of<Value>;
  static constexpr int register_bytes = (sizeof(Key) + 3) / 4 * 4 + (bytes_of<Value> + 3) / 4 * 4;

  // A medium tile of narrow items grows to 40 KiB, so that the look-back needs little scratch.
  static constexpr int medium_items_per_thread =
      std::max(Policy::medium_bytes_per_thread / register_bytes,
               std::min(Policy::medium_bytes_per_thread, (40 << 10) / Policy::medium_threads) /
                   std::max(bytes, 2));

  using Medium =
      Tile<Policy::medium_threads, medium_items_per_thread,
           Policy::medium_threads <= 512 && medium_items_per_thread * register_bytes <= 80 ? 2 : 1>;
  using Large = Tile<Policy::large_threads, Policy::large_bytes_per_thread / register_bytes>;
  static constexpr int smallest = std::min(Medium::size, Large::size);
};

}  // namespace warpbook::detail::sort
