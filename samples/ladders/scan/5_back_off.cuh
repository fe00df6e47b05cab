// A lane sleeps a little before it asks for a status. An early request is wasted, and it probably
// delays the block that is about to write that cache line.
#pragma once

#include <cstdint>
#include <cuda/atomic>

#include "../pack.cuh"
#include "problem.cuh"

namespace back_off {

constexpr int block_threads = 512;
constexpr int items_per_thread = 32;
constexpr int warps = block_threads / 32;
constexpr int tile_items = block_threads * items_per_thread;
constexpr unsigned all_lanes = 0xFFFFFFFF;

// The doubling of step 1, among the 32 lanes of a warp.
__device__ unsigned warp_scan(unsigned value) {
  for (unsigned distance = 1; distance < 32; distance *= 2) {
    const unsigned earlier = __shfl_up_sync(all_lanes, value, distance);
    if (threadIdx.x % 32 >= distance) value += earlier;
  }
  return value;
}

// A tile's status has a flag above a sum. They share one word, so no fence has to order them.
using Status = cuda::atomic<std::uint64_t, cuda::thread_scope_device>;
constexpr std::uint64_t own_total = 1ULL << 32U;      // The sum is of this tile alone.
constexpr std::uint64_t running_total = 2ULL << 32U;  // It includes all the earlier tiles.

// One warp calls it, and gets the sum of all the earlier tiles. It looks at 32 of them at a time.
__device__ unsigned sum_before(Status* statuses, int tile, unsigned total) {
  const int lane = threadIdx.x;
  if (lane == 0) statuses[tile].store(own_total | total, cuda::memory_order_relaxed);
  unsigned before = 0;
  unsigned finished_lanes = 0;
  for (int other = tile - 1 - lane; finished_lanes == 0; other -= 32) {
    std::uint64_t status = other < 0 ? running_total : 0;
    while (status == 0) {
      __nanosleep(600);
      status = statuses[other].load(cuda::memory_order_relaxed);
    }
    // The nearest running total already covers every tile beyond it.
    finished_lanes = __ballot_sync(all_lanes, status >= running_total);
    const int last_lane = finished_lanes == 0 ? 31 : __ffs(finished_lanes) - 1;
    before += __shfl_sync(all_lanes, warp_scan(static_cast<unsigned>(status)), last_lane);
  }
  if (lane == 0) statuses[tile].store(running_total | (before + total), cuda::memory_order_relaxed);
  return before;
}

__global__ void __launch_bounds__(block_threads, 2)
    scan_tiles(const unsigned* values, std::size_t count, unsigned* next_tile, Status* statuses,
               unsigned* sums) {
  // Blocks may start in any order. If they take their tiles from a counter, each waits only for
  // blocks that have started.
  __shared__ unsigned tile;
  if (threadIdx.x == 0) tile = atomicAdd(next_tile, 1);
  __syncthreads();
  const unsigned warp = threadIdx.x / 32;
  const unsigned lane = threadIdx.x % 32;

  // Each warp takes its share of the tile, and scans it 32 packs at a time.
  const std::size_t first =
      std::size_t{tile} * tile_items + warp * 32 * items_per_thread + 4 * lane;
  Pack<unsigned> packs[items_per_thread / 4];
  for (unsigned i = 0; i < items_per_thread / 4; ++i) {
    packs[i] = load_pack(values, first + 128 * i, count, 0U);
  }
  unsigned warp_total = 0;
#pragma unroll
  for (Pack<unsigned>& pack : packs) {
    for (int i = 1; i < 4; ++i) pack[i] += pack[i - 1];
    const unsigned before_pack = warp_total + warp_scan(pack[3]) - pack[3];
    for (unsigned& item : pack.items) item += before_pack;
    warp_total = __shfl_sync(all_lanes, pack[3], 31);
  }

  __shared__ unsigned warp_totals[warps];
  if (lane == 0) warp_totals[warp] = warp_total;
  __syncthreads();
  __shared__ unsigned before_tile;
  if (warp == 0) {
    const unsigned total =
        __shfl_sync(all_lanes, warp_scan(lane < warps ? warp_totals[lane] : 0), 31);
    const unsigned sum = sum_before(statuses, tile, total);
    if (lane == 0) before_tile = sum;
  }
  __syncthreads();

  unsigned before = before_tile;
  for (unsigned earlier = 0; earlier < warp; ++earlier) before += warp_totals[earlier];
  for (unsigned i = 0; i < items_per_thread / 4; ++i) {
    for (unsigned& item : packs[i].items) item += before;
    store_pack(sums, first + 128 * i, count, packs[i]);
  }
}

void launch(const Problem& problem) {
  const unsigned tiles = cuda::ceil_div<std::size_t>(problem.count, tile_items);
  auto* const statuses =
      reinterpret_cast<Status*>(problem.scratch) + 1;  // The counter comes first.
  WARPBOOK_CHECK(cudaMemsetAsync(problem.scratch, 0, (1 + tiles) * sizeof(Status), problem.stream));
  scan_tiles<<<tiles, block_threads, 0, problem.stream>>>(problem.values, problem.count,
                                                          problem.scratch, statuses, problem.sums);
}

const Step step("back_off", launch);

}  // namespace back_off
