// run_length_encode, as a Selection for detail/select/block.cuh.
//
// A length is the distance from one tail to the next. So a warp tile keeps only a bit for each
// item, and makes the lengths in the keys' memory once those are stored.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "warpbook/detail/runs/keys.cuh"

namespace warpbook::detail::runs {

template <class Policy, class Keys, class RunKeys, class Lengths>
struct Encode {
  using Key = ValueOf<Keys>;
  using Total = RunTotal<std::uint64_t>;
  using End = std::uint16_t;  // The position after a tail.
  static constexpr std::size_t item_bytes = sizeof(Key);
  static constexpr unsigned items_per_thread =
      select_items_per_thread<Key>(std::max(Policy::bytes_per_thread, 8) - sizeof(std::uint64_t),
                                   std::max(sizeof(Key), sizeof(End)));

  struct alignas(128) WarpTile {
    Key keys[std::size_t{warp_threads} * items_per_thread *
             (sizeof(Key) < sizeof(End) ? sizeof(End) : 1)];
    ItemMask<items_per_thread> tails[warp_threads];
    RunCounts counts;
  };

  KeyColumn<Keys, RunKeys> column;
  Lengths lengths;

  __device__ __forceinline__ void prefetch(std::uint64_t first, unsigned count) const {
    column.prefetch(first, count);
  }

  __device__ __forceinline__ Total start(WarpTile& warp_tile, const WarpTileItems& items) const {
    const FoundRuns<items_per_thread> found =
        column.template find_runs<items_per_thread>(warp_tile.keys, items);
    warp_tile.tails[own_lane()] = found.tails;
    if (own_lane() == 0) warp_tile.counts = found.in_warp_tile;
    const unsigned lanes = __ballot_sync(whole_warp, found.heads != 0);
    const unsigned own_last = own_lane() * items_per_thread + 63 - __clzll(found.heads);
    const unsigned last_head = lanes == 0 ? 0 : from_lane(own_last, 31 - __clz(lanes));
    return {found.in_warp_tile.heads, items.count - last_head};
  }

  __device__ __forceinline__ std::uint64_t finish(WarpTile& warp_tile,
                                                  const WarpTileItems& /*items*/,
                                                  const Total& before) const {
    const RunCounts counts = warp_tile.counts;
    column.store(warp_tile.keys, counts.heads, before.heads);
    if (counts.tails > 0) store_lengths(warp_tile, counts, before);
    return before.heads + counts.heads;
  }

 private:
  __device__ __forceinline__ void store_lengths(WarpTile& warp_tile, const RunCounts& counts,
                                                const Total& before) const {
    ItemMask<items_per_thread> tails = warp_tile.tails[own_lane()];
    End* const ends = reinterpret_cast<End*>(warp_tile.keys);
    End* own = ends + warp_prefix(count_bits(tails)).before;
    __syncwarp();
    for (; tails != 0; tails &= tails - 1) *own++ = own_lane() * items_per_thread + __ffsll(tails);
    __syncwarp();

    const Lengths results = detail::advanced(lengths, counts.first_result(before.heads));
    const std::uint64_t earlier = counts.continues ? before.last : 0;
    for (unsigned i = own_lane(); i < counts.tails; i += warp_threads) {
      const std::uint64_t length = i == 0 ? earlier + ends[0] : ends[i] - ends[i - 1];
      *detail::advanced(results, i) = detail::convert<TotalFor<std::uint64_t*, Lengths>>(length);
    }
  }
};

}  // namespace warpbook::detail::runs
