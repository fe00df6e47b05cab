// unique, as a Selection for detail/select/block.cuh.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/runs/keys.cuh"

namespace warpbook::detail::runs {

template <class Policy, class Keys, class RunKeys>
struct Unique {
  using Key = ValueOf<Keys>;
  using Total = std::uint64_t;  // The heads.
  static constexpr std::size_t item_bytes = sizeof(Key);
  static constexpr unsigned items_per_thread =
      select_items_per_thread<Key>(Policy::bytes_per_thread, item_bytes);

  struct alignas(128) WarpTile {
    Key keys[warp_threads * items_per_thread];
    unsigned heads;
  };

  KeyColumn<Keys, RunKeys> column;

  __device__ __forceinline__ void prefetch(std::uint64_t first, unsigned count) const {
    column.prefetch(first, count);
  }

  __device__ __forceinline__ Total start(WarpTile& warp_tile, const WarpTileItems& items) const {
    const unsigned heads =
        column.template find_runs<items_per_thread>(warp_tile.keys, items).in_warp_tile.heads;
    if (own_lane() == 0) warp_tile.heads = heads;
    return heads;
  }

  __device__ __forceinline__ std::uint64_t finish(WarpTile& warp_tile,
                                                  const WarpTileItems& /*items*/,
                                                  Total before) const {
    column.store(warp_tile.keys, warp_tile.heads, before);
    return before + warp_tile.heads;
  }
};

}  // namespace warpbook::detail::runs
