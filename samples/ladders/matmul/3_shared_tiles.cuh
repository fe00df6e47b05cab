// The block loads a tile of A and a tile of B into shared memory, where 32 threads use each value.
// That leaves a 32nd of the loads from global memory.
#pragma once

#include "problem.cuh"

namespace shared_tiles {

constexpr int tile_size = 32;

__global__ void multiply(Matrix<float> a, Matrix<float> b, Matrix<float> c) {
  const int row = blockIdx.y * tile_size + threadIdx.y;
  const int column = blockIdx.x * tile_size + threadIdx.x;
  __shared__ float a_tile[tile_size][tile_size];
  __shared__ float b_tile[tile_size][tile_size];

  // A thread outside C must stay, to load its share. Zeros fill the tiles past the edges.
  float sum = 0;
  for (int first_k = 0; first_k < a.columns; first_k += tile_size) {
    const int a_column = first_k + threadIdx.x;
    const int b_row = first_k + threadIdx.y;
    a_tile[threadIdx.y][threadIdx.x] = a.contains(row, a_column) ? a(row, a_column) : 0;
    b_tile[threadIdx.y][threadIdx.x] = b.contains(b_row, column) ? b(b_row, column) : 0;
    __syncthreads();
    for (int k = 0; k < tile_size; ++k) sum += a_tile[threadIdx.y][k] * b_tile[k][threadIdx.x];
    __syncthreads();  // Nobody may overwrite the tiles while others still read them.
  }
  if (c.contains(row, column)) c(row, column) = sum;
}

void launch(const Problem& problem) {
  const dim3 blocks(cuda::ceil_div(problem.c.columns, tile_size),
                    cuda::ceil_div(problem.c.rows, tile_size));
  multiply<<<blocks, dim3(tile_size, tile_size), 0, problem.stream>>>(problem.a, problem.b,
                                                                      problem.c);
}

const Step step("shared_tiles", launch);

}  // namespace shared_tiles
