// ldmatrix loads a fragment in one instruction, where WMMA took four. Its layout and that of mma
// are documented, so the sums go straight from the registers to C, and a swizzle replaces the
// padding. That frees room for a third stage.
#pragma once

#include <cuda_pipeline_primitives.h>

#include "mma.cuh"
#include "problem.cuh"

namespace ldmatrix {

constexpr int block_threads = 256;
constexpr int tile_size = 128;
constexpr int tile_depth = 64;
constexpr int stages = 3;

using Tile = Pack<Bf16>[tile_size][tile_depth / 8];

// A swizzle spreads a column of packs over all the banks, as padding does, but wastes no memory.
__device__ Pack<Bf16>& pack_at(Tile& tile, int row, int pack) {
  return tile[row][pack ^ (row % 8)];
}

__device__ void load_tile(Tile& tile, Matrix<Bf16> matrix, int top, int left) {
  constexpr int rows_at_once = block_threads / 8;
  const int first_row = threadIdx.x / 8;
  const int pack = threadIdx.x % 8;
  if (matrix.contains(top + tile_size - 1, left + tile_depth - 1)) {
    const Bf16* const from = &matrix(top + first_row, left + 8 * pack);
    for (int row = 0; row < tile_size; row += rows_at_once) {
      __pipeline_memcpy_async(&pack_at(tile, first_row + row, pack), from + row * matrix.pitch, 16);
    }
    return;
  }
  for (int row = first_row; row < tile_size; row += rows_at_once) {
    pack_at(tile, row, pack) = matrix.load_pack(top + row, left + 8 * pack);
  }
}

__device__ void multiply_tiles(Tile& a, Tile& b, int top, int left, float (&sums)[4][2][8]) {
  const int lane = threadIdx.x % 32;
  for (int k = 0; k < tile_depth / 16; ++k) {
    mma::Fragment a_parts[4];
    mma::Fragment b_parts[2];
    const int pack = 2 * k + lane / 16;
    for (int i = 0; i < 4; ++i) a_parts[i] = mma::load(pack_at(a, top + 16 * i + lane % 16, pack));
    for (int j = 0; j < 2; ++j) b_parts[j] = mma::load(pack_at(b, left + 16 * j + lane % 16, pack));
    for (int i = 0; i < 4; ++i) {
      for (int j = 0; j < 2; ++j) mma::multiply_add(a_parts[i], b_parts[j], sums[i][j]);
    }
  }
}

__global__ void __launch_bounds__(block_threads, 2)
    multiply(Matrix<Bf16> a, Matrix<Bf16> b, Matrix<Bf16> c) {
  const int top = blockIdx.y * tile_size;
  const int left = blockIdx.x * tile_size;
  const int warp = threadIdx.x / 32;
  const int warp_top = warp / 4 * 64;  // Each warp computes 64 by 32 values.
  const int warp_left = warp % 4 * 32;
  float sums[4][2][8] = {};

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
      mma::store(sums[i][j], c, top + warp_top + 16 * i, left + warp_left + 16 * j);
    }
  }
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

const Step step("ldmatrix", launch, test_util::Architecture::sm_80);

}  // namespace ldmatrix
