// Each thread computes 16 by 8 values, so it reads a quarter less from shared memory for each
// multiply-add. That takes nearly all the registers that a thread can have, and only one block
// fits.
#pragma once

#include <cuda_pipeline_primitives.h>

#include "problem.cuh"

namespace taller_tiles {

constexpr int threads_down = 8;
constexpr int threads_across = 32;
constexpr int block_threads = threads_down * threads_across;
constexpr int thread_rows = 16;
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
    if (matrix.contains(top + row, left + 4 * pack + 3)) {
      __pipeline_memcpy_async(&tile[row][pack], &matrix(top + row, left + 4 * pack), 16);
    } else {
      tile[row][pack] = matrix.load_pack(top + row, left + 4 * pack);
    }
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

__global__ void __launch_bounds__(block_threads, 1)
    multiply(Matrix<float> a, Matrix<float> b, Matrix<float> c) {
  const int top = blockIdx.y * tile_rows;
  const int left = blockIdx.x * tile_packs * 4;
  const int y = threadIdx.x / threads_across;
  const int x = threadIdx.x % threads_across;
  Pack<float> sums[thread_rows][thread_packs] = {};

  __shared__ Tiles stages[2];
  const auto start_loading = [&](Tiles& tiles, int k) {
    load_tile(tiles.a, a, top, k);
    load_tile(tiles.b, b, k, left);
    __pipeline_commit();
  };
  start_loading(stages[0], 0);
  for (int k = 0, stage = 0; k < a.columns; k += tile_depth, stage = 1 - stage) {
    // After this barrier everyone's copies have arrived, and nobody still reads the other stage.
    __pipeline_wait_prior(0);
    __syncthreads();
    if (k + tile_depth < a.columns) start_loading(stages[1 - stage], k + tile_depth);
    multiply_tiles(stages[stage], y, x, sums);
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

const Step step("taller_tiles", launch);

}  // namespace taller_tiles
