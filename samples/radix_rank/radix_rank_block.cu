// Ranks a tile of keys by one digit with CUB's block radix rank, then sorts the tile with it.
//
//   nvcc -Icommon samples/radix_rank/radix_rank_block.cu -o radix_rank_block

#include <cstdint>
#include <cub/block/block_radix_rank.cuh>
#include <iostream>
#include <string>
#include <vector>

#include "reference/radix_rank.h"
#include "test_util.h"

using Key = std::uint32_t;
constexpr int key_bits = 32;
constexpr int digit_bits = 4;
constexpr int warp_threads = 32;
constexpr int block_threads = 128;
constexpr int keys_per_thread = 4;
constexpr int tile_size = block_threads * keys_per_thread;

// CUB asks an object like this one for each key's digit.
struct DigitAt {
  int first_bit;
  __device__ std::uint32_t Digit(Key key) const { return (key >> first_bit) % (1U << digit_bits); }
};

// A key's rank is the place that a stable sort by the digit would give it. Ties go by position in
// the tile, so each class must be told its keys in the layout that it assumes. With the wrong one
// the ranks still order the digits, but they are not stable, and a sort built on them fails.

// Thread 0 holds keys 0, 1, 2, 3; thread 1 holds 4, 5, 6, 7.
struct Blocked {
  template <bool Descending>
  using Rank = cub::BlockRadixRank<block_threads, digit_bits, Descending>;

  __device__ static int position(int thread, int item) { return thread * keys_per_thread + item; }
};

// Thread 0 holds keys 0, 32, 64, 96; thread 1 holds 1, 33, 65, 97; the next warp starts at 128.
struct WarpStriped {
  template <bool Descending>
  using Rank = cub::BlockRadixRankMatch<block_threads, digit_bits, Descending>;

  __device__ static int position(int thread, int item) {
    const int lane = thread % warp_threads;
    return (thread - lane) * keys_per_thread + item * warp_threads + lane;
  }
};

template <class Layout, bool Descending>
__global__ void rank_tile(const Key* keys, int count, int* ranks) {
  using Rank = typename Layout::template Rank<Descending>;
  __shared__ typename Rank::TempStorage storage;

  // Every thread takes part, so a partial tile is padded with the key that ranks last.
  constexpr Key padding = Descending ? Key{0} : ~Key{0};
  Key own_keys[keys_per_thread];
  for (int item = 0; item < keys_per_thread; ++item) {
    const int position = Layout::position(threadIdx.x, item);
    own_keys[item] = position < count ? keys[position] : padding;
  }

  int own_ranks[keys_per_thread];
  Rank(storage).RankKeys(own_keys, own_ranks, DigitAt{0});

  for (int item = 0; item < keys_per_thread; ++item) {
    const int position = Layout::position(threadIdx.x, item);
    if (position < count) ranks[position] = own_ranks[item];
  }
}

// Lowest digit first. Since ranks are stable, each pass keeps the order of the passes before it.
__global__ void sort_tile(Key* keys, int count) {
  using Rank = Blocked::Rank<false>;
  __shared__ Rank::TempStorage storage;
  __shared__ Key tile[tile_size];
  for (int i = threadIdx.x; i < tile_size; i += block_threads) {
    tile[i] = i < count ? keys[i] : ~Key{0};
  }
  __syncthreads();

  for (int first_bit = 0; first_bit < key_bits; first_bit += digit_bits) {
    Key own_keys[keys_per_thread];
    int own_ranks[keys_per_thread];
    for (int item = 0; item < keys_per_thread; ++item) {
      own_keys[item] = tile[Blocked::position(threadIdx.x, item)];
    }
    Rank(storage).RankKeys(own_keys, own_ranks, DigitAt{first_bit});
    __syncthreads();  // All have read the tile, and are done with the storage.
    for (int item = 0; item < keys_per_thread; ++item) tile[own_ranks[item]] = own_keys[item];
    __syncthreads();  // All have written the tile.
  }
  for (int i = threadIdx.x; i < count; i += block_threads) keys[i] = tile[i];
}

template <class Layout, bool Descending>
void rank_and_check(const std::string& name, const std::vector<Key>& keys) {
  const test_util::DeviceBuffer<Key> device_keys(keys);
  const test_util::DeviceBuffer<int> device_ranks(keys.size());
  rank_tile<Layout, Descending><<<1, block_threads>>>(
      device_keys.data(), static_cast<int>(keys.size()), device_ranks.data());
  WARPBOOK_CHECK(cudaGetLastError());

  const std::vector<int> ranks = device_ranks.to_host();
  test_util::expect_equal(name, ranks, reference::stable_ranks(keys, {0, digit_bits}, Descending));
  std::cout << test_util::first_few(name, ranks);
}

void sort_and_check(const std::vector<Key>& keys) {
  const test_util::DeviceBuffer<Key> device_keys(keys);
  sort_tile<<<1, block_threads>>>(device_keys.data(), static_cast<int>(keys.size()));
  WARPBOOK_CHECK(cudaGetLastError());

  const std::vector<Key> sorted = device_keys.to_host();
  test_util::expect_equal("sorted keys", sorted, reference::sorted(keys));
  std::cout << test_util::first_few("sorted keys", sorted, 16);
}

int main(int argc, char** argv) {
  int size = tile_size;
  std::uint64_t seed = 1;
  test_util::Program program("Ranks a tile of keys by their last hex digit, then sorts it.");
  program.add_number("--size", size, "how many keys, up to one tile", 1, tile_size);
  program.add_seed(seed);

  return program.run(argc, argv, [&] {
    test_util::select_device(program);
    const std::vector<Key> keys = test_util::random_values<Key>(size, seed);
    std::cout << test_util::first_few("keys", keys, 16);
    rank_and_check<Blocked, false>("blocked, ascending", keys);
    rank_and_check<Blocked, true>("blocked, descending", keys);
    rank_and_check<WarpStriped, false>("striped, ascending", keys);
    rank_and_check<WarpStriped, true>("striped, descending", keys);
    sort_and_check(keys);
  });
}
