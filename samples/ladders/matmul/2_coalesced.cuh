// x and y change places. The lanes of a warp now share one value of A, and read 32 neighbours in B,
// so each load is served in one go.
#pragma once

#include "problem.cuh"

namespace coalesced {

constexpr int tile_size = 32;

__global__ void multiply(Matrix<float> a, Matrix<float> b, Matrix<float> c) {
  const int row = blockIdx.y * tile_size + threadIdx.y;
  const int column = blockIdx.x * tile_size + threadIdx.x;
  if (!c.contains(row, column)) return;
  float sum = 0;
  for (int k = 0; k < a.columns; ++k) sum += a(row, k) * b(k, column);
  c(row, column) = sum;
}

void launch(const Problem& problem) {
  const dim3 blocks(cuda::ceil_div(problem.c.columns, tile_size),
                    cuda::ceil_div(problem.c.rows, tile_size));
  multiply<<<blocks, dim3(tile_size, tile_size), 0, problem.stream>>>(problem.a, problem.b,
                                                                      problem.c);
}

const Step step("coalesced", launch);

}  // namespace coalesced
