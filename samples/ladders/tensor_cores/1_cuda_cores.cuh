// The start is where ladder_matmul's register tiles leave off: each thread computes 8 by 8 values
// with ordinary multiply-adds, on floats. This step needs no tensor cores.
#pragma once

#include "problem.cuh"

namespace cuda_cores {

constexpr int block_threads = 256;
constexpr int tile_size = 128;
constexpr int tile_depth = 64;

using Tile = Pack<Bf16>[tile_size][tile_depth / 8 + 1];  // Padded against bank conflicts.

__device__ void load_tile(Tile& tile, Matrix<Bf16> matrix, int top, int left) {
  for (int i = 0; i < tile_size * 8 / block_threads; ++i) {
    const int row = i * (block_threads / 8) + threadIdx.x / 8;
    const int pack = threadIdx.x % 8;
    tile[row][pack] = matrix.load_pack(top + row, left + 8 * pack);
  }
}

__device__ void multiply_tiles(const Tile& a, const Tile& b, int y, int x, float (&sums)[8][8]) {
  for (int k = 0; k < tile_depth; ++k) {
    for (int i = 0; i < 8; ++i) {
      const float a_value = a[16 * i + y][k / 8][k % 8];
      for (int j = 0; j < 8; ++j) {
        sums[i][j] += a_value * __bfloat162float(b[16 * j + x][k / 8][k % 8]);
      }
    }
  }
}

__global__ void __launch_bounds__(block_threads, 2)
    multiply(Matrix<Bf16> a, Matrix<Bf16> b, Matrix<Bf16> c) {
  const int top = blockIdx.y * tile_size;
  const int left = blockIdx.x * tile_size;
  const int y = threadIdx.x / 16;
  const int x = threadIdx.x % 16;
  float sums[8][8] = {};

  __shared__ __align__(128) Tile a_tile;
  __shared__ __align__(128) Tile b_tile;
  for (int k = 0; k < a.columns; k += tile_depth) {
    load_tile(a_tile, a, top, k);
    load_tile(b_tile, b, left, k);
    __syncthreads();
    multiply_tiles(a_tile, b_tile, y, x, sums);
    __syncthreads();
  }

#pragma unroll
  for (int i = 0; i < 8; ++i) {
    for (int j = 0; j < 8; ++j) {
      const int row = top + 16 * i + y;
      const int column = left + 16 * j + x;
      if (c.contains(row, column)) c(row, column) = sums[i][j];
    }
  }
}

void launch(const Problem& problem) {
  const dim3 blocks(cuda::ceil_div(problem.c.columns, tile_size),
                    cuda::ceil_div(problem.c.rows, tile_size));
  multiply<<<blocks, block_threads, 0, problem.stream>>>(problem.a, problem.b, problem.c);
}

const Step step("cuda_cores", launch);

}  // namespace cuda_cores
