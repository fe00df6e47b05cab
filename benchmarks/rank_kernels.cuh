// One kernel for every rank algorithm. It ranks a tile that stays in registers again and again, so
// that memory is not what is measured. Each round's ranks change the next round's keys.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cub/block/block_radix_rank.cuh>
#include <cub/block/radix_rank_sort_operations.cuh>
#include <string>
#include <type_traits>
#include <vector>

#include "warpbook/block/radix_rank.cuh"

namespace bench {

inline constexpr int rank_rounds = 32;

__host__ __device__ inline std::uint32_t next_key(std::uint32_t key, int rank) {
  return key * 0x9E3779B1 + rank;
}

struct RankKernel {
  std::string algorithm;
  bool takes_blocked_keys;  // Else warp-striped, as ours does.
  void (*function)(const std::uint32_t* keys, int first_bit, std::uint32_t* final_keys);
  std::size_t shared_bytes;
};

// Ours, under the names that CUB's classes have.
template <int Threads, int KeysPerThread, int Bits>
struct Ours : warpbook::BlockRadixRank<Threads, KeysPerThread, Bits> {
  using Base = warpbook::BlockRadixRank<Threads, KeysPerThread, Bits>;
  using Base::Base;
  using TempStorage = typename Base::Storage;

  template <class Extractor>
  __device__ void RankKeys(  // NOLINT(readability-identifier-naming)
      std::uint32_t (&keys)[KeysPerThread], int (&ranks)[KeysPerThread], Extractor extractor) {
    this->rank(keys, [&](std::uint32_t key) { return extractor.Digit(key); }, ranks);
  }
};

template <class Rank, bool Blocked, int Threads, int KeysPerThread, int Bits>
__global__ void __launch_bounds__(Threads)
    rank_repeatedly(const std::uint32_t* input, int first_bit, std::uint32_t* final_keys) {
  extern __shared__ uint4 shared[];
  const int lane = threadIdx.x % 32;
  const int first = (blockIdx.x * Threads + threadIdx.x - lane) * KeysPerThread +
                    (Blocked ? lane * KeysPerThread : lane);
  constexpr int step = Blocked ? 1 : 32;

  std::uint32_t keys[KeysPerThread];
  for (int item = 0; item < KeysPerThread; ++item) keys[item] = input[first + item * step];
#pragma unroll 1
  for (int round = 0; round < rank_rounds; ++round) {
    int ranks[KeysPerThread];
    Rank(*reinterpret_cast<typename Rank::TempStorage*>(shared))
        .RankKeys(keys, ranks, cub::BFEDigitExtractor<std::uint32_t>(first_bit, Bits));
    for (int item = 0; item < KeysPerThread; ++item) keys[item] = next_key(keys[item], ranks[item]);
    __syncthreads();
  }
  for (int item = 0; item < KeysPerThread; ++item) final_keys[first + item * step] = keys[item];
}

template <class Rank, bool Blocked, int Threads, int KeysPerThread, int Bits>
RankKernel rank_kernel(const char* algorithm) {
  return {algorithm, Blocked, rank_repeatedly<Rank, Blocked, Threads, KeysPerThread, Bits>,
          sizeof(typename Rank::TempStorage)};
}

// Ours comes first.
template <int Threads, int Keys, int Bits>
std::vector<RankKernel> rank_kernels() {
  using Basic = cub::BlockRadixRank<Threads, Bits, false, false>;
  using Memoize = cub::BlockRadixRank<Threads, Bits, false, true>;
  using Match = cub::BlockRadixRankMatch<Threads, Bits, false>;
  std::vector<RankKernel> kernels = {
      rank_kernel<Ours<Threads, Keys, Bits>, false, Threads, Keys, Bits>("warpbook"),
      rank_kernel<Match, false, Threads, Keys, Bits>("match")};
  if constexpr (Threads << Bits < 1 << 17) {  // Or their 16-bit counters fit on no GPU.
    kernels.push_back(rank_kernel<Basic, true, Threads, Keys, Bits>("basic"));
    kernels.push_back(rank_kernel<Memoize, true, Threads, Keys, Bits>("memoize"));
  }
  if constexpr (Bits >= 5 || CUB_VERSION >= 300200) {  // Known defect 3.
    using Any =
        cub::BlockRadixRankMatchEarlyCounts<Threads, Bits, false, cub::BLOCK_SCAN_WARP_SCANS,
                                            cub::WARP_MATCH_ANY>;
    using AtomicOr =
        cub::BlockRadixRankMatchEarlyCounts<Threads, Bits, false, cub::BLOCK_SCAN_WARP_SCANS,
                                            cub::WARP_MATCH_ATOMIC_OR>;
    kernels.push_back(rank_kernel<Any, false, Threads, Keys, Bits>("early_any"));
    kernels.push_back(rank_kernel<AtomicOr, false, Threads, Keys, Bits>("early_or"));
  }
  return kernels;
}

}  // namespace bench
