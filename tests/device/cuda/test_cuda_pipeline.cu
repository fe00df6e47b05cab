// cuda::pipeline brings tiles into shared memory while earlier ones are read, at each alignment
// that selects another copy instruction. Each tile is written out backwards, so threads read what
// others copied.

#include <cooperative_groups.h>

#include <algorithm>
#include <cuda/pipeline>

#include "device/cuda/kernels.cuh"

using namespace cuda_test;
namespace cg = cooperative_groups;

constexpr int block_threads = 96;
constexpr int tile_bytes = 16 * block_threads;

// The block shares one pipeline, and copies each tile together.
template <int Stages, int Alignment>
__global__ void reverse_by_block(const std::uint8_t* bytes, int tiles, std::uint8_t* results) {
  __shared__ __align__(16) std::uint8_t staged[Stages][tile_bytes];
  // make_pipeline sets it up. Raw bytes, since a __shared__ object may have no constructor.
  using State = cuda::pipeline_shared_state<cuda::thread_scope_block, Stages>;
  __shared__ __align__(alignof(State)) std::uint8_t state[sizeof(State)];
  const auto block = cg::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, reinterpret_cast<State*>(state));
  for (int tile = 0, fetched = 0; tile < tiles; ++tile) {
    for (; fetched < tiles && fetched < tile + Stages; ++fetched) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, staged[fetched % Stages],
                         bytes + std::ptrdiff_t{fetched} * tile_bytes,
                         cuda::aligned_size_t<Alignment>(tile_bytes), pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    for (int i = threadIdx.x; i < tile_bytes; i += block_threads) {
      results[tile * tile_bytes + i] = staged[tile % Stages][tile_bytes - 1 - i];
    }
    pipeline.consumer_release();
  }
}

// Each thread has a pipeline of its own, for its 16 bytes of each tile.
template <int Stages, int Alignment>
__global__ void reverse_by_thread(const std::uint8_t* bytes, int tiles, std::uint8_t* results) {
  __shared__ __align__(16) std::uint8_t staged[Stages][tile_bytes];
  auto pipeline = cuda::make_pipeline();
  const int own = 16 * threadIdx.x;
  for (int tile = 0, fetched = 0; tile < tiles; ++tile) {
    for (; fetched < tiles && fetched < tile + Stages; ++fetched) {
      pipeline.producer_acquire();
      cuda::memcpy_async(&staged[fetched % Stages][own], &bytes[fetched * tile_bytes + own],
                         cuda::aligned_size_t<Alignment>(16), pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    __syncthreads();
    for (int i = own; i < own + 16; ++i) {
      results[tile * tile_bytes + i] = staged[tile % Stages][tile_bytes - 1 - i];
    }
    __syncthreads();
    pipeline.consumer_release();
  }
}

void add_kernel(Trials& all, const std::string& name, int alignment,
                void (*kernel)(const std::uint8_t*, int, std::uint8_t*)) {
  std::vector<Setup> setups;
  for (const int tiles : {0, 1, 2, 3, 4, 13}) {
    setups.push_back(Setup::flat(tiles * tile_bytes, alignment));
  }
  all.add_case(name + "/aligned_to_" + std::to_string(alignment), setups, [=](Trial& trial) {
    auto bytes = any_values<std::uint8_t>(trial);
    auto* const results = trial.output<std::uint8_t>(trial.count);
    kernel<<<1, block_threads>>>(trial.input(bytes), trial.count / tile_bytes, results);
    for (auto tile = bytes.begin(); tile != bytes.end(); tile += tile_bytes) {
      std::reverse(tile, tile + tile_bytes);
    }
    trial.expect("reversed tiles", results, bytes);
  });
}

int main(int argc, char** argv) {
  Trials all("Checks cuda::pipeline, for a block and for a thread.");
  add_kernel(all, "block/1_stage", 1, reverse_by_block<1, 1>);
  add_kernel(all, "block/2_stages", 16, reverse_by_block<2, 16>);
  add_kernel(all, "block/3_stages", 8, reverse_by_block<3, 8>);
  add_kernel(all, "thread/2_stages", 4, reverse_by_thread<2, 4>);
  add_kernel(all, "thread/4_stages", 16, reverse_by_thread<4, 16>);
  return all.run(argc, argv);
}
