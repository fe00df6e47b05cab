// Small inputs, second launch: merges all the sorted tiles at once. A key's final position is the
// number of keys that go before it, which a binary search of each tile finds. The work grows as the
// square of the count, but no block waits for another.
#pragma once

#include <cuda_runtime.h>

#include "warpbook/detail/build.h"
#include "warpbook/detail/key_order.cuh"
#include "warpbook/device/detail/radix_sort/items.cuh"

namespace warpbook::detail::radix_sort {

inline constexpr int merge_keys = 128;  // For each block.
inline constexpr int merge_groups = 4;  // Of a thread for each key. They share the tiles out.
inline constexpr int merge_threads = merge_keys * merge_groups;

// Moves each pointer from the start of a tile past the keys whose field is under its bound. The
// searches go in step, since each step of one waits for a load.
template <int Size, class Order, class Key, int Searches>
__device__ void pass_keys_under(const Key* (&at)[Searches],
                                const typename Order::Word (&bounds)[Searches],
                                const Order& order) {
  constexpr int step = Size > 1 ? Size / 2 : 1;
#pragma unroll
  for (int i = 0; i < Searches; ++i) {
    if (order.field(__ldg(at[i] + step - 1)) < bounds[i]) at[i] += step;
  }
  if constexpr (Size > 1) pass_keys_under<Size - step>(at, bounds, order);
}

inline namespace WARPBOOK_DETAIL_BUILD {

// The last tile is padded with keys that go before none.
template <int TileSize, class Order, class Value, class Count, class Key = typename Order::Key>
__global__ void __launch_bounds__(merge_threads)
    merge_tiles(Items<Key, Value> from, Items<Key, Value> to, Count counted, Order order) {
  const auto count = static_cast<int>(counted.read());
  if (Count::is_on_device && static_cast<int>(blockIdx.x) * merge_keys >= count) return;
  constexpr int searches = 4;
  const int group = threadIdx.x / merge_keys;
  const int slot = threadIdx.x % merge_keys;
  const int index = blockIdx.x * merge_keys + slot;
  const int tiles = (count + TileSize - 1) / TileSize;
  const int own_tile = index / TileSize;
  const Key key = from.keys[min(index, count - 1)];
  const auto field = order.field(key);

  int before = 0;
  for (int first = group * searches; first < tiles; first += merge_groups * searches) {
    const Key* at[searches];
    typename Order::Word bounds[searches];
#pragma unroll
    for (int i = 0; i < searches; ++i) {
      at[i] = from.keys + min(first + i, tiles - 1) * TileSize;
      bounds[i] = first + i < own_tile ? field + 1 : field;  // An earlier tile wins a tie.
    }
    pass_keys_under<TileSize>(at, bounds, order);
#pragma unroll
    for (int i = 0; i < searches; ++i) {
      const int tile = first + i;
      if (tile >= tiles || tile == own_tile) continue;
      const bool bound_overflowed = bounds[i] < field;
      before += bound_overflowed ? TileSize : static_cast<int>(at[i] - from.keys) - tile * TileSize;
    }
  }

  __shared__ int before_by_group[merge_groups][merge_keys];
  before_by_group[group][slot] = before;
  __syncthreads();
  if (group != 0 || index >= count) return;
  int position = index % TileSize;
  for (const auto& of_group : before_by_group) position += of_group[slot];
  to.keys[position] = key;
  if constexpr (is_value<Value>) to.values[position] = from.values[index];
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::radix_sort
