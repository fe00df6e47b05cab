// The kernel of the scan's engine, and of the selection's. Block says what a tile's steps are.
//
// A block that waits for the tiles before its own leaves the memory bus idle. So it scans a tile by
// itself, posts the total, and keeps the tile in shared memory while it loads the next. By the time
// it comes back to add what came before, that has almost always arrived.
//
// It cannot deadlock, however small or busy the GPU: tiles are drawn in order by blocks that are
// running, and a block waits only for tiles earlier than any that it has yet to post.
#pragma once

#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/core/look_back.cuh"
#include "warpbook/detail/core/tickets.cuh"
#include "warpbook/detail/core/tile.cuh"
#include "warpbook/detail/scan/job.cuh"

namespace warpbook::detail {
inline namespace WARPBOOK_DETAIL_BUILD {

template <class Block, class Job, class Op>
__global__ void __launch_bounds__(Block::threads, Block::min_resident)
    scan_tiles(const __grid_constant__ Job job, Op op, Tickets* tickets,
               LookBackNode<typename Job::Total>* nodes) {
  const ScanTiles& tiles = job.tiles;
  const std::uint64_t count = job.count.read();
  Block block(job, count, nodes, op);
  const auto draw = [&] {
    return threadIdx.x == 0 && tiles.looks_back ? tickets->draw() : blockIdx.x;
  };
  const auto next = [&](unsigned stage) { return stage + 1 == tiles.stages ? 0 : stage + 1; };
  // For a tile that some block is about to draw.
  const auto prefetch = [&](std::uint64_t index) {
    block.prefetch(TileRange(index, tiles.size, count));
  };

  if (blockIdx.x < tiles.prefetched_first) prefetch(blockIdx.x);
  if (tiles.looks_back) wait_for_previous_kernel();
  unsigned ticket = draw();
  unsigned newest = 0;
  unsigned oldest = 0;
  unsigned held = 0;
  for (bool takes_more = true; takes_more || held > 0;) {
    if (takes_more) {
      if (threadIdx.x == 0) Block::drawn(newest) = ticket;
      __syncthreads();
      const std::uint64_t drawn = Block::drawn(newest);
      takes_more = drawn * tiles.size < count;
      if (takes_more) {
        if (tiles.prefetch_lead > 0) prefetch(drawn + tiles.prefetch_lead);
        block.start(newest);
        newest = next(newest);
        ++held;
        takes_more = gridDim.x < tiles.max_count;
      }
    }
    const bool finishes = held == tiles.stages || (held > 0 && !takes_more);
    LookedBack found{};
    if (finishes) found = block.look_back(oldest);
    // Only after the wait: a tile that is drawn and not yet posted holds up every later one.
    if (takes_more) ticket = draw();
    if (finishes) {
      block.finish(oldest, found);
      oldest = next(oldest);
      --held;
    }
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail
