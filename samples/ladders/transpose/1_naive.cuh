// Each thread moves values straight to their places. A warp reads 32 neighbours in a row, but it
// writes them down a column, where each value lands in a sector of its own.
#pragma once

#include "problem.cuh"

namespace naive {

constexpr int tile_size = 32;
constexpr int warps = 8;  // threadIdx.y is the warp, and threadIdx.x the lane.

__global__ void transpose(Matrix<float> in, Matrix<float> out) {
  const int top = blockIdx.y * tile_size;
  const int left = blockIdx.x * tile_size;
  const int lane = threadIdx.x;
  for (int i = 0; i < tile_size / warps; ++i) {
    const int row = i * warps + threadIdx.y;
    if (in.contains(top + row, left + lane)) {
      out(left + lane, top + row) = in(top + row, left + lane);
    }
  }
}

void launch(const Problem& problem) {
  const dim3 blocks(cuda::ceil_div(problem.in.columns, tile_size),
                    cuda::ceil_div(problem.in.rows, tile_size));
  transpose<<<blocks, dim3(32, warps), 0, problem.stream>>>(problem.in, problem.out);
}

const Step step("naive", launch);

}  // namespace naive
