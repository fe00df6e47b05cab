// Each block first sums its own values, as a tree in shared memory. Atomics on one address run one
// after another, and now there is only one for each block.
#pragma once

#include "problem.cuh"

namespace shared_tree {

constexpr int block_threads = 1024;

__global__ void sum_values(const float* values, std::size_t count, float* sum) {
  const std::size_t i = std::size_t{blockIdx.x} * block_threads + threadIdx.x;
  __shared__ float sums[block_threads];
  sums[threadIdx.x] = i < count ? values[i] : 0;

  // The threads that still work are neighbours, so whole warps drop out and no banks conflict.
  for (unsigned half = block_threads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  if (threadIdx.x == 0) atomicAdd(sum, sums[0]);
}

void launch(const Problem& problem) {
  WARPBOOK_CHECK(cudaMemsetAsync(problem.sum, 0, sizeof(float), problem.stream));
  const unsigned blocks = cuda::ceil_div<std::size_t>(problem.count, block_threads);
  sum_values<<<blocks, block_threads, 0, problem.stream>>>(problem.values, problem.count,
                                                           problem.sum);
}

const Step step("shared_tree", launch);

}  // namespace shared_tree
