// The host's side of the sort: chooses a path by the count, and enqueues its stages.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "warpbook/device/detail/launcher.cuh"
#include "warpbook/device/detail/radix_sort/fill.cuh"
#include "warpbook/device/detail/radix_sort/histogram.cuh"
#include "warpbook/device/detail/radix_sort/merge.cuh"
#include "warpbook/device/detail/radix_sort/pass.cuh"
#include "warpbook/device/detail/radix_sort/scratch.cuh"
#include "warpbook/device/detail/radix_sort/ties.cuh"
#include "warpbook/device/detail/radix_sort/tiles.cuh"

namespace warpbook::detail::radix_sort {

constexpr std::uint64_t blocks_for(std::uint64_t count, std::uint64_t per_block) {
  return (count + per_block - 1) / per_block;
}

template <class Tile, class Order, class Key, class Value>
void sort_by_merging(Launcher& launcher, const Arrays<Key, Value>& arrays, const Order& order) {
  const auto count = static_cast<int>(arrays.count);
  const std::uint64_t tiles = blocks_for(count, Tile::size);
  launcher.launch(sort_tiles<Tile, Order, Value>,
                  {tiles, Tile::threads, sizeof(TileSortStorage<Tile, Key, Value>)}, arrays.input,
                  tiles == 1 ? arrays.output : arrays.spare, count, order);
  if (tiles == 1) return;
  launcher.launch(merge_tiles<Tile::size, Order, Value>,
                  {blocks_for(count, merge_keys), merge_threads}, arrays.spare, arrays.output,
                  count, order);
}

// As many blocks as the work has tiles, up to `per_multiprocessor` on each.
inline std::uint64_t resident_blocks(Launcher& launcher, std::uint64_t tiles,
                                     int per_multiprocessor) {
  const int multiprocessors = launcher.attribute(cudaDevAttrMultiProcessorCount);
  return std::min<std::uint64_t>(tiles, std::uint64_t{1} * multiprocessors * per_multiprocessor);
}

template <class Order, class Key, class Value>
void launch_histogram(Launcher& launcher, const Arrays<Key, Value>& arrays, const Order& order,
                      Plan* plan) {
  constexpr std::size_t keys_per_turn =
      sizeof(uint4) / sizeof(Key) * histogram_loads * histogram_threads;
  const std::uint64_t blocks =
      std::max(resident_blocks(launcher, blocks_for(arrays.count, keys_per_turn), 2),
               blocks_for(arrays.count, std::uint64_t{1} << 31U));
  launcher.launch(count_and_plan<Order>, {blocks, histogram_threads}, arrays.input.keys,
                  arrays.count, order, plan);
}

template <class Order>
void sort_by_counting(Launcher& launcher, const Arrays<std::uint8_t, NoValue>& arrays,
                      const Order& order, Plan* plan) {
  launcher.zero(plan, sizeof(Plan));
  launch_histogram(launcher, arrays, order, plan);
  const std::uint64_t tiles = blocks_for(arrays.count, fill_threads * sizeof(uint4));
  launcher.launch(fill_from_counts<Order>, {resident_blocks(launcher, tiles, 8), fill_threads},
                  arrays.output.keys, arrays.count, order, plan);
}

template <class Policy, class Tile, class Order, class Key, class Value>
void sort_in_passes(Launcher& launcher, const Arrays<Key, Value>& arrays, const Order& order,
                    Plan* plan, std::size_t look_back_offset) {
  launcher.zero(plan, look_back_offset + look_back_bytes(arrays.count, Tile::size));
  launch_histogram(launcher, arrays, order, plan);

  const auto pass = sort_by_digit<Tile, Order, Value>;
  constexpr std::size_t shared_bytes = sizeof(PassStorage<Tile, Order, Value>);
  const std::uint64_t most_blocks =
      std::min(blocks_for(arrays.count, Tile::size), Policy::most_pass_blocks);
  const int per_multiprocessor = launcher.occupancy(pass, Tile::threads, shared_bytes);
  const Grid grid{resident_blocks(launcher, most_blocks, per_multiprocessor), Tile::threads,
                  shared_bytes};
  auto* const words = reinterpret_cast<std::uint64_t*>(plan) + look_back_offset / 8;
  int launches = 0;
  const auto launch_steps = [&](bool is_shortcut, int steps) {
    for (int step = 0; step < steps; ++step) {
      launcher.launch(pass, grid, arrays, order, plan, is_shortcut, step,
                      LookBack(words, ++launches));
    }
  };

  if constexpr (sizeof(Key) == 8) {
    if (shortcut_steps(order) > 0) {
      launch_steps(true, shortcut_steps(order));
      const auto ties = break_ties<Order, Value>;
      const std::uint64_t tiles = blocks_for(arrays.count, tie_tile_size);
      const int occupancy = launcher.occupancy(ties, tie_threads, 0);
      launcher.launch(ties, {resident_blocks(launcher, tiles, occupancy), tie_threads}, arrays,
                      order, plan);
    }
  }
  launch_steps(false, order.places);
}

// For at least one item and one bit.
template <class Policy, class Order, class Key, class Value>
void sort(Launcher& launcher, Items<const Key, const Value> input, Items<Key, Value> output,
          std::uint64_t count, const Order& order, void* scratch) {
  const ScratchLayout layout = scratch_layout<Policy, Key, Value>(count);
  const std::size_t to_line = -reinterpret_cast<std::uintptr_t>(scratch) % line_bytes;
  const auto at = [&](std::size_t offset) -> void* {
    return static_cast<char*>(scratch) + to_line + offset;
  };
  const Items<Key, Value> spare{static_cast<Key*>(at(layout.spare_keys)),
                                static_cast<Value*>(at(layout.spare_values))};
  const Arrays<Key, Value> arrays{input, output, spare, count};
  auto* const plan = static_cast<Plan*>(scratch);

  using Sizes = Tiles<Policy, Key, Value>;
  using Large = typename Sizes::Large;
  static_assert(
      Policy::fewest_large_tiles >= 1 && Policy::most_pass_blocks >= 1 &&
          Policy::most_to_merge <= 1 << 24,
      "A radix sort's passes need a whole tile and a block, and it merges at most 2^24 items.");
  if (count <= Sizes::most_to_merge(order.places)) {
    return sort_by_merging<typename Sizes::Small>(launcher, arrays, order);
  }
  if constexpr (item_bytes<Key, Value> == 1) {
    if (order.mask == digits - 1) return sort_by_counting(launcher, arrays, order, plan);
  }
  constexpr int large_bytes = sizeof(PassStorage<Large, Order, Value>);
  if (count / Large::size >= Policy::fewest_large_tiles &&
      large_bytes <= launcher.attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)) {
    return sort_in_passes<Policy, Large>(launcher, arrays, order, plan, layout.look_back);
  }
  sort_in_passes<Policy, typename Sizes::Medium>(launcher, arrays, order, plan, layout.look_back);
}

}  // namespace warpbook::detail::radix_sort
