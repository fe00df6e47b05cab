// Long segments, second launch: a stable pass for each digit, which reads and writes each item
// once, as in the Onesweep sort of Adinets and Merrill. Blocks stay resident and take tiles in
// order.
//
// One launch makes all the passes, so a pass that is not needed costs nothing. A step waits for the
// tiles of the step before it, which running blocks hold. It never waits for a block to start.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <cuda/atomic>
#include <type_traits>

#include "warpbook/detail/build.h"
#include "warpbook/detail/key_order.cuh"
#include "warpbook/detail/launcher.cuh"
#include "warpbook/detail/radix_rank.cuh"
#include "warpbook/detail/sorting/destinations.cuh"
#include "warpbook/detail/sorting/items.cuh"
#include "warpbook/detail/sorting/long_segments.cuh"
#include "warpbook/detail/sorting/steps.cuh"
#include "warpbook/detail/sorting/store.cuh"

namespace warpbook::detail::sorting {

template <class Tile, class Order, class Passed>
struct PassStorage {
  static_assert(Tile::threads >= digits && Tile::threads % warp_threads == 0,
                "A pass needs whole warps, and a thread for each of 256 digits.");
  using Rank = RadixRank<Tile::threads, Tile::rows, digit_bits>;

  SortedTile<Tile::threads, Tile::size, typename Order::Key, Passed> sorted;
  typename Rank::Storage rank;
  DigitStarts starts;
  // These are read anew after each barrier, which saves registers, and stops the compiler from
  // keeping every key's digit.
  alignas(16) Step<Order, Passed> steps[most_steps];
  int step_count;
  HeldTile held[4];  // A ring, with the block's tile and its next two.
};

// Loads a thread's share of a warp-striped tile. `left` counts from its first item to the end.
template <class T, class Register, int Rows>
__device__ __forceinline__ void load_rows(const T* first, int rows, int left, Register padding,
                                          Register (&items)[Rows]) {
  detail::for_each_row<Rows>(rows, [&](int row) {
    items[row] = row * warp_threads < left ? first[std::ptrdiff_t{row} * warp_threads] : padding;
  });
}

// Sorts the tile that the block holds, and then those that take_tile() gives its last thread, until
// there are no more. Returns how many it sorted.
template <class Order, class Value, class Tile, class Passed, class TakeTile>
__device__ __forceinline__ unsigned pass_over_tiles(PassStorage<Tile, Order, Passed>& storage,
                                                    const Step<Order, Passed>& step,
                                                    const LongSegments& segments,
                                                    const Destinations& destinations,
                                                    std::uint64_t bound, const Order& order,
                                                    TakeTile take_tile) {
  using Key = typename Order::Key;
  const bool takes_tiles = threadIdx.x == Tile::threads - 1;
  const bool has_digit = threadIdx.x < digits;
  const int rows = segments.tile_size / Tile::threads;
  const bool has_short_runs = destinations.has_few_tiles() &&
                              segments.tile_size * (sizeof(Key) + bytes_of<Passed>) <= 40 << 10;
  typename PassStorage<Tile, Order, Passed>::Rank rank(storage.rank, threadIdx.x, rows);
  const int first = rank.position(0);

  typename Order::Word keys[Tile::rows]{};
  Passed values[Tile::rows]{};
  bool is_loaded = false;
  unsigned turn = 0;
  for (; storage.held[turn % 4].span.size != 0; ++turn) {
    const HeldTile& tile = storage.held[turn % 4];
    // The block's first tile was not loaded ahead, nor was a warp's share that is not full.
    if (!is_loaded) {
      const auto from = sorting::in_global_memory(step.from, tile.span.start + first);
      const int left = tile.span.size - first;
      sorting::load_rows(from.keys, rows, left, order.last_key_in(step.place), keys);
      if constexpr (is_value<Passed>) {
        sorting::load_rows(from.values, rows, left & step.value_mask, Passed{}, values);
      }
      if (takes_tiles && turn == 0) storage.held[1] = take_tile();
    }
    if constexpr (can_be_index<Passed>) {
      if (step.value_mask == 0) {
        const Passed index = tile.span.start - segments.segment(tile.span.segment).begin + first;
        for_each_row<Tile::rows>(rows, [&](int row) { values[row] = index + row * warp_threads; });
      }
    }

    // 1. Count, and tell the later tiles at once.
    if (has_digit) destinations.prepare(tile, segments, step.place);
    if (has_digit || !is_loaded) rank.count_in_warp(keys, step.digit_of);
    rank.join_counts();
    if (has_digit) destinations.post(tile, rank.digit_count(threadIdx.x));

    // 2. Sort into shared memory. As each item leaves its register the next tile's is loaded there,
    // so memory works while the block ranks.
    const TileSpan next = storage.held[(turn + 1) % 4].span;
    const int warp_end = (own_warp() + 1) * rows * warp_threads;
    is_loaded = warp_end <= next.size;
    const bool loads_values = is_value<Passed> && warp_end <= (next.size & step.value_mask);
    const auto from = sorting::in_global_memory(step.from, next.start + first);
    rank.for_each_rank(keys, step.digit_of, [&](int row, int position) {
      storage.sorted.put(position, keys[row], values[row]);
      const int ahead = row * warp_threads;
      if (is_loaded) keys[row] = from.keys[ahead];
      if (loads_values) values[row] = from.values[ahead];
    });

    // 3. Learn where each digit's run goes. The padding was ranked last, and is cut off here. So is
    // what overlapping segments, from bad offsets, would send past the arrays. Meanwhile the warps
    // with no digits count their keys of the next tile.
    if (takes_tiles) storage.held[(turn + 2) % 4] = next.size == 0 ? HeldTile{} : take_tile();
    if (has_digit) {
      const int offset = rank.digit_offset(threadIdx.x);
      const int count = rank.digit_count(threadIdx.x);
      const std::uint64_t start = destinations.find(tile, count);
      const int size = min(count, tile.span.size - offset);
      storage.sorted.set_run({start, offset, start + size <= bound ? size : 0});
    } else if (is_loaded) {
      __syncwarp();
      rank.count_in_warp(keys, step.digit_of);
    }
    __syncthreads();

    // 4. Write the runs.
    const auto to = sorting::in_global_memory(step.to, 0);
    if (std::is_same_v<Passed, Value> || step.is_last) {
      const Items<Key, Value> as_values{to.keys, reinterpret_cast<Value*>(to.values)};
      storage.sorted.store(as_values, tile.span.size, has_short_runs, step.digit_of);
    } else {
      storage.sorted.store(to, tile.span.size, has_short_runs, step.digit_of);
    }
  }
  return turn;
}

inline namespace WARPBOOK_DETAIL_BUILD {

// The segments' tiles may have fewer rows than Tile.
template <class Tile, class Passed, class Order, class Value, class Key = typename Order::Key>
__global__ void __launch_bounds__(Tile::threads, Tile::blocks_per_multiprocessor)
    sort_by_digits(Arrays<Key, Value> arrays, LongSegments segments, Order order,
                   Progress* progress, std::uint64_t* look_back_words) {
  wait_for_previous_kernel();
  auto& storage = dynamic_shared<PassStorage<Tile, Order, Passed>>();
  const bool takes_tiles = threadIdx.x == Tile::threads - 1;
  const unsigned tiles = segments.tile_count();
  if (tiles == 0) return;
  const auto take_tile = [&](int step) {
    const unsigned number = progress->tiles[step].draw();
    return number < tiles ? HeldTile{segments.tile(number), number} : HeldTile{};
  };

  if (takes_tiles) storage.held[0] = take_tile(0);
  if (threadIdx.x < most_steps) {
    const Steps steps(*progress, arrays.is_in_place());
    storage.steps[threadIdx.x] = steps.describe<Passed>(threadIdx.x, arrays, order);
    if (threadIdx.x == 0) storage.step_count = steps.count();
  }
  __syncthreads();

  for (int step = 0; step < storage.step_count; ++step) {
    const Destinations destinations(segments, look_back_words, step, storage.starts);
    const unsigned sorted = sorting::pass_over_tiles<Order, Value>(
        storage, storage.steps[step], segments, destinations, arrays.bound, order,
        [&] { return take_tile(step); });
    if (step + 1 == storage.step_count) return;
    __syncthreads();
    if (takes_tiles) storage.held[0] = take_tile(step + 1);
    if (threadIdx.x == 0) {
      const cuda::atomic_ref<unsigned, cuda::thread_scope_device> finished(
          progress->finished_tiles[step]);
      finished.fetch_add(sorted, cuda::memory_order_release);
      while (finished.load(cuda::memory_order_acquire) < tiles) {
      }
    }
    __syncthreads();
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::sorting
