// Run-length encodes an array with cub::BlockDiscontinuity, and decodes it again with
// cub::BlockRunLengthDecode.
//
//   nvcc -Icommon samples/collectives/block_run_length.cu -o block_run_length

#include <cstddef>
#include <cstdint>
#include <cub/block/block_discontinuity.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_run_length_decode.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <iostream>
#include <vector>

#include "reference/select.h"
#include "test_util.h"

constexpr int block_threads = 128;
constexpr int items_per_thread = 4;
constexpr int tile_size = block_threads * items_per_thread;

struct Runs {
  int* values;
  int* starts;  // One more than there are runs: the last is where the array ends.
  int* count;
};

// One block walks through the tiles. A run starts at each head: a value unlike the one before.
__global__ void encode(const int* values, int count, Runs runs) {
  using Discontinuity = cub::BlockDiscontinuity<int, block_threads>;
  using Scan = cub::BlockScan<int, block_threads>;
  __shared__ Discontinuity::TempStorage flag_storage;
  __shared__ Scan::TempStorage scan_storage;
  const auto differ = [](int before, int value) { return before != value; };

  int runs_so_far = 0;
  for (int first = 0; first < count; first += tile_size) {
    int items[items_per_thread];
    cub::LoadDirectBlocked(threadIdx.x, values + first, items, count - first, 0);

    // The usual mistake is to call the first form for every tile. It takes the tile's first value
    // for a head, and so cuts each run that crosses into the tile.
    int is_head[items_per_thread];
    if (first == 0) {
      Discontinuity(flag_storage).FlagHeads(is_head, items, differ);
    } else {
      Discontinuity(flag_storage).FlagHeads(is_head, items, differ, values[first - 1]);
    }
    const int mine = first + threadIdx.x * items_per_thread;
    for (int i = 0; i < items_per_thread; ++i) {
      if (mine + i >= count) is_head[i] = 0;  // The padding is no run.
    }

    int heads_before[items_per_thread];
    int heads_in_tile = 0;
    Scan(scan_storage).ExclusiveSum(is_head, heads_before, heads_in_tile);
    for (int i = 0; i < items_per_thread; ++i) {
      if (is_head[i] == 0) continue;
      runs.values[runs_so_far + heads_before[i]] = items[i];
      runs.starts[runs_so_far + heads_before[i]] = mine + i;
    }
    runs_so_far += heads_in_tile;
    __syncthreads();  // Before the storage is used again.
  }
  if (threadIdx.x == 0) {
    runs.starts[runs_so_far] = count;
    *runs.count = runs_so_far;
  }
}

// Each block takes a run for each thread. However long they are, the threads share the work evenly.
__global__ void decode(Runs runs, int* values) {
  using Decoder = cub::BlockRunLengthDecode<int, block_threads, 1, items_per_thread>;
  __shared__ Decoder::TempStorage storage;

  // Runs of length 0 pad the last block. CUB allows them at the end, and nowhere else.
  const int first_run = blockIdx.x * block_threads;
  const int run = first_run + threadIdx.x;
  int run_values[] = {run < *runs.count ? runs.values[run] : 0};
  int run_lengths[] = {run < *runs.count ? runs.starts[run + 1] - runs.starts[run] : 0};
  int total = 0;
  Decoder decoder(storage, run_values, run_lengths, total);

  // A call decodes one whole tile, even past the total.
  int* const out = values + runs.starts[first_run];
  for (int first = 0; first < total; first += tile_size) {
    int items[items_per_thread];
    decoder.RunLengthDecode(items, first);
    cub::StoreDirectBlocked(threadIdx.x, out + first, items, total - first);
  }
}

void encode_and_decode(const std::vector<int>& host_values) {
  const test_util::DeviceBuffer<int> values(host_values);
  const test_util::DeviceBuffer<int> run_values(values.size());
  test_util::DeviceBuffer<int> run_starts(values.size() + 1);
  run_starts.fill_bytes(0);  // All of it is copied back.
  const test_util::DeviceBuffer<int> run_count(1);
  const Runs runs{run_values.data(), run_starts.data(), run_count.data()};
  encode<<<1, block_threads>>>(values.data(), values.size(), runs);
  WARPBOOK_CHECK(cudaGetLastError());

  const std::vector<int> expected_starts = reference::run_offsets<int>(host_values);
  const int count = run_count.to_host().front();
  test_util::expect_equal<int>("runs", count, expected_starts.size() - 1);
  std::vector<int> starts = run_starts.to_host();
  starts.resize(expected_starts.size());
  test_util::expect_equal("starts", starts, expected_starts);

  const test_util::DeviceBuffer<int> decoded(values.size());
  decode<<<(count + block_threads - 1) / block_threads, block_threads>>>(runs, decoded.data());
  WARPBOOK_CHECK(cudaGetLastError());
  const std::vector<int> actual = decoded.to_host();
  test_util::expect_equal("decoded values", actual, host_values);
  std::cout << values.size() << " values in " << count << " runs\n"
            << test_util::first_few("starts", starts) << test_util::first_few("decoded", actual);
}

int main(int argc, char** argv) {
  std::size_t size = 10007;
  std::uint64_t seed = 1;
  test_util::Program program("Run-length encodes and decodes with CUB's block collectives.");
  program.add_number("--size", size, "how many values", 1, 1 << 30);
  program.add_seed(seed);

  return program.run(argc, argv, [&] {
    test_util::select_device(program);
    const double bytes = test_util::bytes_of<int>(size);
    test_util::require_memory(4 * bytes, 4 * bytes);
    test_util::Random random(seed);
    std::vector<int> values = test_util::random_positive_integers<int>(size, 99, random.bits());
    for (std::size_t i = 1; i < size; ++i) {
      if (random.below(6) != 0) values[i] = values[i - 1];
    }
    encode_and_decode(values);
  });
}
