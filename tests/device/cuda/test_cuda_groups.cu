// Cooperative groups: tiles of a block, the lanes that are active together, and the whole grid.

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <algorithm>

#include "device/cuda/kernels.cuh"

using namespace cuda_test;
namespace cg = cooperative_groups;

constexpr int block_threads = 256;
constexpr int blocks = 12;

struct Learnt {
  unsigned rank, sum, greatest, sum_before, from_last;
};

template <class Group>
__device__ Learnt learn(const Group& group, unsigned value) {
  return {static_cast<unsigned>(group.thread_rank()),
          cg::reduce(group, value, cg::plus<unsigned>()),
          cg::reduce(group, value, cg::greater<unsigned>()), cg::exclusive_scan(group, value),
          group.shfl(value, group.size() - 1)};
}

template <int Size>
__global__ void learn_in_tiles(const unsigned* values, Learnt* results) {
  __shared__ cg::block_tile_memory<block_threads> memory;  // For tiles of more than a warp.
  const auto tile = cg::tiled_partition<Size>(cg::this_thread_block(memory));
  results[global_thread()] = learn(tile, values[global_thread()]);
}

__global__ void learn_by_label(const unsigned* values, Learnt* results) {
  const auto warp = cg::tiled_partition<warp_lanes>(cg::this_thread_block());
  const unsigned value = values[global_thread()];
  results[global_thread()] = learn(cg::labeled_partition(warp, value % 5), value);
}

// A group is the threads of a tile of `size` whose values are the same modulo `labels`.
Check groups(void (*kernel)(const unsigned*, Learnt*), int size, unsigned labels) {
  return [=](Trial& trial) {
    const auto values = any_values<unsigned>(trial);
    auto* const results = trial.output<Learnt>(trial.count);
    kernel<<<blocks, block_threads>>>(trial.input(values), results);
    std::vector<Learnt> expected(trial.count);
    for (int i = 0; i < trial.count; ++i) {
      Learnt& learnt = expected[i];
      for (int peer = i - i % size; peer < i - i % size + size; ++peer) {
        if (values[peer] % labels != values[i] % labels) continue;
        learnt = {learnt.rank + (peer < i), learnt.sum + values[peer],
                  std::max(learnt.greatest, values[peer]),
                  learnt.sum_before + (peer < i ? values[peer] : 0), values[peer]};
      }
    }
    trial.expect("what each thread learnt", results, expected);
  };
}

constexpr int rounds = 20;

HOST_DEVICE unsigned mixed(const unsigned* values, int i, int count, int round) {
  return 3 * values[i] + values[(count - 1 - i + 777 * round) % count];
}

// In each round, every thread reads what a thread of another block wrote in the round before.
__global__ void mix_in_rounds(unsigned* values, unsigned* spare, int count) {
  const cg::grid_group grid = cg::this_grid();
  for (int round = 0; round < rounds; ++round) {
    for (int i = grid.thread_rank(); i < count; i += grid.size()) {
      (round % 2 == 0 ? spare : values)[i] =
          mixed(round % 2 == 0 ? values : spare, i, count, round);
    }
    grid.sync();
  }
}

// A cooperative launch is refused unless all its blocks can be resident, so it cannot hang.
void grid_sync(Trial& trial) {
  if (device_attribute(cudaDevAttrCooperativeLaunch) == 0) cannot_run("needs cooperative launches");
  auto values = any_values<unsigned>(trial);
  unsigned* data = trial.in_place(values);
  auto* spare = trial.output<unsigned>(trial.count);
  int count = trial.count;
  void* arguments[] = {static_cast<void*>(&data), static_cast<void*>(&spare), &count};
  const int grid =
      std::min(device_attribute(cudaDevAttrMultiProcessorCount), count / block_threads);
  WARPBOOK_CHECK(cudaLaunchCooperativeKernel(mix_in_rounds, grid, block_threads, arguments));
  for (int round = 0; round < rounds; ++round) {
    const auto last = values;
    for (int i = 0; i < count; ++i) values[i] = mixed(last.data(), i, count, round);
  }
  trial.expect("values after the last round", data, values);
}

int main(int argc, char** argv) {
  Trials all("Checks cooperative groups' tiles, partitions and grid-wide barrier.");
  const std::vector<Setup> twice(2, Setup::flat(blocks * block_threads));
  all.add_case("tiles/1", twice, groups(learn_in_tiles<1>, 1, 1));
  all.add_case("tiles/4", twice, groups(learn_in_tiles<4>, 4, 1));
  all.add_case("tiles/32", twice, groups(learn_in_tiles<32>, 32, 1));
  all.add_case("tiles/128", twice, groups(learn_in_tiles<128>, 128, 1));
  all.add_case("labeled_partition", twice, groups(learn_by_label, warp_lanes, 5));
  all.add_case("grid_sync/few_blocks", {Setup::flat(2003)}, grid_sync);
  all.add_case("grid_sync/each_multiprocessor", {Setup::flat(200003)}, grid_sync);
  return all.run(argc, argv);
}
