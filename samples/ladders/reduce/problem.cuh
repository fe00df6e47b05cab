// What each step is given.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cuda/cmath>

#include "test_util/ladder.cuh"

// Write the sum of the values to *sum, which holds anything at first.
struct Problem {
  const float* values;
  std::size_t count;
  float* sum;
  int multiprocessors;
  cudaStream_t stream;
};

using Step = test_util::Step<Problem>;
