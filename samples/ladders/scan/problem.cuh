// What each step is given.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cuda/cmath>

#include "test_util/ladder.cuh"

// Write values[0] + ... + values[i] to sums[i]. The sums wrap around at 2^32.
struct Problem {
  const unsigned* values;
  std::size_t count;
  unsigned* sums;
  unsigned* scratch;  // Room for count + 4 words, which hold anything at first.
  cudaStream_t stream;
};

using Step = test_util::Step<Problem>;
