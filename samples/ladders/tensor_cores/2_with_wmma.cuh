// The tensor cores do the arithmetic, through CUDA's WMMA functions. A warp multiplies 16 by 16 by
// 16 values in one call, where it took 128 multiply-adds in each lane.
#pragma once

#include <mma.h>

#include "problem.cuh"

namespace with_wmma {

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

  __shared__ __align__(128) Tile a_tile;
  __shared__ __align__(128) Tile b_tile;
  for (int k = 0; k < a.columns; k += tile_depth) {
    load_tile(a_tile, a, top, k);
    load_tile(b_tile, b, left, k);
    __syncthreads();
    multiply_tiles(a_tile, b_tile, warp_top, warp_left, sums);
    __syncthreads();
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
  const dim3 blocks(cuda::ceil_div(problem.c.columns, tile_size),
                    cuda::ceil_div(problem.c.rows, tile_size));
  multiply<<<blocks, block_threads, 0, problem.stream>>>(problem.a, problem.b, problem.c);
}

const Step step("with_wmma", launch, test_util::Architecture::sm_80);

}  // namespace with_wmma
