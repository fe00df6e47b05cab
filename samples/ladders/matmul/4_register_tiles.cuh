// Each thread computes 8 by 8 values of C, in registers. For each k it reads 8 values of A and 8 of
// B from shared memory, and multiplies each with each. That is 64 multiply-adds for 16 values read,
// where step 3 read two values for one.
#pragma once

#include "problem.cuh"

namespace register_tiles {

constexpr int threads_down = 16;
constexpr int threads_across = 16;
constexpr int block_threads = threads_down * threads_across;
constexpr int thread_rows = 8;
constexpr int thread_packs = 2;  // In each of its rows.
constexpr int tile_rows = threads_down * thread_rows;
constexpr int tile_packs = threads_across * thread_packs;
constexpr int tile_depth = 16;

struct Tiles {
  Pack<float> a[tile_rows][tile_depth / 4];
  Pack<float> b[tile_depth][tile_packs];
};

template <int Rows, int Packs>
__device__ void load_tile(Pack<float> (&tile)[Rows][Packs], Matrix<float> matrix, int top,
                          int left) {
  for (int i = 0; i < Rows * Packs / block_threads; ++i) {
    const int row = i * (block_threads / Packs) + threadIdx.x / Packs;
    const int pack = threadIdx.x % Packs;
    tile[row][pack] = matrix.load_pack(top + row, left + 4 * pack);
  }
}

// A thread's rows and packs are interleaved with its neighbours', so that no banks conflict.
__device__ void multiply_tiles(const Tiles& tiles, int y, int x,
                               Pack<float> (&sums)[thread_rows][thread_packs]) {
#pragma unroll
  for (int k = 0; k < tile_depth; ++k) {
    for (int i = 0; i < thread_rows; ++i) {
      const Pack<float> a = tiles.a[i * threads_down + y][k / 4];  // One load serves four k.
      for (int j = 0; j < thread_packs; ++j) {
        const Pack<float> b = tiles.b[k][j * threads_across + x];
        for (int item = 0; item < 4; ++item) sums[i][j][item] += a[k % 4] * b[item];
      }
    }
  }
}

__global__ void __launch_bounds__(block_threads, 2)
    multiply(Matrix<float> a, Matrix<float> b, Matrix<float> c) {
  const int top = blockIdx.y * tile_rows;
  const int left = blockIdx.x * tile_packs * 4;
  const int y = threadIdx.x / threads_across;
  const int x = threadIdx.x % threads_across;
  Pack<float> sums[thread_rows][thread_packs] = {};

  __shared__ Tiles tiles;
  for (int k = 0; k < a.columns; k += tile_depth) {
    load_tile(tiles.a, a, top, k);
    load_tile(tiles.b, b, k, left);
    __syncthreads();
    multiply_tiles(tiles, y, x, sums);
    __syncthreads();
  }

#pragma unroll
  for (int i = 0; i < thread_rows; ++i) {
    for (int j = 0; j < thread_packs; ++j) {
      c.store_pack(top + i * threads_down + y, left + 4 * (j * threads_across + x), sums[i][j]);
    }
  }
}

void launch(const Problem& problem) {
  const dim3 blocks(cuda::ceil_div(problem.c.columns, 4 * tile_packs),
                    cuda::ceil_div(problem.c.rows, tile_rows));
  multiply<<<blocks, block_threads, 0, problem.stream>>>(problem.a, problem.b, problem.c);
}

const Step step("register_tiles", launch);

}  // namespace register_tiles
