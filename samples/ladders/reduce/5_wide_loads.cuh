// Each load brings 16 bytes. Memory has a long latency, so only many bytes in flight keep it busy,
// and each thread now has four times as many.
#pragma once

#include "problem.cuh"

namespace wide_loads {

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
  // A float4 must be aligned to 16 bytes. Memory from cudaMalloc is, but `values + 1` would not be.
  const auto* const packs = reinterpret_cast<const float4*>(values);
  for (std::size_t i = first; i < count / 4; i += stride) {
    const float4 pack = packs[i];
    thread_sum += (pack.x + pack.y) + (pack.z + pack.w);
  }
  if (first < count % 4) thread_sum += values[count - 1 - first];  // Up to three are left over.

  const float total = block_sum(thread_sum);
  if (threadIdx.x == 0) atomicAdd(sum, total);
}

void launch(const Problem& problem) {
  WARPBOOK_CHECK(cudaMemsetAsync(problem.sum, 0, sizeof(float), problem.stream));
  const unsigned blocks = 2 * problem.multiprocessors;  // As many as the H100 runs at once.
  sum_values<<<blocks, block_threads, 0, problem.stream>>>(problem.values, problem.count,
                                                           problem.sum);
}

const Step step("wide_loads", launch);

}  // namespace wide_loads
