// Keeps an account's balance over any number of payments, with one block and cub::BlockScan. A
// prefix callback carries the total from each tile to the next.
//
//   nvcc -Icommon samples/collectives/block_running_total.cu -o block_running_total

#include <cstdint>
#include <cub/block/block_load.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <iostream>
#include <vector>

#include "reference/scan.h"
#include "test_util.h"

using Cents = std::int64_t;

constexpr int block_threads = 128;
constexpr int items_per_thread = 4;
constexpr int tile_size = block_threads * items_per_thread;

// BlockScan calls this with a tile's total, and adds what it returns to the whole tile. Only the
// first warp calls it, and CUB uses lane 0's answer, so read `total` in thread 0.
struct Carry {
  Cents total;

  __device__ Cents operator()(Cents tile_total) {
    const Cents before = total;
    total += tile_total;
    return before;
  }
};

__global__ void running_total(const Cents* payments, int count, Cents* balances, Cents* closing) {
  using Load = cub::BlockLoad<Cents, block_threads, items_per_thread, cub::BLOCK_LOAD_TRANSPOSE>;
  using Scan = cub::BlockScan<Cents, block_threads>;
  using Store = cub::BlockStore<Cents, block_threads, items_per_thread, cub::BLOCK_STORE_TRANSPOSE>;

  // The three take turns, so they can share their memory. The usual mistake is to leave out a
  // barrier between turns: a fast warp then overwrites what a slow one has yet to read, now and
  // then.
  __shared__ union {
    Load::TempStorage load;
    Scan::TempStorage scan;
    Store::TempStorage store;
  } storage;

  Carry carry{0};  // Outside the loop, so that it outlives each tile.
  for (int first = 0; first < count; first += tile_size) {
    const int valid = min(count - first, tile_size);
    Cents items[items_per_thread];

    // The scan always takes a whole tile, so the last is padded with what changes no total.
    Load(storage.load).Load(payments + first, items, valid, Cents{0});
    __syncthreads();
    Scan(storage.scan).InclusiveSum(items, items, carry);
    __syncthreads();
    Store(storage.store).Store(balances + first, items, valid);
    __syncthreads();  // The next tile's load is a turn too.
  }
  if (threadIdx.x == 0) *closing = carry.total;
}

int main(int argc, char** argv) {
  int size = 10007;
  std::uint64_t seed = 1;
  test_util::Program program("Keeps a running total with cub::BlockScan and a prefix callback.");
  program.add_number("--size", size, "how many payments", 1, 1 << 30);
  program.add_seed(seed);

  return program.run(argc, argv, [&] {
    test_util::select_device(program);
    const double bytes = test_util::bytes_of<Cents>(size);
    test_util::require_memory(2 * bytes, 3 * bytes);
    std::vector<Cents> host_payments = test_util::random_positive_integers<Cents>(size, 9999, seed);
    for (Cents& payment : host_payments) payment -= 4000;

    const test_util::DeviceBuffer<Cents> payments(host_payments);
    const test_util::DeviceBuffer<Cents> balances(size);
    const test_util::DeviceBuffer<Cents> closing(1);
    running_total<<<1, block_threads>>>(payments.data(), size, balances.data(), closing.data());
    WARPBOOK_CHECK(cudaGetLastError());

    const std::vector<Cents> actual = balances.to_host();
    const Cents actual_closing = closing.to_host().front();
    const auto expected = reference::running_sums(host_payments, size, /*exclusive=*/false);
    test_util::expect_equal("balances", actual, expected);
    test_util::expect_equal("closing balance", actual_closing, expected.back());
    std::cout << size << " payments, in tiles of " << tile_size << '\n'
              << test_util::first_few("payments", host_payments)
              << test_util::first_few("balances", actual) << "closing balance: " << actual_closing
              << '\n';
  });
}
