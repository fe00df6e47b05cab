// Long segments, second launch: a stable pass for each digit, which reads and writes each item
// once, as in the Onesweep sort of Adinets and Merrill. Blocks stay resident and take tiles in
// order.
//
// One launch makes all the passes, so a pass that is not needed costs nothing. A pass waits for the
// tiles of the pass before it, which running blocks hold. It never waits for a block to start.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <cuda/atomic>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/core/grid.cuh"
#include "warpbook/detail/sort/items.cuh"
#include "warpbook/detail/sort/long_segments.cuh"
#include "warpbook/detail/sort/pass_block.cuh"
#include "warpbook/detail/sort/pass_destinations.cuh"
#include "warpbook/detail/sort/pass_schedule.cuh"

namespace warpbook::detail::sort {

// Adds the tiles that this block sorted to the count of all blocks, and waits until that is
// complete.
__device__ __forceinline__ void wait_for_pass(unsigned& finished_tiles, unsigned sorted,
                                              unsigned tiles) {
  const cuda::atomic_ref<unsigned, cuda::thread_scope_device> finished(finished_tiles);
  finished.fetch_add(sorted, cuda::memory_order_release);
  while (finished.load(cuda::memory_order_acquire) < tiles) {
  }
}

inline namespace WARPBOOK_DETAIL_BUILD {

// The segments' tiles may have fewer items per thread than Tile.
template <class Tile, class Carried, class Order, class Value, class Key = typename Order::Key>
__global__ void __launch_bounds__(Tile::threads, Tile::blocks_per_multiprocessor)
    sort_by_digits(Arrays<Key, Value> arrays, LongSegments segments, Order order,
                   Progress* progress, std::uint64_t* look_back_words) {
  segments.fit_tiles_to_count();
  wait_for_previous_kernel();
  auto& storage = dynamic_shared<PassStorage<Tile, Order, Carried>>();
  const bool draws_tiles = threadIdx.x == Tile::threads - 1;
  const unsigned tiles = segments.tile_count();
  if (tiles == 0) return;
  const auto draw_tile = [&](int pass) {
    const unsigned number = progress->tiles[pass].draw();
    return number < tiles ? HeldTile{segments.tile(number), number} : HeldTile{};
  };

  if (draws_tiles) storage.held[0] = draw_tile(0);
  if (threadIdx.x < max_passes) {
    const PassSchedule schedule(*progress, arrays.is_in_place());
    storage.passes[threadIdx.x] = schedule.describe<Carried>(threadIdx.x, arrays, order);
    if (threadIdx.x == 0) storage.pass_count = schedule.count();
  }
  __syncthreads();

  for (int pass = 0; pass < storage.pass_count; ++pass) {
    const Destinations destinations(segments, look_back_words, pass, storage.starts);
    PassBlock<Order, Value, Tile, Carried> block(storage, storage.passes[pass], segments,
                                                 destinations, arrays.bound, order);
    const unsigned sorted = block.sort_tiles([&] { return draw_tile(pass); });
    if (pass + 1 == storage.pass_count) return;
    __syncthreads();
    if (draws_tiles) storage.held[0] = draw_tile(pass + 1);
    if (threadIdx.x == 0) wait_for_pass(progress->finished_tiles[pass], sorted, tiles);
    __syncthreads();
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::sort
