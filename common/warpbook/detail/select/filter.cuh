// A filter or a partition, as a Selection for detail/select/block.cuh.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "warpbook/detail/core/iterators.cuh"
#include "warpbook/detail/core/prefetch.cuh"
#include "warpbook/detail/core/warp_tile_load.cuh"
#include "warpbook/detail/core/warp_tile_store.cuh"
#include "warpbook/detail/select/thread.cuh"

namespace warpbook::detail {

// Where a filter's rejected values go.
struct Nowhere {};

template <class Policy, class Input, class Test, class Output, class Rejected>
struct Filter {
  using T = ValueOf<Input>;
  using Total = std::uint64_t;  // The values kept.
  static constexpr bool is_partition = !std::is_same_v<Rejected, Nowhere>;
  static constexpr std::size_t item_bytes = sizeof(T) + Test::flag_bytes;
  static constexpr unsigned items_per_thread =
      select_items_per_thread<T>(Policy::bytes_per_thread, item_bytes);
  static constexpr unsigned warp_tile_size = warp_threads * items_per_thread;

  struct alignas(128) WarpTile {
    // The rejected values follow the kept ones, from the next whole pack on.
    T values[warp_tile_size + (is_partition ? pack_size<T> : 0)];
    alignas(16) typename Test::Flag flags[Test::flag_bytes > 0 ? warp_tile_size : 1];
    unsigned kept;
  };

  Input values;
  Test test;
  Output selected;
  Rejected rejected;

  __device__ __forceinline__ void prefetch(std::uint64_t first, unsigned count) const {
    detail::prefetch_to_l2(detail::advanced(values, first), count);
    test.prefetch(first, count);
  }

  __device__ __forceinline__ Total start(WarpTile& warp_tile, const WarpTileItems& items) const {
    detail::load_warp_tile<false>(warp_tile.values, detail::advanced(values, items.first),
                                  items.count);
    test.start_load(warp_tile.flags, items);
    wait_for_warp_tiles();
    const ThreadItems<T, items_per_thread> own(warp_tile.values);
    const ItemMask<items_per_thread> mask = test.kept(own, warp_tile.flags, items);
    const Prefix kept = warp_prefix(count_bits(mask));
    __syncwarp();
    own.write(mask, warp_tile.values + kept.before);
    if constexpr (is_partition) {
      const unsigned rejected_before = own_lane() * items_per_thread - kept.before;
      own.write(~mask & items.item_mask<items_per_thread>(),
                rejected_in(warp_tile, kept.total) + rejected_before);
    }
    if (own_lane() == 0) warp_tile.kept = kept.total;
    return kept.total;
  }

  __device__ __forceinline__ std::uint64_t finish(WarpTile& warp_tile, const WarpTileItems& items,
                                                  Total before) const {
    const unsigned kept = warp_tile.kept;
    if (kept > 0) {
      detail::store_warp_tile(detail::advanced(selected, before), warp_tile.values, kept);
    }
    if constexpr (is_partition) {
      detail::store_warp_tile(detail::advanced(rejected, items.first - before),
                              rejected_in(warp_tile, kept), items.count - kept);
    }
    return before + kept;
  }

 private:
  __device__ static T* rejected_in(WarpTile& warp_tile, unsigned kept) {
    return warp_tile.values + (kept + pack_size<T> - 1) / pack_size<T> * pack_size<T>;
  }
};

}  // namespace warpbook::detail
