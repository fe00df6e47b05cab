// A radix sort by one bit at a time, from the lowest. Each pass moves the keys with a 0 in front of
// those with a 1, and keeps the order among each. A scan of the bits tells every key where to go.
#pragma once

#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_scan.cuh>

#include "problem.cuh"

namespace split {

constexpr int block_threads = 256;

struct BitOf {
  int shift;
  __host__ __device__ unsigned operator()(unsigned key) const { return (key >> shift) % 2; }
};

__global__ void move_keys(const unsigned* from, int count, BitOf bit_of,
                          const unsigned* ones_so_far, unsigned* to) {
  const int i = blockIdx.x * block_threads + threadIdx.x;
  if (i >= count) return;
  const unsigned key = from[i];
  const unsigned zeros = count - ones_so_far[count - 1];
  to[bit_of(key) == 0 ? i - ones_so_far[i] : zeros + ones_so_far[i] - 1] = key;
}

void launch(const Problem& problem) {
  const int blocks = cuda::ceil_div(problem.count, block_threads);
  std::size_t scan_bytes = problem.scan_bytes;
  for (int pass = 0; pass < 32; ++pass) {
    const unsigned* const from = problem.input_of(pass);
    const BitOf bit_of{pass};
    WARPBOOK_CHECK(cub::DeviceScan::InclusiveSum(problem.scan_scratch, scan_bytes,
                                                 thrust::make_transform_iterator(from, bit_of),
                                                 problem.scratch, problem.count, problem.stream));
    move_keys<<<blocks, block_threads, 0, problem.stream>>>(
        from, problem.count, bit_of, problem.scratch, problem.output_of(pass));
  }
}

const Step step("split", launch);

}  // namespace split
