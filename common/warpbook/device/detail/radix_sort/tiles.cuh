// Small inputs, first launch: each block sorts one tile, by every digit, in shared memory.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/block/radix_rank.cuh"
#include "warpbook/detail/build.h"
#include "warpbook/detail/key_order.cuh"
#include "warpbook/detail/launcher.cuh"
#include "warpbook/device/detail/radix_sort/items.cuh"

namespace warpbook::detail::radix_sort {

template <class Tile, class Key, class Value>
struct TileSortStorage {
  using Rank = BlockRadixRank<Tile::threads, Tile::items_per_thread, digit_bits>;
  static_assert(Tile::size <= 65536, "A position in a tile must fit in 16 bits.");

  typename Rank::Storage rank;
  Key keys[Tile::size];
  // Where each key came from. That is smaller than a value, so it travels in its stead.
  std::uint16_t origins[is_value<Value> ? Tile::size : 1];
};

inline namespace WARPBOOK_DETAIL_BUILD {

// Where there are tiles to merge, the last one's padding is stored too.
template <class Tile, class Order, class Value, class Count, class Key = typename Order::Key>
__global__ void __launch_bounds__(Tile::threads)
    sort_tiles(Items<const Key, const Value> from, Items<Key, Value> to, Count count, Order order) {
  using Storage = TileSortStorage<Tile, Key, Value>;
  auto& storage = dynamic_shared<Storage>();
  typename Storage::Rank rank(storage.rank);

  const int start = blockIdx.x * Tile::size;
  const int size = static_cast<int>(count.read()) - start;
  if (Count::is_on_device && size <= 0) return;

  // Padding starts last and sorts last, so it stays past the real keys.
  typename Order::Word keys[Tile::items_per_thread];
  int origins[Tile::items_per_thread];
#pragma unroll
  for (int item = 0; item < Tile::items_per_thread; ++item) {
    origins[item] = rank.position(item);
    keys[item] = origins[item] < size ? from.keys[start + origins[item]] : order.last_key();
  }

#pragma unroll 1
  for (int place = 0; place < order.places; ++place) {
    rank.count_digits(keys, order.digit(place));
    rank.for_each_rank(keys, order.digit(place), [&](int item, int position) {
      storage.keys[position] = keys[item];
      if constexpr (is_value<Value>) storage.origins[position] = origins[item];
    });
    __syncthreads();
#pragma unroll
    for (int item = 0; item < Tile::items_per_thread; ++item) {
      keys[item] = storage.keys[rank.position(item)];
      if constexpr (is_value<Value>) origins[item] = storage.origins[rank.position(item)];
    }
  }

  // All loads before any store, which the compiler must assume could change what they read.
  Value values[Tile::items_per_thread];
#pragma unroll
  for (int item = 0; item < Tile::items_per_thread; ++item) {
    if constexpr (is_value<Value>) {
      if (rank.position(item) < size) values[item] = from.values[start + origins[item]];
    }
  }
#pragma unroll
  for (int item = 0; item < Tile::items_per_thread; ++item) {
    const int position = rank.position(item);
    if (position < size || gridDim.x > 1) to.keys[start + position] = keys[item];
    if constexpr (is_value<Value>) {
      if (position < size) to.values[start + position] = values[item];
    }
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::radix_sort
