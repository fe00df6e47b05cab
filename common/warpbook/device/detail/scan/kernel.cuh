// The kernel behind the scans.
//
// A block that waits for the tiles before its own leaves the memory bus idle. So it scans a tile by
// itself, posts the total, and keeps the tile in shared memory while it loads the next. By the time
// it comes back to add what came before, that has almost always arrived.
//
// It cannot deadlock, however small or busy the GPU: tiles are drawn in order by blocks that are
// running, and a block waits only for tiles earlier than any that it has yet to post.
#pragma once

#include <cstdint>

#include "warpbook/device/detail/mailbox.cuh"
#include "warpbook/device/detail/scan/block.cuh"
#include "warpbook/device/detail/scan/job.cuh"

namespace warpbook::detail {

// Starts a tile that some block is about to draw on its way to L2.
template <class T, class Result>
__device__ __forceinline__ void prefetch_tile(const ScanJob<T, Result>& job, std::uint64_t tile) {
  constexpr unsigned per_line = 128 / sizeof(T);
  const std::uint64_t first = tile * job.tile_size;
  for (unsigned i = threadIdx.x * per_line; i < job.tile_size && first + i < job.count;
       i += blockDim.x * per_line) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(job.values + first + i));
  }
}

template <int Threads, class T, class Result, class Op>
__global__ void __launch_bounds__(Threads)
    scan_tiles(const __grid_constant__ ScanJob<T, Result> job, Op op, unsigned* tickets,
               Mailbox<Result>* nodes) {
  ScanBlock<Threads, T, Result, Op> block(job, nodes, op);
  const auto draw = [&] { return threadIdx.x == 0 && job.tiles > 1 ? atomicAdd(tickets, 1) : 0; };
  const auto next = [&](unsigned stage) { return stage + 1 == job.stages ? 0 : stage + 1; };

  unsigned ticket = draw();
  if (job.prefetches_own) prefetch_tile(job, blockIdx.x);
  unsigned newest = 0;
  unsigned oldest = 0;
  unsigned held = 0;
  for (bool takes_more = true; takes_more || held > 0;) {
    const unsigned drawn = takes_more ? block.share_ticket(newest, ticket) : job.tiles;
    takes_more = drawn < job.tiles;
    if (takes_more) {
      if (job.prefetch_lead > 0) prefetch_tile(job, drawn + job.prefetch_lead);
      block.start(newest);
      newest = next(newest);
      ++held;
      takes_more = gridDim.x < job.tiles;
    }
    const bool finishes = held == job.stages || (held > 0 && !takes_more);
    const unsigned tile = finishes ? block.look_back(oldest) : 0;
    // Only after the wait: a tile that is drawn and not yet posted holds up every later one.
    if (takes_more) ticket = draw();
    if (finishes) {
      block.finish(oldest, tile);
      oldest = next(oldest);
      --held;
    }
  }
}

}  // namespace warpbook::detail
