// What each step is given.
#pragma once

#include <cuda_bf16.h>
#include <cuda_runtime.h>

#include <cuda/cmath>

#include "../matrix.cuh"
#include "test_util/ladder.cuh"

using Bf16 = __nv_bfloat16;

// Write the product of a and the transpose of b to c. They have m by k, n by k, and m by n values.
// So both factors run along k, as a neural network's activations and weights do. Sum in float.
struct Problem {
  Matrix<Bf16> a;
  Matrix<Bf16> b;
  Matrix<Bf16> c;
  int multiprocessors;
  cudaStream_t stream;
};

using Step = test_util::Step<Problem>;
