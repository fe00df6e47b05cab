// What each step is given.
#pragma once

#include <cuda_runtime.h>

#include <cuda/cmath>

#include "../matrix.cuh"
#include "test_util/ladder.cuh"

// Write the product of a and b to c. They have m by k, k by n, and m by n values.
struct Problem {
  Matrix<float> a;
  Matrix<float> b;
  Matrix<float> c;
  cudaStream_t stream;
};

using Step = test_util::Step<Problem>;
