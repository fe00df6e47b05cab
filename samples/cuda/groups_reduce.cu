// Subtracts an array's minimum from each of its values in one kernel, with cooperative groups:
// tiles find the minimum, and a barrier across the whole grid separates the two steps.
//
//   nvcc -Icommon samples/cuda/groups_reduce.cu -o groups_reduce

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <climits>
#include <cstdint>
#include <iostream>
#include <vector>

#include "reference/reduce.h"
#include "test_util.h"

namespace cg = cooperative_groups;
constexpr int block_threads = 256;

// `*least` starts as INT_MAX.
__global__ void subtract_minimum(int* values, int count, int* least) {
  const cg::grid_group grid = cg::this_grid();
  const int first = grid.thread_rank();
  const int step = grid.num_threads();

  int own = INT_MAX;
  for (int i = first; i < count; i += step) own = min(own, values[i]);

  // Every thread of a tile gets the result, so one atomic serves all 32.
  const auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  const int in_tile = cg::reduce(tile, own, cg::less<int>());
  if (tile.thread_rank() == 0) atomicMin(least, in_tile);

  // Every thread must get here, so none may return early for lack of work.
  grid.sync();
  for (int i = first; i < count; i += step) values[i] -= *least;
}

// All blocks must run at once, or those at the barrier would wait for some that cannot start. The
// usual mistake is to size the grid by the data, and launch it with <<<...>>>. Size it by the GPU,
// and use a cooperative launch, which refuses a grid that does not fit.
void launch(const cudaDeviceProp& device, int* values, int count, int* least) {
  int blocks_each = 0;
  WARPBOOK_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, subtract_minimum,
                                                               block_threads, 0));
  void* arguments[] = {static_cast<void*>(&values), &count, static_cast<void*>(&least)};
  WARPBOOK_CHECK(cudaLaunchCooperativeKernel(
      subtract_minimum, blocks_each * device.multiProcessorCount, block_threads, arguments));
}

int main(int argc, char** argv) {
  int size = 1000003;
  std::uint64_t seed = 1;
  test_util::Program program(
      "Subtracts an array's minimum in one kernel, with a grid-wide barrier.");
  program.add_number("--size", size, "how many random integers", 1, 1 << 28);
  program.add_seed(seed);

  return program.run(argc, argv, [&] {
    const cudaDeviceProp device = test_util::select_device(program);
    if (device.cooperativeLaunch == 0) throw test_util::Skip("this GPU has no cooperative launch");
    test_util::require_memory(test_util::bytes_of<int>(size), 2 * test_util::bytes_of<int>(size));
    std::vector<int> host = test_util::random_positive_integers<int>(size, 99999999, seed);
    const test_util::DeviceBuffer<int> values(host);
    const test_util::DeviceBuffer<int> least(std::vector<int>{INT_MAX});

    launch(device, values.data(), size, least.data());

    const int minimum = reference::min(host);
    for (int& value : host) value -= minimum;
    const std::vector<int> shifted = values.to_host();
    test_util::expect_equal("shifted values", shifted, host);
    std::cout << "minimum: " << least.to_host().front() << '\n'
              << test_util::first_few("shifted", shifted);
  });
}
