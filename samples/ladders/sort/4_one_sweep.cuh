// Onesweep, by Adinets and Merrill. A pass no longer counts first: each tile learns where its keys
// go by a look-back for each digit. Only the totals of the digits must be known beforehand. They do
// not depend on the keys' order, so one read counts them for all four passes.
#pragma once

#include <cub/block/block_scan.cuh>
#include <cuda/atomic>

#include "problem.cuh"
#include "warpbook/block/radix_rank.cuh"

namespace one_sweep {

constexpr int digits = 256;
constexpr int block_threads = digits;  // Thread d looks after digit d.
constexpr int keys_per_thread = 32;
constexpr int tile_keys = block_threads * keys_per_thread;

struct DigitOf {
  int pass;
  __device__ unsigned operator()(unsigned key) const { return (key >> (8 * pass)) % digits; }
};

// A tile has a status for each digit: a flag above a count of 30 bits.
using Status = cuda::atomic<unsigned, cuda::thread_scope_device>;
constexpr unsigned own_count = 1U << 30U;      // The count is of this tile alone.
constexpr unsigned running_count = 2U << 30U;  // It includes all the earlier tiles.

__global__ void count_digits(const unsigned* keys, int count, unsigned* totals) {
  __shared__ unsigned counts[4][digits];
  for (auto& of_pass : counts) of_pass[threadIdx.x] = 0;
  __syncthreads();
  for (int item = 0; item < keys_per_thread; ++item) {
    const int i = blockIdx.x * tile_keys + item * block_threads + threadIdx.x;
    if (i >= count) continue;
    for (int pass = 0; pass < 4; ++pass) atomicAdd(&counts[pass][DigitOf{pass}(keys[i])], 1);
  }
  __syncthreads();
  for (int pass = 0; pass < 4; ++pass) {
    atomicAdd(&totals[pass * digits + threadIdx.x], counts[pass][threadIdx.x]);
  }
}

// A block for each pass turns its totals into the index where each digit starts.
__global__ void scan_totals(unsigned* totals) {
  unsigned& total = totals[blockIdx.x * digits + threadIdx.x];
  cub::BlockScan<unsigned, digits>().ExclusiveSum(total, total);
}

// How many keys with this digit the earlier tiles have.
__device__ unsigned count_before(const Status* statuses, int tile, int digit) {
  unsigned before = 0;
  unsigned status = 0;
  for (int other = tile - 1; other >= 0 && status < running_count; --other) {
    do {
      status = statuses[other * digits + digit].load(cuda::memory_order_relaxed);
    } while (status == 0);
    before += status % own_count;
  }
  return before;
}

__global__ void __launch_bounds__(block_threads, 4)
    move_keys(const unsigned* from, int count, DigitOf digit_of, const unsigned* starts,
              unsigned* next_tile, Status* statuses, unsigned* to) {
  __shared__ int tile;
  if (threadIdx.x == 0) tile = atomicAdd(next_tile, 1);
  __syncthreads();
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
  // Post this count now, since later tiles wait for it. Rank before looking back, so that earlier
  // tiles have time to post theirs.
  Status& status = statuses[tile * digits + digit];
  status.store(own_count | rank.digit_count(digit), cuda::memory_order_relaxed);
  const auto keep = [&](int item, int position) { in_order[position] = keys[item]; };
  rank.for_each_rank(keys, digit_of, keep, size);
  const unsigned before = count_before(statuses, tile, digit);
  status.store(running_count | (before + rank.digit_count(digit)), cuda::memory_order_relaxed);
  const unsigned start = starts[digit] + before;
  shifts[digit] = start - rank.digit_offset(digit);
  __syncthreads();

  for (int item = 0; item < keys_per_thread; ++item) {
    const int position = item * block_threads + threadIdx.x;
    if (position < size) to[position + shifts[digit_of(in_order[position])]] = in_order[position];
  }
}

void launch(const Problem& problem) {
  const int tiles = cuda::ceil_div(problem.count, tile_keys);
  // Each pass has its own tile counter, totals and statuses, so that one call zeroes them all.
  unsigned* const next_tiles = problem.scratch;
  unsigned* const totals = next_tiles + digits;  // This keeps the statuses aligned.
  auto* const statuses = reinterpret_cast<Status*>(totals + 4 * digits);
  const std::size_t words = digits * (5 + std::size_t{4} * tiles);
  WARPBOOK_CHECK(cudaMemsetAsync(problem.scratch, 0, words * sizeof(unsigned), problem.stream));

  count_digits<<<tiles, block_threads, 0, problem.stream>>>(problem.keys, problem.count, totals);
  scan_totals<<<4, digits, 0, problem.stream>>>(totals);
  for (int pass = 0; pass < 4; ++pass) {
    move_keys<<<tiles, block_threads, 0, problem.stream>>>(
        problem.input_of(pass), problem.count, {pass}, totals + pass * digits, next_tiles + pass,
        statuses + pass * tiles * digits, problem.output_of(pass));
  }
}

const Step step("one_sweep", launch);

}  // namespace one_sweep
