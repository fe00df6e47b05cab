// Ranks one tile of random keys with a class that takes them warp-striped.
#pragma once

#include <cstdint>
#include <cub/block/block_radix_rank.cuh>
#include <cub/block/radix_rank_sort_operations.cuh>
#include <vector>

#include "support/block.cuh"
#include "support/suite.h"
#include "test_util.h"

namespace known_defects {

using Keys = std::vector<std::uint32_t>;

template <class Rank, int KeysPerThread>
__global__ void rank_tile(const std::uint32_t* keys, int bits, int* ranks) {
  const int thread = support::linear_thread();
  __shared__ typename Rank::TempStorage storage;
  support::poison_storage(storage);

  const int first = thread / 32 * 32 * KeysPerThread + thread % 32;
  std::uint32_t own_keys[KeysPerThread];
  int own_ranks[KeysPerThread];
  for (int i = 0; i < KeysPerThread; ++i) own_keys[i] = keys[first + 32 * i];
  Rank(storage).RankKeys(own_keys, own_ranks, cub::BFEDigitExtractor<std::uint32_t>(0, bits));
  for (int i = 0; i < KeysPerThread; ++i) ranks[first + 32 * i] = own_ranks[i];
}

// By the lowest `bits` bits.
template <class Rank, int KeysPerThread>
std::vector<int> ranks_on_device(const Keys& host_keys, int bits, dim3 block) {
  const test_util::DeviceBuffer<std::uint32_t> keys(host_keys);
  const test_util::DeviceBuffer<int> ranks(keys.size());
  rank_tile<Rank, KeysPerThread><<<1, block>>>(keys.data(), bits, ranks.data());
  support::finish_kernels();
  return ranks.to_host();
}

}  // namespace known_defects
