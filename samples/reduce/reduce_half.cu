// Sums 16-bit floats, reading two in each load and adding them up in float.
//
//   nvcc -Icommon samples/reduce/reduce_half.cu -o reduce_half

#include <cuda_fp16.h>

#include <cstdint>
#include <cub/block/block_reduce.cuh>
#include <iostream>
#include <vector>

#include "reference/reduce.h"
#include "test_util.h"

constexpr int block_threads = 256;
constexpr int blocks = 64;

// Writes one sum per block. A __half2 must be aligned to 4 bytes, so `values` must be too.
__global__ void sum_per_block(const __half* values, int count, float* block_sums) {
  const auto* const pairs = reinterpret_cast<const __half2*>(values);
  const int thread = blockIdx.x * block_threads + threadIdx.x;
  float sum = 0;
  for (int i = thread; i < count / 2; i += blocks * block_threads) {
    const float2 pair = __half22float2(pairs[i]);
    sum += pair.x + pair.y;
  }
  if (thread == 0 && count % 2 == 1) sum += __half2float(values[count - 1]);  // It has no partner.

  using BlockReduce = cub::BlockReduce<float, block_threads>;
  __shared__ BlockReduce::TempStorage storage;
  sum = BlockReduce(storage).Sum(sum);
  if (threadIdx.x == 0) block_sums[blockIdx.x] = sum;
}

// The usual mistake is to keep the total in a __half. That has 11 significant bits, so from 2,048
// on it moves in steps of 2, and adding a value below 1 no longer changes it.
__global__ void sum_in_half(const __half* values, int count, float* result) {
  __half sum = __float2half(0);
  for (int i = 0; i < count; ++i) sum = __hadd(sum, values[i]);
  *result = __half2float(sum);
}

void sum_and_check(const std::vector<__half>& host_values) {
  const int count = host_values.size();
  const test_util::DeviceBuffer<__half> values(host_values);
  const test_util::DeviceBuffer<float> block_sums(blocks);
  const test_util::DeviceBuffer<float> stalled(1);
  sum_per_block<<<blocks, block_threads>>>(values.data(), count, block_sums.data());
  sum_in_half<<<1, 1>>>(values.data(), count, stalled.data());
  WARPBOOK_CHECK(cudaGetLastError());

  // A value goes through its thread's additions, and at most 16 more in the pair and the block.
  const double sum = reference::sum(block_sums.to_host());
  const double expected = reference::sum(host_values);
  const double tolerance =
      reference::sum_error_bound<float>(host_values, count / (2 * blocks * block_threads) + 18);
  test_util::expect_near("sum", sum, expected, tolerance);
  std::cout << count << " float16 values\nadded in float:   "
            << test_util::guaranteed_digits(sum, expected, tolerance)
            << "\nadded in float16: " << stalled.to_host().front() << '\n';
}

int main(int argc, char** argv) {
  int size = 20001;
  std::uint64_t seed = 1;
  test_util::Program program("Sums 16-bit floats in pairs, with a float for the total.");
  program.add_number("--size", size, "how many random values, from 0.5 to 1", 0, 1 << 24);
  program.add_seed(seed);

  return program.run(argc, argv, [&] {
    test_util::select_device(program);
    test_util::Random random(seed);
    std::vector<__half> values(size);
    for (__half& value : values) value = __float2half((1024 + random.below(1024)) / 2048.0F);
    sum_and_check(values);
  });
}
