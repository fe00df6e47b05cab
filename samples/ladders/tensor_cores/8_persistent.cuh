// Each multiprocessor keeps one block, which takes tile after tile of C. While the consumers store
// one tile, the producer already loads for the next, so the pipeline never has to fill again.
#pragma once

#include "mma.cuh"
#include "problem.cuh"
#include "tma.cuh"
#include "wgmma.cuh"

namespace persistent {

constexpr int consumer_warps = 8;
constexpr int block_threads = 32 * (consumer_warps + 1);
constexpr int tile_rows = 128;  // 64 for each of two warpgroups.
constexpr int tile_columns = 256;
constexpr int tile_depth = 64;
constexpr int stages = 4;

// Tiles are numbered down the columns of a band of 16 tile rows, and then on through the next band.
struct TileOrder {
  int down;
  int across;

  [[nodiscard]] __host__ __device__ int count() const { return down * across; }

  // The first row and column of a tile.
  [[nodiscard]] __device__ int2 corner(int tile) const {
    const int band_top = tile / (16 * across) * 16;
    const int band_rows = min(16, down - band_top);
    const int in_band = tile % (16 * across);
    return {(band_top + in_band % band_rows) * tile_rows, in_band / band_rows * tile_columns};
  }
};

struct Tiles {
  Bf16 a[tile_rows][tile_depth];
  Bf16 b[tile_columns][tile_depth];
};

struct alignas(1024) Shared {
  Tiles tiles[stages];
  tma::Barrier full[stages];   // A phase ends when the stage has been loaded.
  tma::Barrier empty[stages];  // A phase ends when all the consumers have read it.
};

__global__ void __launch_bounds__(block_threads)
    multiply(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b,
             Matrix<Bf16> c, TileOrder order, int turns) {
  extern __shared__ Shared memory[];
  Shared& shared = memory[0];
  const int warp = threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
  if (threadIdx.x < stages) {
    shared.full[threadIdx.x].init(1);
    shared.empty[threadIdx.x].init(consumer_warps);
  }
  __syncthreads();

  // `turn` counts on from one tile of C to the next, since the stages and their phases do.
  int turn = 0;
  if (warp == consumer_warps) {
    if (lane != 0) return;
    for (int tile = blockIdx.x; tile < order.count(); tile += gridDim.x) {
      const auto [top, left] = order.corner(tile);
      for (int k = 0; k < turns; ++k, ++turn) {
        const int stage = turn % stages;
        if (turn >= stages) shared.empty[stage].wait(turn / stages - 1);
        shared.full[stage].arrive_and_expect(sizeof(Tiles));
        tma::load_box(shared.tiles[stage].a, a, top, k * tile_depth, shared.full[stage]);
        tma::load_box(shared.tiles[stage].b, b, left, k * tile_depth, shared.full[stage]);
      }
    }
    return;
  }

  for (int tile = blockIdx.x; tile < order.count(); tile += gridDim.x) {
    const auto [top, left] = order.corner(tile);
    wgmma::Sums sums = {};
    for (int k = 0; k < turns; ++k, ++turn) {
      const int stage = turn % stages;
      shared.full[stage].wait(turn / stages);
      wgmma::multiply_add(shared.tiles[stage].a[warp / 4 * 64], shared.tiles[stage].b[0], sums);
      if (lane == 0) shared.empty[stage].arrive();
    }
    mma::store(sums, c, top + 16 * warp, left);
  }
}

void launch(const Problem& problem) {
  WARPBOOK_CHECK(
      cudaFuncSetAttribute(multiply, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared)));
  const TileOrder order{cuda::ceil_div(problem.c.rows, tile_rows),
                        cuda::ceil_div(problem.c.columns, tile_columns)};
  const int blocks = problem.multiprocessors;
  multiply<<<blocks, block_threads, sizeof(Shared), problem.stream>>>(
      tma::make_tensor_map(problem.a, tile_rows), tma::make_tensor_map(problem.b, tile_columns),
      problem.c, order, cuda::ceil_div(problem.a.columns, tile_depth));
}

const Step step("persistent", launch, test_util::Architecture::sm_90a);

}  // namespace persistent
