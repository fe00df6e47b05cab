// Each pass sorts by a digit of 8 bits, so four passes do the work of 32. Each tile counts how many
// of its keys have each digit, and only those counts are scanned.
#pragma once

#include <cub/device/device_scan.cuh>

#include "problem.cuh"

namespace by_digits {

constexpr int digits = 256;
constexpr int block_threads = digits;  // Thread d looks after digit d.
constexpr int keys_per_thread = 4;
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

// One warp goes through the tile in order, which keeps equal digits in their order.
__global__ void move_keys(const unsigned* from, int count, DigitOf digit_of, const unsigned* starts,
                          unsigned* to) {
  __shared__ unsigned next_index[digits];
  const unsigned lane = threadIdx.x;
  for (unsigned digit = lane; digit < digits; digit += 32) {
    next_index[digit] = starts[digit * gridDim.x + blockIdx.x];
  }
  for (int position = lane; position < tile_keys; position += 32) {
    const int i = blockIdx.x * tile_keys + position;
    const unsigned key = i < count ? from[i] : 0;
    const unsigned digit = digit_of(key);
    // A key goes after those of the lower lanes that have the same digit.
    const unsigned same_digit = __match_any_sync(0xFFFFFFFF, digit);
    const unsigned rank = __popc(same_digit & ((1U << lane) - 1));
    __syncwarp();
    if (i < count) to[next_index[digit] + rank] = key;
    __syncwarp();
    if (rank == 0) next_index[digit] += __popc(same_digit);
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
    move_keys<<<tiles, 32, 0, problem.stream>>>(from, problem.count, {pass}, counts,
                                                problem.output_of(pass));
  }
}

const Step step("by_digits", launch);

}  // namespace by_digits
