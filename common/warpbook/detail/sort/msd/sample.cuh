// First stage: zeroes the counters, and judges from a sample whether this sort will beat the stable
// one. That affects only the speed.
#pragma once

#include <cuda_runtime.h>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/core/grid.cuh"
#include "warpbook/detail/core/key_sample.cuh"
#include "warpbook/detail/sort/msd/scratch.cuh"

namespace warpbook::detail::sort::msd {

inline constexpr int zeroing_blocks = 16;

// The whole block makes each call.
class Sample {
 public:
  __device__ __forceinline__ explicit Sample(const Job& job) : job_(job) {
#pragma unroll
    for (int item = 0; item < items; ++item) keys_[item] = job.keys[sampled_index(item, job.count)];
    constexpr int apart = 16;  // So that the two are counted by different lanes of one warp.
    neighbour_ = job.keys[(sampled_index(0, job.count) + apart) % job.count];
  }

  // Lanes that meet at one counter in shared memory take turns, and one block finishes each bucket.
  [[nodiscard]] __device__ __forceinline__ bool is_promising() const {
    const bool shares_bucket = (bits(0) ^ job_.order.ordered_bits(neighbour_)) < suffix_values;
    return __syncthreads_count(shares_bucket) < sample_threads / 8 && varies_in_every_digit() &&
           !has_distinct_ties() && is_spread_out() && has_few_repeats();
  }

 private:
  static constexpr int items = max_samples_per_thread;
  static constexpr int size = items * sample_threads;

  [[nodiscard]] __device__ unsigned bits(int item) const {
    return job_.order.ordered_bits(keys_[item]);
  }

  // If not, the stable sort saves a pass. Round floats differ in their low digits only by sign.
  [[nodiscard]] __device__ __forceinline__ bool varies_in_every_digit() const {
    bool varies = true;
    for (unsigned digit = radix - 1; digit != 0; digit <<= digit_bits) {
      varies &= __syncthreads_or(((keys_[0] ^ keys_[1]) & digit) != 0) != 0;
    }
    return varies;
  }

  [[nodiscard]] __device__ __forceinline__ bool has_distinct_ties() const {
    if (!job_.order.is_of_floats()) return false;
    __shared__ DistinctTies of_block;
    if (threadIdx.x == 0) of_block = {};
    __syncthreads();
    DistinctTies own{};
#pragma unroll
    for (const unsigned key : keys_) own.add(key, job_.order);
    of_block.add_atomically(own);
    __syncthreads();
    return of_block.exist();
  }

  // Over the buckets, and over the words of a small bucket's bitmap.
  [[nodiscard]] __device__ __forceinline__ bool is_spread_out() const {
    constexpr unsigned slots = suffix_values / warp_threads;
    __shared__ unsigned of_bucket[slots];
    __shared__ unsigned of_word[slots];
    for (unsigned i = threadIdx.x; i < slots; i += sample_threads) of_bucket[i] = of_word[i] = 0;
    __syncthreads();
#pragma unroll
    for (int item = 0; item < items; ++item) {
      atomicAdd(&of_bucket[(bits(item) >> suffix_bits) % slots], 1);
      atomicAdd(&of_word[bits(item) / warp_threads % slots], 1);
    }
    __syncthreads();
    bool is_crowded = false;
    for (unsigned i = threadIdx.x; i < slots; i += sample_threads) {
      is_crowded |= of_bucket[i] > size / 100 || of_word[i] > size / 6;
    }
    return __syncthreads_or(is_crowded) == 0;
  }

  // A key that is repeated by the thousand fills a small bucket.
  [[nodiscard]] __device__ __forceinline__ bool has_few_repeats() const {
    auto& table = dynamic_shared<PrefixTable>();
    table.clear();
    __syncthreads();
    unsigned slots[items];
#pragma unroll
    for (int item = 0; item < items; ++item) slots[item] = table.add(keys_[item]);
    __syncthreads();
    bool is_repeated = false;
#pragma unroll
    for (const unsigned slot : slots) is_repeated |= table.count(slot) > 1;
    return __syncthreads_count(is_repeated) < size / 100;
  }

  const Job& job_;
  unsigned keys_[items]{};
  unsigned neighbour_;
};

inline namespace WARPBOOK_DETAIL_BUILD {

// Block 0 takes the sample, and the others zero.
template <int Threads>
__global__ void __launch_bounds__(Threads) sample_keys(const __grid_constant__ Job job) {
  let_next_kernel_start();
  if (blockIdx.x == 0) {
    const bool is_promising = !job.takes_sample || Sample(job).is_promising();
    if (threadIdx.x == 0) job.tables->is_promising = is_promising;
    return;
  }
  auto* const words = reinterpret_cast<uint4*>(&job.tables->counters);
  for (unsigned i = (blockIdx.x - 1) * sample_threads + threadIdx.x;
       i < sizeof(Counters) / sizeof(uint4); i += zeroing_blocks * sample_threads) {
    words[i] = {};
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::sort::msd
