// Each load and store moves a pack of four values, in a tile that is twice as wide and twice as
// tall. Each thread has four times the bytes in flight, and memory sees runs of 256 bytes.
#pragma once

#include "problem.cuh"

namespace packs {

constexpr int tile_size = 64;
constexpr int packs_per_row = tile_size / 4;  // threadIdx.x is the pack.
constexpr int rows_at_once = 16;              // threadIdx.y is the row.

__global__ void transpose(Matrix<float> in, Matrix<float> out) {
  const int top = blockIdx.y * tile_size;
  const int left = blockIdx.x * tile_size;
  const int first = 4 * threadIdx.x;
  __shared__ float tile[tile_size][tile_size + 1];
  Pack<float> loaded[tile_size / rows_at_once];  // Start all the loads before waiting for any.
  for (int i = 0; i < tile_size / rows_at_once; ++i) {
    loaded[i] = in.load_pack(top + i * rows_at_once + threadIdx.y, left + first);
  }
  for (int i = 0; i < tile_size / rows_at_once; ++i) {
    for (int j = 0; j < 4; ++j) tile[i * rows_at_once + threadIdx.y][first + j] = loaded[i][j];
  }
  __syncthreads();
  for (int i = 0; i < tile_size / rows_at_once; ++i) {
    const int column = i * rows_at_once + threadIdx.y;
    Pack<float> pack;
    for (int j = 0; j < 4; ++j) pack[j] = tile[first + j][column];
    out.store_pack(left + column, top + first, pack);
  }
}

void launch(const Problem& problem) {
  const dim3 blocks(cuda::ceil_div(problem.in.columns, tile_size),
                    cuda::ceil_div(problem.in.rows, tile_size));
  transpose<<<blocks, dim3(packs_per_row, rows_at_once), 0, problem.stream>>>(problem.in,
                                                                              problem.out);
}

const Step step("packs", launch);

}  // namespace packs
