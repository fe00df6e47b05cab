// The host's side of the sort: chooses a path by the count, and enqueues its stages.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "warpbook/detail/build.h"
#include "warpbook/detail/launcher.cuh"
#include "warpbook/device/detail/radix_sort/fill.cuh"
#include "warpbook/device/detail/radix_sort/histogram.cuh"
#include "warpbook/device/detail/radix_sort/merge.cuh"
#include "warpbook/device/detail/radix_sort/pass.cuh"
#include "warpbook/device/detail/radix_sort/scratch.cuh"
#include "warpbook/device/detail/radix_sort/ties.cuh"
#include "warpbook/device/detail/radix_sort/tiles.cuh"

namespace warpbook::detail::radix_sort {

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Tile, class Order, class Key, class Value, class Count>
void sort_by_merging(Launcher& launcher, const Arrays<Key, Value>& arrays, const Count& count,
                     const Order& order) {
  const std::uint64_t tiles = divide_up(count.bound, Tile::size);
  launcher.launch(sort_tiles<Tile, Order, Value, Count>,
                  {tiles, Tile::threads, sizeof(TileSortStorage<Tile, Key, Value>)}, arrays.input,
                  tiles == 1 ? arrays.output : arrays.spare, count, order);
  if (tiles == 1) return;
  launcher.launch(merge_tiles<Tile::size, Order, Value, Count>,
                  {divide_up(count.bound, merge_keys), merge_threads}, arrays.spare, arrays.output,
                  count, order);
}

template <class Order, class Key, class Count>
void launch_histogram(Launcher& launcher, const Key* keys, const Count& count, const Order& order,
                      Plan* plan) {
  const std::uint64_t tiles =
      divide_up(count.bound, sweep_tile_size<Key, histogram_threads, histogram_loads>);
  const std::uint64_t blocks = std::max(std::min(tiles, 2 * launcher.multiprocessors()),
                                        divide_up(count.bound, std::uint64_t{1} << 31U));
  launcher.launch(count_and_plan<Order, Count>, {blocks, histogram_threads}, keys, count, order,
                  plan);
}

template <class Order, class Count>
void sort_by_counting(Launcher& launcher, const Arrays<std::uint8_t, NoValue>& arrays,
                      const Count& count, const Order& order, Plan* plan) {
  launcher.zero(plan, sizeof(Plan));
  launch_histogram(launcher, arrays.input.keys, count, order, plan);
  const std::uint64_t tiles = divide_up(count.bound, std::uint64_t{fill_threads} * pack_bytes);
  launcher.launch(fill_from_counts<Order, Count>,
                  {std::min(tiles, 8 * launcher.multiprocessors()), fill_threads},
                  arrays.output.keys, count, order, plan);
}

template <class Policy, class Tile, class Order, class Key, class Value, class Count>
void sort_in_passes(Launcher& launcher, const Arrays<Key, Value>& arrays, const Count& count,
                    const Order& order, Plan* plan, const ScratchPart& look_back) {
  launcher.zero(plan, look_back.offset + look_back_bytes(count.bound, Tile::size));
  launch_histogram(launcher, arrays.input.keys, count, order, plan);

  const auto pass = sort_by_digit<Tile, Order, Value, Count>;
  constexpr std::size_t shared_bytes = sizeof(PassStorage<Tile, Order, Value>);
  const Grid grid{std::min({divide_up(count.bound, Tile::size), Policy::most_pass_blocks,
                            launcher.resident_blocks(pass, Tile::threads, shared_bytes)}),
                  Tile::threads, shared_bytes};
  auto* const words = look_back.in<std::uint64_t>(plan);
  int launches = 0;
  const auto launch_steps = [&](bool is_shortcut, int steps) {
    for (int step = 0; step < steps; ++step) {
      launcher.launch(pass, grid, arrays, count, order, plan, is_shortcut, step,
                      LookBack(words, ++launches));
    }
  };

  if constexpr (sizeof(Key) == 8) {
    if (shortcut_steps(order) > 0) {
      launch_steps(true, shortcut_steps(order));
      const auto ties = break_ties<Order, Value, Count>;
      const std::uint64_t blocks = std::min(divide_up(count.bound, tie_tile_size),
                                            launcher.resident_blocks(ties, tie_threads));
      launcher.launch(ties, {blocks, tie_threads}, arrays, count, order, plan);
    }
  }
  launch_steps(false, order.places);
}

// For a bound of at least one item.
template <class Policy, class Order, class Key, class Value, class Count>
void sort(Launcher& launcher, Items<const Key, const Value> input, Items<Key, Value> output,
          const Count& count, const Order& order, void* scratch) {
  const SortScratch parts = scratch_parts<Policy, Key, Value>(count.bound);
  void* const from_line =
      static_cast<char*>(scratch) + -reinterpret_cast<std::uintptr_t>(scratch) % line_bytes;
  const Items<Key, Value> spare{parts.spare_keys.in<Key>(from_line),
                                parts.spare_values.in<Value>(from_line)};
  const Arrays<Key, Value> arrays{input, output, spare};
  auto* const plan = static_cast<Plan*>(scratch);

  using Sizes = Tiles<Policy, Key, Value>;
  using Large = typename Sizes::Large;
  static_assert(
      Policy::fewest_large_tiles >= 1 && Policy::most_pass_blocks >= 1 &&
          Policy::most_to_merge <= 1 << 24,
      "A radix sort's passes need a whole tile and a block, and it merges at most 2^24 items.");
  if (count.bound <= Sizes::most_to_merge(order.places)) {
    return sort_by_merging<typename Sizes::Small>(launcher, arrays, count, order);
  }
  if constexpr (item_bytes<Key, Value> == 1) {
    if (order.mask == digits - 1) return sort_by_counting(launcher, arrays, count, order, plan);
  }
  if (count.bound / Large::size >= Policy::fewest_large_tiles &&
      sizeof(PassStorage<Large, Order, Value>) <= launcher.most_shared_bytes()) {
    return sort_in_passes<Policy, Large>(launcher, arrays, count, order, plan, parts.look_back);
  }
  sort_in_passes<Policy, typename Sizes::Medium>(launcher, arrays, count, order, plan,
                                                 parts.look_back);
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::radix_sort
