// Sums each window of 9 neighbouring values. A cuda::pipeline with two stages copies a block's next
// tile into shared memory while the block works on the current one.
//
//   nvcc -arch=sm_75 -Icommon samples/cuda/async_copy_stencil.cu -o async_copy_stencil

#include <cooperative_groups.h>

#include <cstddef>
#include <cstdint>
#include <cuda/pipeline>
#include <iostream>
#include <numeric>
#include <vector>

#include "test_util.h"

constexpr int window = 9;
constexpr int block_threads = 256;
constexpr int tile_size = 1024;  // In sums. A tile also needs the next window - 1 values.
constexpr int stages = 2;

// `values` has count + window - 1 elements. From sm_80 on, the copies bypass the registers. An
// older GPU gives the same result with plain loads.
__global__ void sum_windows(const int* values, int count, int* sums) {
  __shared__ alignas(16) int tiles[stages][tile_size + window - 1];
  // Raw bytes, since a __shared__ object may have no constructor. make_pipeline sets it up.
  using State = cuda::pipeline_shared_state<cuda::thread_scope_block, stages>;
  alignas(State) __shared__ std::byte state[sizeof(State)];
  const auto block = cooperative_groups::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, reinterpret_cast<State*>(state));

  // In each round the grid takes the next gridDim.x tiles.
  const auto first_in = [](int round) -> int {
    return (round * gridDim.x + blockIdx.x) * tile_size;
  };
  const auto sums_in = [&](int round) { return min(count - first_in(round), int{tile_size}); };
  const auto fetch = [&](int round) {
    if (sums_in(round) <= 0) return;
    pipeline.producer_acquire();  // Waits until every thread has released this stage.
    cuda::memcpy_async(block, tiles[round % stages], values + first_in(round),
                       (sums_in(round) + window - 1) * sizeof(int), pipeline);
    pipeline.producer_commit();
  };

  fetch(0);
  for (int round = 0; sums_in(round) > 0; ++round) {
    fetch(round + 1);
    pipeline.consumer_wait();  // For the oldest stage only. The other may still be on its way.
    const int* const tile = tiles[round % stages];
    for (int i = threadIdx.x; i < sums_in(round); i += block_threads) {
      int sum = 0;
      for (int j = 0; j < window; ++j) sum += tile[i + j];
      sums[first_in(round) + i] = sum;
    }
    // The usual mistake is to release the stage right after the wait. The next copy may then
    // overwrite a tile that some thread is still reading.
    pipeline.consumer_release();
  }
}

int main(int argc, char** argv) {
  int size = 100003;
  int blocks = 16;
  std::uint64_t seed = 1;
  test_util::Program program("Sums windows of an array, with a two-stage cuda::pipeline.");
  program.add_number("--size", size, "how many windows", 0, 1 << 26);
  program.add_number("--blocks", blocks, "blocks in the grid", 1, 1 << 16);
  program.add_seed(seed);

  return program.run(argc, argv, [&] {
    test_util::select_device(program);
    const auto host = test_util::random_positive_integers<int>(size + window - 1, 999, seed);
    const test_util::DeviceBuffer<int> values(host);
    const test_util::DeviceBuffer<int> sums(size);
    sum_windows<<<blocks, block_threads>>>(values.data(), size, sums.data());
    WARPBOOK_CHECK(cudaGetLastError());

    std::vector<int> expected(size);
    for (int i = 0; i < size; ++i) {
      expected[i] = std::accumulate(host.begin() + i, host.begin() + i + window, 0);
    }
    test_util::expect_equal("sums", sums.to_host(), expected);
    std::cout << test_util::first_few("values", host)
              << test_util::first_few("sums", sums.to_host());
  });
}
