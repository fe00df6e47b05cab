// What sm_90 added: clusters, whose blocks reach each other's shared memory, and atomics of 16
// bytes.

#include <cooperative_groups.h>

#include <algorithm>
#include <cuda/atomic>

#include "device/cuda/kernels.cuh"

using namespace cuda_test;
namespace cg = cooperative_groups;

constexpr int block_threads = 128;
constexpr int blocks = 24;
constexpr int threads = blocks * block_threads;

void require_hopper() {
  if (device_attribute(cudaDevAttrComputeCapabilityMajor) < 9) cannot_run("needs sm_90 or later");
}

// Each thread reads the next block's value, and adds its own to the total of a block that it picks.
__global__ void share_in_cluster(const unsigned* values, unsigned* neighbours, unsigned* totals) {
  __shared__ unsigned offered[block_threads];
  __shared__ unsigned total;
  const cg::cluster_group cluster = cg::this_cluster();
  const unsigned size = cluster.num_blocks();
  const unsigned value = values[global_thread()];
  offered[threadIdx.x] = value;
  if (threadIdx.x == 0) total = 0;
  cluster.sync();
  const unsigned next = (cluster.block_rank() + 1) % size;
  neighbours[global_thread()] = cluster.map_shared_rank(&offered[0], next)[threadIdx.x];
  atomicAdd(cluster.map_shared_rank(&total, value % size), value);
  cluster.sync();  // No block may end while another can reach its shared memory.
  if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

Check clusters(int size) {
  return [=](Trial& trial) {
    require_hopper();
    const auto values = any_values<unsigned>(trial);
    auto* const neighbours = trial.output<unsigned>(threads);
    auto* const totals = trial.output<unsigned>(blocks);
    cudaLaunchAttribute shape{};
    shape.id = cudaLaunchAttributeClusterDimension;
    shape.val.clusterDim = {static_cast<unsigned>(size), 1, 1};
    const cudaLaunchConfig_t launch{blocks, block_threads, 0, nullptr, &shape, 1};
    WARPBOOK_CHECK(
        cudaLaunchKernelEx(&launch, share_in_cluster, trial.input(values), neighbours, totals));

    const int span = size * block_threads;
    std::vector<unsigned> expected_neighbours(threads);
    std::vector<unsigned> expected_totals(blocks);
    for (int i = 0; i < threads; ++i) {
      expected_neighbours[i] = values[i - i % span + (i + block_threads) % span];
      expected_totals[i / span * size + values[i] % size] += values[i];
    }
    trial.expect("the next block's values", neighbours, expected_neighbours);
    trial.expect("totals", totals, expected_totals);
  };
}

struct alignas(16) Wide {
  std::uint64_t count;
  std::uint64_t sum;
};

// A torn or lost update would give two threads one ticket, or leave the halves out of step.
template <class Cell>
__global__ void count_and_add(const std::uint64_t* values, Cell* data, int* tickets) {
  const cuda::atomic_ref<Cell, cuda::thread_scope_device> cell(*data);
  const std::uint64_t value = values[global_thread()];
  Cell old = cell.load(cuda::memory_order_relaxed);
  while (!cell.compare_exchange_weak(old, {old.count + 1, old.sum + value},
                                     cuda::memory_order_relaxed)) {
  }
  tickets[global_thread()] = old.count;
}

template <class Cell>
void wide_atomics(Trial& trial) {
  require_hopper();
  const auto values = any_values<std::uint64_t>(trial);
  Cell* const data = trial.in_place<Cell>({{0, 0}});
  int* const tickets = trial.output<int>(threads);
  count_and_add<<<blocks, block_threads>>>(trial.input(values), data, tickets);
  auto drawn = trial.after(tickets);
  std::sort(drawn.begin(), drawn.end());
  expect_same("tickets", drawn, indices(threads));
  trial.expect("the cell", data, {{threads, std::accumulate(values.begin(), values.end(), 0ULL)}});
}

int main(int argc, char** argv) {
  Trials all("Checks clusters and atomics of 16 bytes. Needs sm_90.");
  const std::vector<Setup> twice(2, Setup::flat(threads));
  for (const int size : {1, 2, 3, 8}) {
    all.add_case("cluster/" + std::to_string(size), twice, clusters(size));
  }
#if CCCL_VERSION >= 3003000  // In 3.2 it has known defect 42.
  all.add_case("atomic_ref/16_bytes", twice, wide_atomics<Wide>);
#else
  all.add_case("atomic_ref/16_bytes", twice, needs("CCCL 3.3"));
#endif
  return all.run(argc, argv);
}
