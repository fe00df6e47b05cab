// The doubling moves into registers, where a block scans a whole tile. To know what comes before
// its tile, a first launch sums each tile, and those few totals are scanned. The array is read
// twice and written once, whatever its length.
#pragma once

#include <cub/block/block_reduce.cuh>

#include "problem.cuh"

namespace reduce_then_scan {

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

__global__ void sum_tiles(const unsigned* values, std::size_t count, unsigned* totals) {
  const std::size_t first = std::size_t{blockIdx.x} * tile_items + threadIdx.x;
  unsigned sum = 0;
  for (unsigned i = 0; i < tile_items; i += block_threads) {
    if (first + i < count) sum += values[first + i];
  }
  sum = cub::BlockReduce<unsigned, block_threads>().Sum(sum);
  if (threadIdx.x == 0) totals[blockIdx.x] = sum;
}

__global__ void __launch_bounds__(block_threads, 2)
    scan_tiles(const unsigned* values, std::size_t count, const unsigned* scanned_totals,
               unsigned* sums) {
  const unsigned tile = blockIdx.x;
  const unsigned warp = threadIdx.x / 32;
  const unsigned lane = threadIdx.x % 32;

  // Each warp takes its share of the tile, and scans it 32 items at a time.
  const std::size_t first = std::size_t{tile} * tile_items + warp * 32 * items_per_thread + lane;
  unsigned items[items_per_thread];
  for (unsigned i = 0; i < items_per_thread; ++i) {
    items[i] = first + 32 * i < count ? values[first + 32 * i] : 0;
  }
  unsigned warp_total = 0;
#pragma unroll
  for (unsigned& item : items) {
    item = warp_total + warp_scan(item);
    warp_total = __shfl_sync(all_lanes, item, 31);
  }

  __shared__ unsigned warp_totals[warps];
  if (lane == 0) warp_totals[warp] = warp_total;
  __syncthreads();

  unsigned before = tile == 0 ? 0 : scanned_totals[tile - 1];
  for (unsigned earlier = 0; earlier < warp; ++earlier) before += warp_totals[earlier];
  for (unsigned i = 0; i < items_per_thread; ++i) {
    if (first + 32 * i < count) sums[first + 32 * i] = before + items[i];
  }
}

void scan(const unsigned* values, std::size_t count, unsigned* sums, unsigned* totals,
          cudaStream_t stream) {
  const unsigned tiles = cuda::ceil_div<std::size_t>(count, tile_items);
  if (tiles > 1) {
    sum_tiles<<<tiles, block_threads, 0, stream>>>(values, count, totals);
    scan(totals, tiles, totals, totals + tiles, stream);  // The same problem, but far smaller.
  }
  scan_tiles<<<tiles, block_threads, 0, stream>>>(values, count, totals, sums);
}

void launch(const Problem& problem) {
  scan(problem.values, problem.count, problem.sums, problem.scratch, problem.stream);
}

const Step step("reduce_then_scan", launch);

}  // namespace reduce_then_scan
