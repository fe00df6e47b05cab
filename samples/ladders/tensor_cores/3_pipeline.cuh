// The tensor cores finish a tile sooner than memory can bring the next. So shared memory holds two
// stages of tiles, and asynchronous copies fill one while the warps multiply the other.
#pragma once

#include <cuda_pipeline_primitives.h>
#include <mma.h>

#include "problem.cuh"

namespace pipeline {

constexpr int block_threads = 256;
constexpr int tile_size = 128;
constexpr int tile_depth = 64;
constexpr int stages = 2;

using Tile = Pack<Bf16>[tile_size][tile_depth / 8 + 1];  // Padded against bank conflicts.

__device__ void load_tile(Tile& tile, Matrix<Bf16> matrix, int top, int left) {
  constexpr int rows_at_once = block_threads / 8;
  const int first_row = threadIdx.x / 8;
  const int pack = threadIdx.x % 8;
  if (matrix.contains(top + tile_size - 1, left + tile_depth - 1)) {
    const Bf16* const from = &matrix(top + first_row, left + 8 * pack);
    for (int row = 0; row < tile_size; row += rows_at_once) {
      __pipeline_memcpy_async(&tile[first_row + row][pack], from + row * matrix.pitch, 16);
    }
    return;
  }
  for (int row = first_row; row < tile_size; row += rows_at_once) {
    tile[row][pack] = matrix.load_pack(top + row, left + 8 * pack);
  }
}

#if __CUDA_ARCH__ >= 800 || !defined(__CUDA_ARCH__)
namespace wmma = nvcuda::wmma;
using Sums = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

__device__ void multiply_tiles(const Tile& a, const Tile& b, int top, int left,
                               Sums (&sums)[4][2]) {
  constexpr int pitch = tile_depth + 8;
  for (int k = 0; k < tile_depth / 16; ++k) {
    wmma::fragment<wmma::matrix_a, 16, 16, 16, Bf16, wmma::row_major> a_parts[4];
    wmma::fragment<wmma::matrix_b, 16, 16, 16, Bf16, wmma::col_major> b_parts[2];
    for (int i = 0; i < 4; ++i) {
      wmma::load_matrix_sync(a_parts[i], a[top + 16 * i][2 * k].items, pitch);
    }
    for (int j = 0; j < 2; ++j) {
      wmma::load_matrix_sync(b_parts[j], b[left + 16 * j][2 * k].items, pitch);
    }
    for (int i = 0; i < 4; ++i) {
      for (int j = 0; j < 2; ++j) wmma::mma_sync(sums[i][j], a_parts[i], b_parts[j], sums[i][j]);
    }
  }
}

// WMMA does not say which lane holds which sum, so the sums go through shared memory, where their
// layout is known.
__device__ void store(const Sums& sums, Matrix<Bf16> c, int top, int left) {
  __shared__ __align__(32) float squares[block_threads / 32][16 * 16];
  float* const square = squares[threadIdx.x / 32];
  wmma::store_matrix_sync(square, sums, 16, wmma::mem_row_major);
  __syncwarp();
  for (int i = threadIdx.x % 32; i < 16 * 16; i += 32) {
    if (c.contains(top + i / 16, left + i % 16)) c(top + i / 16, left + i % 16) = square[i];
  }
  __syncwarp();
}
#endif

__global__ void __launch_bounds__(block_threads, 2)
    multiply(Matrix<Bf16> a, Matrix<Bf16> b, Matrix<Bf16> c) {
#if __CUDA_ARCH__ >= 800 || !defined(__CUDA_ARCH__)
  const int top = blockIdx.y * tile_size;
  const int left = blockIdx.x * tile_size;
  const int warp = threadIdx.x / 32;
  const int warp_top = warp / 4 * 64;  // Each warp computes 64 by 32 values.
  const int warp_left = warp % 4 * 32;
  Sums sums[4][2];
  for (auto& row : sums) {
    for (Sums& square : row) wmma::fill_fragment(square, 0);
  }

  extern __shared__ __align__(128) Tile tiles[][2];  // Of A and of B, for each stage.
  const int turns = cuda::ceil_div(a.columns, tile_depth);
  const auto start_loading = [&](int turn) {
    if (turn < turns) {
      load_tile(tiles[turn % stages][0], a, top, turn * tile_depth);
      load_tile(tiles[turn % stages][1], b, left, turn * tile_depth);
    }
    __pipeline_commit();  // Even an empty group, so that the count below stays right.
  };
  for (int turn = 0; turn < stages - 1; ++turn) start_loading(turn);
  for (int turn = 0; turn < turns; ++turn) {
    // After this barrier this turn's tiles have arrived, and nobody still reads the last turn's.
    __pipeline_wait_prior(stages - 2);
    __syncthreads();
    start_loading(turn + stages - 1);
    multiply_tiles(tiles[turn % stages][0], tiles[turn % stages][1], warp_top, warp_left, sums);
  }

#pragma unroll
  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < 2; ++j) {
      store(sums[i][j], c, top + warp_top + 16 * i, left + warp_left + 16 * j);
    }
  }
#endif
}

void launch(const Problem& problem) {
  constexpr int shared_bytes = 2 * sizeof(Tile) * stages;  // Past 48 KiB, a kernel has to ask.
  WARPBOOK_CHECK(
      cudaFuncSetAttribute(multiply, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
  const dim3 blocks(cuda::ceil_div(problem.c.columns, tile_size),
                    cuda::ceil_div(problem.c.rows, tile_size));
  multiply<<<blocks, block_threads, shared_bytes, problem.stream>>>(problem.a, problem.b,
                                                                    problem.c);
}

const Step step("pipeline", launch, test_util::Architecture::sm_80);

}  // namespace pipeline
