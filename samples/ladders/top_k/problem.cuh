// What each step is given.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cuda/cmath>

#include "test_util/ladder.cuh"

// Write the k largest values to `top`, in any order. No value is NaN, and k is at most `count`.
struct Problem {
  const float* values;
  int count;
  int k;
  float* top;
  float* spare;   // Room for `count` values.
  void* scratch;  // It holds anything at first: 2 MiB, and what a cub::DeviceRadixSort needs.
  std::size_t scratch_bytes;
  int multiprocessors;
  cudaStream_t stream;
};

using Step = test_util::Step<Problem>;

// An integer that is ordered as the float is. A float's bits are a sign and a magnitude, so the
// negative ones are inverted, and the positive ones are lifted above them.
__device__ inline unsigned key_of(float value) {
  const unsigned bits = __float_as_uint(value);
  return bits >= 0x80000000 ? ~bits : bits | 0x80000000;
}

__device__ inline float value_of(unsigned key) {
  return __uint_as_float(key >= 0x80000000 ? key & 0x7FFFFFFF : ~key);
}
