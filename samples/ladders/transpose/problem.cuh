// What each step is given.
#pragma once

#include <cuda_runtime.h>

#include <cuda/cmath>

#include "../matrix.cuh"
#include "test_util/ladder.cuh"

// Write in(row, column) to out(column, row).
struct Problem {
  Matrix<float> in;
  Matrix<float> out;
  cudaStream_t stream;
};

using Step = test_util::Step<Problem>;
