// Radix select finds the k-th largest key one digit at a time, from the top. A histogram of a digit
// shows which digit that key has. Nothing is moved until a last pass gathers the values above it.
#pragma once

#include <cub/block/block_scan.cuh>

#include "../pack.cuh"
#include "problem.cuh"

namespace radix_select {

constexpr int block_threads = 1024;
constexpr int digit_bits = 11;
constexpr int digits = 1 << digit_bits;

struct Search {
  unsigned prefix;  // The digits of the k-th largest key that are known so far.
  int above;        // How many keys have a greater prefix.
  int written;      // How many of those are in the output.
  int counts[digits];
};

template <class Use>
__device__ void for_each_value(const float* values, int count, Use use) {
  const int stride = 4 * gridDim.x * block_threads;
  for (int first = 4 * (blockIdx.x * block_threads + threadIdx.x); first < count; first += stride) {
    const Pack<float> pack = load_pack(values, first, count, 0.0F);
    for (int i = 0; i < 4; ++i) {
      if (first + i < count) use(pack[i]);
    }
  }
}

__global__ void count_digits(const float* values, int count, int shift, Search* search) {
  __shared__ int counts[digits];
  for (int digit = threadIdx.x; digit < digits; digit += block_threads) counts[digit] = 0;
  __syncthreads();
  const unsigned prefix = search->prefix;
  for_each_value(values, count, [&](float value) {
    const unsigned high_bits = key_of(value) >> shift;
    if (high_bits >> digit_bits == prefix) atomicAdd(&counts[high_bits % digits], 1);
  });
  __syncthreads();
  for (int digit = threadIdx.x; digit < digits; digit += block_threads) {
    if (counts[digit] > 0) atomicAdd(&search->counts[digit], counts[digit]);
  }
}

// One block. Each thread takes two digits, from the greatest down, and checks whether the k-th
// largest key falls in one of them.
__global__ void choose_digit(Search* search, int k) {
  const int digit = digits - 1 - 2 * threadIdx.x;
  int counts[] = {search->counts[digit], search->counts[digit - 1]};
  search->counts[digit] = search->counts[digit - 1] = 0;  // For the next pass.
  const int above_prefix = search->above;
  int above[2];
  cub::BlockScan<int, block_threads, cub::BLOCK_SCAN_WARP_SCANS>().ExclusiveSum(counts, above);
  for (int i = 0; i < 2; ++i) {
    above[i] += above_prefix;
    if (above[i] >= k || above[i] + counts[i] < k) continue;
    search->prefix = search->prefix << digit_bits | (digit - i);
    search->above = above[i];
  }
}

// The prefix is now the whole k-th key. Its copies fill the slots that the greater values leave.
__global__ void gather(const float* values, int count, int k, Search* search, float* top) {
  const unsigned kth = search->prefix;
  for_each_value(values, count, [&](float value) {
    if (key_of(value) > kth) top[atomicAdd(&search->written, 1)] = value;
  });
  if (blockIdx.x > 0) return;
  for (int i = search->above + threadIdx.x; i < k; i += block_threads) top[i] = value_of(kth);
}

void launch(const Problem& problem) {
  auto* const search = static_cast<Search*>(problem.scratch);
  WARPBOOK_CHECK(cudaMemsetAsync(search, 0, sizeof(Search), problem.stream));
  const int blocks = 2 * problem.multiprocessors;
  for (int shift = 2 * digit_bits; shift >= 0; shift -= digit_bits) {
    count_digits<<<blocks, block_threads, 0, problem.stream>>>(problem.values, problem.count, shift,
                                                               search);
    choose_digit<<<1, block_threads, 0, problem.stream>>>(search, problem.k);
  }
  gather<<<blocks, block_threads, 0, problem.stream>>>(problem.values, problem.count, problem.k,
                                                       search, problem.top);
}

const Step step("radix_select", launch);

}  // namespace radix_select
