// What warpbook::BlockRadixRank offers beyond the matrix that it shares with CUB's classes: partial
// tiles, digit counts, every digit width, the smallest blocks, and storage reused with no barrier.

#include <algorithm>
#include <cstdint>
#include <vector>

#include "reference/radix_rank.h"
#include "support/block.cuh"
#include "support/suite.h"
#include "test_util.h"
#include "warpbook/block/radix_rank.cuh"

namespace {

using test_util::concat;
using test_util::DeviceBuffer;
using warpbook::SortOrder;

constexpr int untouched = -7;

struct Results {
  int* ranks;
  int* offsets;
  int* counts;
};

// Ranks the first sizes[0] keys, then the first sizes[1], and so on, in the same storage.
template <int Threads, int KeysPerThread, int Bits>
__global__ void __launch_bounds__(Threads) rank_prefixes(const unsigned* tile, const int* sizes,
                                                         int rounds, SortOrder order, Results out) {
  using Rank = warpbook::BlockRadixRank<Threads, KeysPerThread, Bits>;
  __shared__ typename Rank::Storage storage;
  Rank rank(storage, order);
  const int thread = support::linear_thread();

  for (int round = 0; round < rounds; ++round) {
    unsigned keys[KeysPerThread];
    int ranks[KeysPerThread];
    for (int item = 0; item < KeysPerThread; ++item) {
      // Taken for a digit, a key past the end would reach far outside the storage.
      keys[item] = rank.position(item) < sizes[round] ? tile[rank.position(item)] : 0xFFFFF;
      ranks[item] = untouched;
    }
    rank.rank(keys, [](unsigned key) { return key; }, ranks, sizes[round]);
    for (int item = 0; item < KeysPerThread; ++item) {
      out.ranks[round * Rank::tile_size + rank.position(item)] = ranks[item];
    }
    for (int digit = Threads - 1 - thread; digit < Rank::digits; digit += Threads) {
      out.offsets[round * Rank::digits + digit] = rank.digit_offset(digit);
      out.counts[round * Rank::digits + digit] = rank.digit_count(digit);
    }
  }
}

using Kernel = void (*)(const unsigned*, const int*, int, SortOrder, Results);

void check(Kernel kernel, dim3 block, int tile_size, int bits, SortOrder order,
           std::uint64_t seed) {
  test_util::Random random(seed);
  std::vector<unsigned> tile(tile_size);
  for (unsigned& key : tile) key = random.below(4) == 0 ? 0 : random.below(1U << bits);
  std::vector<int> sizes = {tile_size, 0, 1, tile_size - 1, tile_size};
  for (const int size : {31, 32, 33}) sizes.push_back(std::min(size, tile_size));
  while (sizes.size() < 16) sizes.push_back(static_cast<int>(random.below(tile_size)));

  std::vector<int> ranks;
  std::vector<int> offsets;
  std::vector<int> counts;
  for (const int size : sizes) {
    const std::vector<unsigned> keys(tile.begin(), tile.begin() + size);
    const bool descending = order == SortOrder::descending;
    for (const int rank : reference::stable_ranks(keys, {0, bits}, descending)) {
      ranks.push_back(rank);
    }
    ranks.insert(ranks.end(), tile_size - size, untouched);
    unsigned digit = 0;
    for (const int offset : reference::digit_prefixes(keys, {0, bits}, descending)) {
      offsets.push_back(offset);
      counts.push_back(static_cast<int>(std::count(keys.begin(), keys.end(), digit++)));
    }
  }

  const DeviceBuffer<unsigned> device_tile(tile);
  const DeviceBuffer<int> device_sizes(sizes);
  const DeviceBuffer<int> device_ranks(ranks.size());
  const DeviceBuffer<int> device_offsets(offsets.size());
  const DeviceBuffer<int> device_counts(counts.size());
  kernel<<<1, block>>>(device_tile.data(), device_sizes.data(), static_cast<int>(sizes.size()),
                       order, {device_ranks.data(), device_offsets.data(), device_counts.data()});
  support::finish_kernels();
  test_util::expect_equal("ranks", device_ranks.to_host(), ranks);
  test_util::expect_equal("digit offsets", device_offsets.to_host(), offsets);
  test_util::expect_equal("digit counts", device_counts.to_host(), counts);
}

template <int X, int Y, int Z, int KeysPerThread, int... Bits>
void add_shape(support::Suite& suite) {
  constexpr int threads = X * Y * Z;
  const auto add = [&](Kernel kernel, int bits) {
    for (const SortOrder order : {SortOrder::ascending, SortOrder::descending}) {
      suite.add(concat(X, 'x', Y, 'x', Z, "/keys=", KeysPerThread, "/bits=", bits,
                       order == SortOrder::descending ? "/descending" : "/ascending"),
                threads * KeysPerThread, [=, &suite] {
                  check(kernel, dim3(X, Y, Z), threads * KeysPerThread, bits, order, suite.seed());
                });
    }
  };
  (add(rank_prefixes<threads, KeysPerThread, Bits>, Bits), ...);
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks warpbook::BlockRadixRank on partial tiles, in reused storage.");
  add_shape<1, 1, 1, 5, 1, 8>(suite);
  add_shape<3, 1, 1, 2, 2, 6>(suite);
  add_shape<31, 1, 1, 3, 4, 8>(suite);
  add_shape<11, 3, 1, 4, 1, 2, 3, 4, 5, 6, 7, 8>(suite);
  add_shape<16, 8, 1, 4, 5, 8>(suite);  // The shape in which CUB's match class hangs.
  add_shape<256, 1, 1, 16, 1, 2, 3, 4, 5, 6, 7, 8>(suite);
  add_shape<11, 31, 3, 2, 3, 8>(suite);
  add_shape<1024, 1, 1, 1, 7, 8>(suite);
  return suite.run(argc, argv);
}
