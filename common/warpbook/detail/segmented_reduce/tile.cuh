// One block's share of a segmented reduction.
//
// ragged_partition.cuh divides the work into such tiles.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>

#include "warpbook/detail/core/pack.cuh"
#include "warpbook/detail/core/tile.cuh"
#include "warpbook/detail/core/warp.cuh"

namespace warpbook::detail::segmented_reduce {

template <class Policy, class Total>
struct Shape {
  static_assert(Policy::block_threads % warp_threads == 0 && Policy::block_threads >= 64 &&
                    Policy::block_threads <= 1024,
                "A segmented reduction's policy needs 2 to 32 whole warps.");

  static constexpr int threads = Policy::block_threads;
  // A thread's heads fit in one word.
  static constexpr unsigned items_per_thread =
      pack_size<Total> *
      odd_packs_in<Total>(std::min<std::size_t>(Policy::bytes_per_thread, 32 * sizeof(Total)));
  static constexpr unsigned capacity = items_per_thread * threads;
  // A tile is loaded from a multiple of this many items, so that its loads are aligned. Tiles of
  // wide results have few positions to spare.
  static constexpr unsigned origin_step = sizeof(Total) <= 32 ? 32 : 4;
  static constexpr unsigned steps = capacity - origin_step;  // Items and ends of segments.

  __device__ static std::uint64_t origin_of(std::uint64_t item) {
    return item / origin_step * origin_step;
  }
};

struct TileBounds {
  std::uint64_t origin;  // The index of the item at position 0.
  unsigned begin;        // The positions before it hold items of earlier tiles.
  unsigned end;
  std::uint64_t first_segment;
  unsigned ended;  // How many segments end here. The next is left open, and may have no item yet.

  __device__ TileBounds(std::uint64_t loaded_from, std::uint64_t first_item, unsigned items,
                        std::uint64_t segment, unsigned ends)
      : origin(loaded_from),
        begin(first_item - origin),
        end(begin + items),
        first_segment(segment),
        ended(ends) {}
};

// What a tile leaves in scratch about its first segment, for join.cuh.
template <class Total>
struct FirstSegment {
  std::uint64_t index;
  unsigned first_tile;
  bool ends_here;
  Total partial;  // Of its items in this tile, if it ends here and started earlier.
};

template <class Total>
struct Carries {
  FirstSegment<Total>* firsts;
  Total* open_partials;  // Of the segment that each tile leaves open.
};

}  // namespace warpbook::detail::segmented_reduce
