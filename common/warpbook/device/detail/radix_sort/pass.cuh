// Large inputs: one stable pass by one digit, which reads and writes each item once, as in the
// Onesweep sort of Adinets and Merrill. Blocks stay resident and take tiles in order.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/block/radix_rank.cuh"
#include "warpbook/detail/build.h"
#include "warpbook/detail/key_order.cuh"
#include "warpbook/detail/launcher.cuh"
#include "warpbook/device/detail/radix_sort/items.cuh"
#include "warpbook/device/detail/radix_sort/look_back.cuh"
#include "warpbook/device/detail/radix_sort/plan.cuh"
#include "warpbook/device/detail/radix_sort/store.cuh"

namespace warpbook::detail::radix_sort {

template <class Tile, class Order, class Value>
struct PassStorage {
  static_assert(Tile::threads >= digits && Tile::threads % warp_threads == 0,
                "A pass needs whole warps, and a thread for each of 256 digits.");
  using Rank = BlockRadixRank<Tile::threads, Tile::items_per_thread, digit_bits>;

  SortedTile<Tile::threads, Tile::size, typename Order::Key, Value> sorted;
  typename Rank::Storage rank;
  // Read anew after a barrier, which stops the compiler from keeping every key's digit.
  typename Order::Digit digit_of;
  unsigned first_tile;
  alignas(16) unsigned next_tile;  // Out of reach of a widened read of those two.
};

// Loads a thread's share of a warp-striped tile. `left` counts from its first item to the end.
template <class T, class Register, int Count>
__device__ void load_items(const T* first, int left, Register padding, Register (&items)[Count]) {
#pragma unroll
  for (int item = 0; item < Count; ++item) {
    items[item] = item * warp_threads < left ? first[std::ptrdiff_t{item} * warp_threads] : padding;
  }
}

inline namespace WARPBOOK_DETAIL_BUILD {

// A count on the host must fill at least one tile.
template <class Tile, class Order, class Value, class Count, class Key = typename Order::Key>
__global__ void __launch_bounds__(Tile::threads, Tile::blocks_per_multiprocessor)
    sort_by_digit(Arrays<Key, Value> arrays, Count counted, Order order, Plan* plan,
                  bool is_shortcut, int step_number, LookBack look_back) {
  Step& step = is_shortcut ? plan->shortcut[step_number] : plan->full_sort[step_number];
  const bool takes_tiles = threadIdx.x == Tile::threads - 1;
  const auto take_tile = [&] { return takes_tiles ? step.tiles.draw() : 0; };
  const unsigned first_tile = take_tile();  // First, so that its trip to L2 overlaps the plan's.
  if (!step.is_needed || (!is_shortcut && plan->needs_full_sort == 0)) return;

  const std::uint64_t total = counted.read();
  using Storage = PassStorage<Tile, Order, Value>;
  auto& storage = dynamic_shared<Storage>();
  typename Storage::Rank rank(storage.rank);
  const auto from = arrays.source(step.from);
  const auto to = arrays.destination(step.to);
  const int digit = threadIdx.x;  // The first 256 threads each look after one.
  const std::uint64_t digit_start = digit < digits ? plan->starts[step.place][digit] : 0;
  if (takes_tiles) {
    storage.first_tile = first_tile;
    storage.digit_of = order.digit(step.place);
  }
  __syncthreads();

  typename Order::Word keys[Tile::items_per_thread];
  Value values[Tile::items_per_thread]{};
  bool is_loaded = false;
  for (unsigned tile = storage.first_tile; std::uint64_t{tile} * Tile::size < total;) {
    const std::uint64_t start = std::uint64_t{tile} * Tile::size;
    const int size = total - start < Tile::size ? total - start : Tile::size;
    if (!is_loaded) {  // Only the block's first tile, and a partial one.
      const std::uint64_t first = start + rank.position(0);
      const int left = size - rank.position(0);
      load_items(from.keys + first, left, order.last_key(), keys);
      if constexpr (is_value<Value>) load_items(from.values + first, left, Value{}, values);
      if (takes_tiles && tile == first_tile) storage.next_tile = take_tile();
    }

    // 1. Count, and tell the later tiles at once.
    rank.count_digits(keys, storage.digit_of);
    if (digit < digits) look_back.post_count(tile, digit, rank.digit_count(digit));

    // 2. Sort into shared memory. As each item leaves its register the next tile's is loaded there,
    // so memory works while the block ranks. If no whole tile is next, tile 0 stands in for it,
    // which saves a test. A count on the device may not fill tile 0.
    const unsigned next_tile = storage.next_tile;
    is_loaded = (std::uint64_t{next_tile} + 1) * Tile::size <= total;
    const auto next = std::uint64_t{is_loaded ? next_tile : 0} * Tile::size + rank.position(0);
    rank.for_each_rank(keys, storage.digit_of, [&](int item, int position) {
      storage.sorted.put(position, keys[item], values[item]);
      if (Count::is_on_device && !is_loaded) return;
      const int ahead = item * warp_threads;
      keys[item] = (from.keys + next)[ahead];
      if constexpr (is_value<Value>) values[item] = (from.values + next)[ahead];
    });

    // 3. Learn where each digit's run goes. The padding was ranked last, and is cut off here.
    const unsigned tile_after_next = take_tile();
    if (digit < digits) {
      const int offset = rank.digit_offset(digit);
      const int count = rank.digit_count(digit);
      const std::uint64_t before = look_back.count_before(tile, digit, count);
      storage.sorted.set_run({digit_start + before, offset, min(count, size - offset)});
    }
    __syncthreads();

    // 4. Write the runs.
    storage.sorted.store(to);
    if (takes_tiles) storage.next_tile = tile_after_next;
    tile = next_tile;
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::radix_sort
