// The simplest sum that is right: each thread adds one value to the result, with an atomic.
#pragma once

#include "problem.cuh"

namespace atomics {

constexpr int block_threads = 1024;

__global__ void sum_values(const float* values, std::size_t count, float* sum) {
  const std::size_t i = std::size_t{blockIdx.x} * block_threads + threadIdx.x;
  if (i < count) atomicAdd(sum, values[i]);
}

void launch(const Problem& problem) {
  WARPBOOK_CHECK(cudaMemsetAsync(problem.sum, 0, sizeof(float), problem.stream));
  const unsigned blocks = cuda::ceil_div<std::size_t>(problem.count, block_threads);
  sum_values<<<blocks, block_threads, 0, problem.stream>>>(problem.values, problem.count,
                                                           problem.sum);
}

const Step step("atomics", launch);

}  // namespace atomics
