// Sums an array that the Tensor Memory Accelerator (TMA) copies into shared memory, through
// libcu++. While the threads add one tile, the next ones are on their way. It skips on a GPU older
// than sm_90.
//
//   nvcc -Icommon -arch=sm_90 samples/collectives/bulk_copy_reduce.cu -o bulk_copy_reduce

#include <cstddef>
#include <cstdint>
#include <cub/block/block_reduce.cuh>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/ptx>
#include <iostream>
#include <vector>

#include "reference/reduce.h"
#include "test_util.h"

constexpr int block_threads = 256;
constexpr int tile_size = 2048;
constexpr int stages = 4;  // Tiles that a block can have on the way.
constexpr int values_in_16_bytes = 16 / sizeof(int);

using Barrier = cuda::barrier<cuda::thread_scope_block>;

// One thread starts the copy. The barrier's phase ends once that thread has arrived and the bytes
// that it announced have too. Announce more than you copy, and the block waits for ever.
__device__ void start_copy(int* tile, const int* source, int count, Barrier& is_full) {
  const std::size_t bytes = count * sizeof(int);
  cuda::device::memcpy_async_tx(tile, source, cuda::aligned_size_t<16>(bytes), is_full);
  static_cast<void>(cuda::device::barrier_arrive_tx(is_full, 1, bytes));
}

// Adds to `*sum`. `values` must be aligned to 16 bytes, as cudaMalloc's memory is.
__global__ void add_values(const int* values, int count, std::int64_t* sum) {
  __shared__ alignas(16) int tiles[stages][tile_size];
#pragma nv_diag_suppress static_var_with_dynamic_init  // init() below constructs them.
  __shared__ Barrier is_full[stages];
  if (threadIdx.x == 0) {
    for (Barrier& barrier : is_full) init(&barrier, 1);
    cuda::ptx::fence_proxy_async();  // Makes the barriers visible to the TMA.
  }
  __syncthreads();

  // The usual mistake is to copy the last, partial tile as it is. A bulk copy's size must be a
  // multiple of 16 bytes, like its addresses, so up to three values are left to plain loads.
  const int copied = count - count % values_in_16_bytes;
  const int thread = blockIdx.x * block_threads + threadIdx.x;
  std::int64_t thread_sum = thread < count - copied ? values[copied + thread] : 0;

  // In each round the grid takes the next gridDim.x tiles.
  const auto first_in = [](int round) -> int {
    return (round * gridDim.x + blockIdx.x) * tile_size;
  };
  const auto count_in = [&](int round) { return min(copied - first_in(round), tile_size); };
  const auto fetch = [&](int round) {
    if (threadIdx.x != 0 || count_in(round) <= 0) return;
    start_copy(tiles[round % stages], values + first_in(round), count_in(round),
               is_full[round % stages]);
  };

  for (int round = 0; round < stages; ++round) fetch(round);
  for (int round = 0; count_in(round) > 0; ++round) {
    const int stage = round % stages;
    is_full[stage].wait_parity(round / stages % 2 == 1);  // Each use of a stage is one phase.
    for (int i = threadIdx.x; i < count_in(round); i += block_threads) {
      thread_sum += tiles[stage][i];
    }
    __syncthreads();  // All must have read the tile before the TMA overwrites it.
    fetch(round + stages);
  }

  using BlockReduce = cub::BlockReduce<std::int64_t, block_threads>;
  __shared__ BlockReduce::TempStorage storage;
  const std::int64_t block_sum = BlockReduce(storage).Sum(thread_sum);
  if (threadIdx.x == 0) {
    cuda::atomic_ref<std::int64_t, cuda::thread_scope_device>(*sum).fetch_add(
        block_sum, cuda::memory_order_relaxed);
  }
}

int main(int argc, char** argv) {
  int size = 1000003;
  int blocks = 32;
  std::uint64_t seed = 1;
  test_util::Program program(
      "Sums integers that bulk copies bring into shared memory. Needs sm_90.");
  program.add_number("--size", size, "how many integers", 0, 1 << 30);
  program.add_number("--blocks", blocks, "blocks in the grid", 1, 1 << 16);
  program.add_seed(seed);

  return program.run(argc, argv, [&] {
    // Ask before the launch, which on an older GPU would fail for want of a kernel image.
    const cudaDeviceProp device = test_util::select_device(program);
    if (device.major < 9) {
      throw test_util::Skip(test_util::concat(
          "bulk copies need sm_90 or later, and this GPU is sm_", device.major, device.minor));
    }
    const double bytes = test_util::bytes_of<int>(size);
    test_util::require_memory(bytes, bytes);
    const std::vector<int> host_values =
        test_util::random_positive_integers<int>(size, 1 << 30, seed);

    const test_util::DeviceBuffer<int> values(host_values);
    test_util::DeviceBuffer<std::int64_t> sum(1);
    sum.fill_bytes(0);
    add_values<<<blocks, block_threads>>>(values.data(), size, sum.data());
    WARPBOOK_CHECK(cudaGetLastError());

    const std::int64_t actual = sum.to_host().front();
    test_util::expect_equal("sum", actual, reference::sum(host_values));
    std::cout << "sum of " << size << " integers: " << actual << '\n';
  });
}
