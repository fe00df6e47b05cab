// The three small kernels take a few microseconds each, much of it to start. With a programmatic
// dependent launch, a kernel may start before the one before it has ended, and waits for it inside.
#pragma once

#include <algorithm>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

#include "../pack.cuh"
#include "problem.cuh"

namespace early_launch {

constexpr int block_threads = 1024;
constexpr int digit_bits = 11;
constexpr int digits = 1 << digit_bits;
constexpr int tile_threads = 256;
constexpr int packs_per_thread = 8;
constexpr int tile_values = 4 * packs_per_thread * tile_threads;

struct Search {
  unsigned threshold;
  int tiles;       // How many tiles pass it.
  int candidates;  // How many values pass it.
};

// Until this returns, the kernel must not touch what earlier kernels use.
__device__ void wait_for_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();  // The next kernel may start too.
  cudaGridDependencySynchronize();
#endif
}

template <class Use>
__device__ void for_each_value(const float* values, int count, int tile, Use use) {
  Pack<float> packs[packs_per_thread];
  for (int i = 0; i < packs_per_thread; ++i) {
    const int first = tile * tile_values + 4 * (i * tile_threads + threadIdx.x);
    packs[i] = load_pack(values, first, count, -INFINITY);
  }
#pragma unroll
  for (const Pack<float>& pack : packs) {
    for (const float value : pack.items) use(value);
  }
}

// The radix select of step 2, within one block. With fewer than k values, it returns `otherwise`.
__device__ unsigned kth_largest(const float* values, int count, int k, unsigned otherwise) {
  if (count < k) return otherwise;
  __shared__ int counts[digits];
  __shared__ unsigned next_prefix;
  __shared__ int next_k;
  unsigned prefix = 0;
  for (int shift = 2 * digit_bits; shift >= 0; shift -= digit_bits) {
    const int digit = digits - 1 - 2 * threadIdx.x;
    counts[digit] = counts[digit - 1] = 0;
    __syncthreads();
    for (int i = threadIdx.x; i < count; i += block_threads) {
      const unsigned high_bits = key_of(values[i]) >> shift;
      if (high_bits >> digit_bits == prefix) atomicAdd(&counts[high_bits % digits], 1);
    }
    __syncthreads();
    int own_counts[] = {counts[digit], counts[digit - 1]};
    int above[2];
    cub::BlockScan<int, block_threads, cub::BLOCK_SCAN_WARP_SCANS>().ExclusiveSum(own_counts,
                                                                                  above);
    for (int i = 0; i < 2; ++i) {
      if (above[i] >= k || above[i] + own_counts[i] < k) continue;
      next_prefix = prefix << digit_bits | (digit - i);
      next_k = k - above[i];
    }
    __syncthreads();
    prefix = next_prefix;
    k = next_k;
  }
  return prefix;
}

__global__ void find_maxima(const float* values, int count, float* maxima) {
  float maximum = -INFINITY;
  for_each_value(values, count, blockIdx.x, [&](float value) { maximum = fmaxf(maximum, value); });
  const auto larger = [](float a, float b) { return fmaxf(a, b); };
  maximum = cub::BlockReduce<float, tile_threads>().Reduce(maximum, larger);
  if (threadIdx.x == 0) maxima[blockIdx.x] = maximum;
}

__global__ void choose_tiles(const float* maxima, int tiles, int k, Search* search, int* chosen) {
  wait_for_previous_kernel();
  __shared__ int written;
  if (threadIdx.x == 0) written = 0;
  const unsigned kth = kth_largest(maxima, tiles, k, key_of(-INFINITY));
  __syncthreads();
  for (int tile = threadIdx.x; tile < tiles; tile += block_threads) {
    if (key_of(maxima[tile]) > kth) chosen[atomicAdd(&written, 1)] = tile;
  }
  __syncthreads();
  if (threadIdx.x == 0) *search = {kth, written, 0};
}

__global__ void keep_candidates(const float* values, int count, const int* chosen, Search* search,
                                float* candidates) {
  wait_for_previous_kernel();
  const unsigned threshold = search->threshold;
  if (static_cast<int>(blockIdx.x) >= search->tiles) return;
  for_each_value(values, count, chosen[blockIdx.x], [&](float value) {
    if (key_of(value) > threshold) candidates[atomicAdd(&search->candidates, 1)] = value;
  });
}

// Copies of the k-th key fill the slots that the greater values leave.
__global__ void gather(const float* candidates, int k, const Search* search, float* top) {
  wait_for_previous_kernel();
  __shared__ int written;
  if (threadIdx.x == 0) written = 0;
  const unsigned kth = kth_largest(candidates, search->candidates, k, search->threshold);
  __syncthreads();
  for (int i = threadIdx.x; i < search->candidates; i += block_threads) {
    if (key_of(candidates[i]) > kth) top[atomicAdd(&written, 1)] = candidates[i];
  }
  __syncthreads();
  for (int i = written + threadIdx.x; i < k; i += block_threads) top[i] = value_of(kth);
}

template <class Kernel, class... Arguments>
void launch_early(Kernel kernel, dim3 blocks, dim3 threads, cudaStream_t stream,
                  Arguments... arguments) {
  cudaLaunchAttribute attribute{};
  attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  attribute.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{blocks, threads, 0, stream, &attribute, 1};
  WARPBOOK_CHECK(cudaLaunchKernelEx(&config, kernel, arguments...));
}

void launch(const Problem& problem) {
  auto* const search = static_cast<Search*>(problem.scratch);
  auto* const maxima = reinterpret_cast<float*>(search + 1);
  const int tiles = cuda::ceil_div(problem.count, tile_values);
  auto* const chosen = reinterpret_cast<int*>(maxima + tiles);
  find_maxima<<<tiles, tile_threads, 0, problem.stream>>>(problem.values, problem.count, maxima);
  launch_early(choose_tiles, 1, block_threads, problem.stream, maxima, tiles, problem.k, search,
               chosen);
  launch_early(keep_candidates, std::min(tiles, problem.k), tile_threads, problem.stream,
               problem.values, problem.count, chosen, search, problem.spare);
  launch_early(gather, 1, block_threads, problem.stream, problem.spare, problem.k, search,
               problem.top);
}

const Step step("early_launch", launch, test_util::Architecture::sm_90);

}  // namespace early_launch
