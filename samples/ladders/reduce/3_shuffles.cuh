// The lanes of a warp pass their sums from register to register, with shuffles. The tree then needs
// one barrier in place of ten.
#pragma once

#include "problem.cuh"

namespace shuffles {

constexpr int block_threads = 1024;
constexpr int warps = block_threads / 32;

// All 32 lanes must call it, and lane 0 gets the sum.
__device__ float warp_sum(float value) {
  for (int half = 16; half > 0; half /= 2) value += __shfl_down_sync(0xFFFFFFFF, value, half);
  return value;
}

// All threads must call it, and thread 0 gets the sum.
__device__ float block_sum(float value) {
  __shared__ float warp_sums[warps];
  value = warp_sum(value);
  if (threadIdx.x % 32 == 0) warp_sums[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x >= 32) return 0;
  return warp_sum(threadIdx.x < warps ? warp_sums[threadIdx.x] : 0);
}

__global__ void sum_values(const float* values, std::size_t count, float* sum) {
  const std::size_t i = std::size_t{blockIdx.x} * block_threads + threadIdx.x;
  const float thread_sum = i < count ? values[i] : 0;

  const float total = block_sum(thread_sum);
  if (threadIdx.x == 0) atomicAdd(sum, total);
}

void launch(const Problem& problem) {
  WARPBOOK_CHECK(cudaMemsetAsync(problem.sum, 0, sizeof(float), problem.stream));
  const unsigned blocks = cuda::ceil_div<std::size_t>(problem.count, block_threads);
  sum_values<<<blocks, block_threads, 0, problem.stream>>>(problem.values, problem.count,
                                                           problem.sum);
}

const Step step("shuffles", launch);

}  // namespace shuffles
