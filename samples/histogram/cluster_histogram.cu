// Counts values in more bins than one block's shared memory holds. The blocks of a cluster each
// keep some of the bins, and add to each other's. It skips on a GPU older than sm_90.
//
//   nvcc -Icommon -arch=sm_90 samples/histogram/cluster_histogram.cu -o cluster_histogram

#include <cooperative_groups.h>

#include <cstdint>
#include <iostream>
#include <vector>

#include "test_util.h"

namespace cg = cooperative_groups;
constexpr int cluster_blocks = 8;  // The most that every GPU with clusters allows.
constexpr int block_threads = 512;
constexpr int bins_per_block = 8192;
constexpr int bins = cluster_blocks * bins_per_block;

// Adds to `counts`. The grid must be a whole number of clusters.
__global__ void __cluster_dims__(cluster_blocks)
    count_values(const std::uint16_t* values, int count, int* counts) {
  __shared__ int own_bins[bins_per_block];
  const cg::cluster_group cluster = cg::this_cluster();
  for (int i = threadIdx.x; i < bins_per_block; i += block_threads) own_bins[i] = 0;
  cluster.sync();  // Every block has started, and has cleared its bins.

  for (int i = blockIdx.x * block_threads + threadIdx.x; i < count;
       i += gridDim.x * block_threads) {
    // map_shared_rank gives the address of the same variable in another block of the cluster.
    int* const owners_bins = cluster.map_shared_rank(&own_bins[0], values[i] / bins_per_block);
    atomicAdd(&owners_bins[values[i] % bins_per_block], 1);
  }

  // The usual mistake is __syncthreads() here. Other blocks may still be adding to this one's bins,
  // and its shared memory is gone once it ends.
  cluster.sync();
  const int first_bin = cluster.block_rank() * bins_per_block;
  for (int i = threadIdx.x; i < bins_per_block; i += block_threads) {
    if (own_bins[i] != 0) atomicAdd(&counts[first_bin + i], own_bins[i]);
  }
}

int main(int argc, char** argv) {
  int size = 1000003;
  int clusters = 4;
  std::uint64_t seed = 1;
  test_util::Program program(
      "Counts 16-bit values in a cluster's distributed shared memory. Needs sm_90.");
  program.add_number("--size", size, "how many random values", 0, 1 << 28);
  program.add_number("--clusters", clusters, "clusters in the grid", 1, 1 << 12);
  program.add_seed(seed);

  return program.run(argc, argv, [&] {
    const cudaDeviceProp device = test_util::select_device(program);
    if (device.major < 9) {
      throw test_util::Skip(test_util::concat("clusters need sm_90 or later, and this GPU is sm_",
                                              device.major, device.minor));
    }
    const auto host_values = test_util::random_values<std::uint16_t>(size, seed);
    const test_util::DeviceBuffer<std::uint16_t> values(host_values);
    const test_util::DeviceBuffer<int> counts(std::vector<int>(bins, 0));
    count_values<<<clusters * cluster_blocks, block_threads>>>(values.data(), size, counts.data());
    WARPBOOK_CHECK(cudaGetLastError());

    std::vector<int> expected(bins);
    for (const std::uint16_t value : host_values) ++expected[value];
    test_util::expect_equal("counts", counts.to_host(), expected);
    std::cout << test_util::first_few(test_util::concat(bins, " bins"), counts.to_host());
  });
}
