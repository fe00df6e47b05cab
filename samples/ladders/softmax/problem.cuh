// What each step is given.
#pragma once

#include <cuda_runtime.h>

#include <cuda/cmath>

#include "../matrix.cuh"
#include "test_util/ladder.cuh"

// Write exp(x - maximum) / sum to `shares` for each x of `logits`. The maximum is that of x's row,
// and the sum is that of the row's exp(x - maximum). Without the shift, exp would overflow.
struct Problem {
  Matrix<float> logits;
  Matrix<float> shares;
  float* scratch;  // Room for two floats for each row, which hold anything at first.
  cudaStream_t stream;
};

using Step = test_util::Step<Problem>;
