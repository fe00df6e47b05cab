// A small grid strides over the array, and each thread sums many values in a register. The tree and
// the atomic are then paid once for a thousand loads, so the threads are nearly always loading.
#pragma once

#include "problem.cuh"

namespace grid_stride {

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
  const std::size_t first = std::size_t{blockIdx.x} * block_threads + threadIdx.x;
  const std::size_t stride = std::size_t{gridDim.x} * block_threads;
  float thread_sum = 0;
  for (std::size_t i = first; i < count; i += stride) thread_sum += values[i];

  const float total = block_sum(thread_sum);
  if (threadIdx.x == 0) atomicAdd(sum, total);
}

void launch(const Problem& problem) {
  WARPBOOK_CHECK(cudaMemsetAsync(problem.sum, 0, sizeof(float), problem.stream));
  const unsigned blocks = 2 * problem.multiprocessors;  // As many as the H100 runs at once.
  sum_values<<<blocks, block_threads, 0, problem.stream>>>(problem.values, problem.count,
                                                           problem.sum);
}

const Step step("grid_stride", launch);

}  // namespace grid_stride
