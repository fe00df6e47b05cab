// The block first puts its tile in order in shared memory. Keys with the same digit are then
// neighbours, both there and in the output, so a warp's stores fall in a few sectors and not in 32.
// warpbook::BlockRadixRank gives each key's position in the sorted tile, using all the block's
// warps.
#pragma once

#include <cub/device/device_scan.cuh>

#include "problem.cuh"
#include "warpbook/block/radix_rank.cuh"

namespace shared_ranks {

constexpr int digits = 256;
constexpr int block_threads = digits;  // Thread d looks after digit d.
constexpr int keys_per_thread = 32;
constexpr int tile_keys = block_threads * keys_per_thread;

struct DigitOf {
  int pass;
  __device__ unsigned operator()(unsigned key) const { return (key >> (8 * pass)) % digits; }
};

// The counts are stored digit by digit, and within a digit tile by tile. That is the order of the
// output, so their scan gives the index where each tile's keys with each digit start.
__global__ void count_digits(const unsigned* keys, int count, DigitOf digit_of, unsigned* counts) {
  __shared__ unsigned tile_counts[digits];
  tile_counts[threadIdx.x] = 0;
  __syncthreads();
  for (int item = 0; item < keys_per_thread; ++item) {
    const int i = blockIdx.x * tile_keys + item * block_threads + threadIdx.x;
    if (i < count) atomicAdd(&tile_counts[digit_of(keys[i])], 1);
  }
  __syncthreads();
  counts[threadIdx.x * gridDim.x + blockIdx.x] = tile_counts[threadIdx.x];
}

__global__ void __launch_bounds__(block_threads, 4)
    move_keys(const unsigned* from, int count, DigitOf digit_of, const unsigned* starts,
              unsigned* to) {
  const int tile = blockIdx.x;
  using Rank = warpbook::BlockRadixRank<block_threads, keys_per_thread, 8>;
  __shared__ Rank::Storage storage;
  __shared__ unsigned in_order[tile_keys];
  __shared__ unsigned shifts[digits];  // From a key's position in `in_order` to its index in `to`.
  Rank rank(storage);
  const int digit = threadIdx.x;
  const int first = tile * tile_keys;
  const int size = min(tile_keys, count - first);

  unsigned keys[keys_per_thread];
  for (int item = 0; item < keys_per_thread; ++item) {
    keys[item] = rank.position(item) < size ? from[first + rank.position(item)] : 0;
  }
  rank.count_digits(keys, digit_of, size);
  const auto keep = [&](int item, int position) { in_order[position] = keys[item]; };
  rank.for_each_rank(keys, digit_of, keep, size);
  const unsigned start = starts[digit * gridDim.x + tile];
  shifts[digit] = start - rank.digit_offset(digit);
  __syncthreads();

  for (int item = 0; item < keys_per_thread; ++item) {
    const int position = item * block_threads + threadIdx.x;
    if (position < size) to[position + shifts[digit_of(in_order[position])]] = in_order[position];
  }
}

void launch(const Problem& problem) {
  const int tiles = cuda::ceil_div(problem.count, tile_keys);
  unsigned* const counts = problem.scratch;
  std::size_t scan_bytes = problem.scan_bytes;
  for (int pass = 0; pass < 4; ++pass) {
    const unsigned* const from = problem.input_of(pass);
    count_digits<<<tiles, block_threads, 0, problem.stream>>>(from, problem.count, {pass}, counts);
    WARPBOOK_CHECK(cub::DeviceScan::ExclusiveSum(problem.scan_scratch, scan_bytes, counts, counts,
                                                 digits * tiles, problem.stream));
    move_keys<<<tiles, block_threads, 0, problem.stream>>>(from, problem.count, {pass}, counts,
                                                           problem.output_of(pass));
  }
}

const Step step("shared_ranks", launch);

}  // namespace shared_ranks
