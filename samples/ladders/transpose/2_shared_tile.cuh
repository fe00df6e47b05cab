// The tile goes through shared memory, where it is written by rows and read by columns. A warp then
// reads neighbours in global memory, and writes neighbours too.
#pragma once

#include "problem.cuh"

namespace shared_tile {

constexpr int tile_size = 32;
constexpr int warps = 8;  // threadIdx.y is the warp, and threadIdx.x the lane.

__global__ void transpose(Matrix<float> in, Matrix<float> out) {
  const int top = blockIdx.y * tile_size;
  const int left = blockIdx.x * tile_size;
  const int lane = threadIdx.x;
  __shared__ float tile[tile_size][tile_size];
  for (int i = 0; i < tile_size / warps; ++i) {
    const int row = i * warps + threadIdx.y;
    tile[row][lane] = in.contains(top + row, left + lane) ? in(top + row, left + lane) : 0;
  }
  __syncthreads();
  for (int i = 0; i < tile_size / warps; ++i) {
    const int column = i * warps + threadIdx.y;
    if (out.contains(left + column, top + lane)) {
      out(left + column, top + lane) = tile[lane][column];
    }
  }
}

void launch(const Problem& problem) {
  const dim3 blocks(cuda::ceil_div(problem.in.columns, tile_size),
                    cuda::ceil_div(problem.in.rows, tile_size));
  transpose<<<blocks, dim3(32, warps), 0, problem.stream>>>(problem.in, problem.out);
}

const Step step("shared_tile", launch);

}  // namespace shared_tile
