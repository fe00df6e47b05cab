// Hopper's own instructions. One thread has the TMA copy a whole tile, and wgmma multiplies
// straight from shared memory. No operand passes through a register, and the tile of C can be twice
// as wide.
#pragma once

#include "mma.cuh"
#include "problem.cuh"
#include "tma.cuh"
#include "wgmma.cuh"

namespace warpgroups {

constexpr int block_threads = 256;
constexpr int tile_rows = 128;  // 64 for each of two warpgroups.
constexpr int tile_columns = 256;
constexpr int tile_depth = 64;
constexpr int stages = 4;

struct Tiles {
  Bf16 a[tile_rows][tile_depth];
  Bf16 b[tile_columns][tile_depth];
};

struct alignas(1024) Shared {
  Tiles tiles[stages];
  tma::Barrier full[stages];  // A phase ends when the stage has been loaded.
};

__global__ void __launch_bounds__(block_threads)
    multiply(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b,
             Matrix<Bf16> c, int turns) {
  extern __shared__ Shared memory[];
  Shared& shared = memory[0];
  const int top = blockIdx.y * tile_rows;
  const int left = blockIdx.x * tile_columns;
  const int warp = threadIdx.x / 32;
  if (threadIdx.x < stages) shared.full[threadIdx.x].init(1);
  __syncthreads();

  const auto start_loading = [&](int turn) {
    if (threadIdx.x != 0 || turn >= turns) return;
    const int stage = turn % stages;
    shared.full[stage].arrive_and_expect(sizeof(Tiles));
    tma::load_box(shared.tiles[stage].a, a, top, turn * tile_depth, shared.full[stage]);
    tma::load_box(shared.tiles[stage].b, b, left, turn * tile_depth, shared.full[stage]);
  };
  for (int turn = 0; turn < stages; ++turn) start_loading(turn);

  wgmma::Sums sums = {};
  for (int turn = 0; turn < turns; ++turn) {
    const int stage = turn % stages;
    shared.full[stage].wait(turn / stages);
    wgmma::multiply_add(shared.tiles[stage].a[warp / 4 * 64], shared.tiles[stage].b[0], sums);
    __syncthreads();  // Both warpgroups have read the stage.
    start_loading(turn + stages);
  }
  mma::store(sums, c, top + 16 * warp, left);
}

void launch(const Problem& problem) {
  WARPBOOK_CHECK(
      cudaFuncSetAttribute(multiply, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared)));
  const dim3 blocks(cuda::ceil_div(problem.c.columns, tile_columns),
                    cuda::ceil_div(problem.c.rows, tile_rows));
  multiply<<<blocks, block_threads, sizeof(Shared), problem.stream>>>(
      tma::make_tensor_map(problem.a, tile_rows), tma::make_tensor_map(problem.b, tile_columns),
      problem.c, cuda::ceil_div(problem.a.columns, tile_depth));
}

const Step step("warpgroups", launch, test_util::Architecture::sm_90a);

}  // namespace warpgroups
