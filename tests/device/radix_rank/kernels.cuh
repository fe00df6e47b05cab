// Turns each configuration into a kernel, through CUB's public classes or ours.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cub/block/block_radix_rank.cuh>
#include <cub/block/radix_rank_sort_operations.cuh>
#include <cub/version.cuh>
#include <type_traits>
#include <utility>
#include <vector>

#include "device/radix_rank/configurations.h"
#include "device/radix_rank/kernels.h"
#include "support/block.cuh"
#include "support/poison.h"
#include "warpbook/block/radix_rank.cuh"

namespace rank_test {

inline constexpr unsigned poison = 0x01010101U * support::poison_byte;

template <class Storage>
inline constexpr std::size_t words_for = (sizeof(Storage) + sizeof(uint4) - 1) / sizeof(uint4);

// Where in the tile a thread's key belongs. A partial last warp stripes over the lanes that it has.
template <bool Blocked, int Threads, int KeysPerThread>
__device__ int position_in_tile(int thread, int item) {
  if (Blocked) return thread * KeysPerThread + item;
  const int lane = thread % 32;
  const int warp_start = thread - lane;
  return warp_start * KeysPerThread + item * min(32, Threads - warp_start) + lane;
}

template <class Rank, class Key, bool Blocked, int Threads, int KeysPerThread, int Bits,
          bool WithPrefixes>
__global__ void __launch_bounds__(Threads) rank_tiles(Tiles tiles) {
  const int thread = support::linear_thread();

  // Shared memory is often zero by luck, which hides a counter that was never cleared. This is
  // support::poison_storage in 16-byte stores, since the storage here runs to many kilobytes.
  extern __shared__ uint4 shared[];
  using Storage = typename Rank::TempStorage;
#pragma unroll 1
  for (unsigned i = thread; i < words_for<Storage>; i += Threads) {
    shared[i] = {poison, poison, poison, poison};
  }
  __syncthreads();

  const auto index_of = [&](int item) {
    return blockIdx.x * Threads * KeysPerThread +
           position_in_tile<Blocked, Threads, KeysPerThread>(thread, item);
  };
  Key keys[KeysPerThread];
  int ranks[KeysPerThread];
  for (int item = 0; item < KeysPerThread; ++item) {
    keys[item] = static_cast<Key>(tiles.keys[index_of(item)]);
  }

  Rank rank(*reinterpret_cast<Storage*>(shared));
  const cub::BFEDigitExtractor<Key> digit_of(tiles.first_bits[blockIdx.x], Bits);
  if constexpr (WithPrefixes) {
    constexpr int digits_per_thread = Rank::BINS_TRACKED_PER_THREAD;
    int prefixes[digits_per_thread];
    rank.RankKeys(keys, ranks, digit_of, prefixes);
    for (int i = 0; i < digits_per_thread; ++i) {
      const int digit = thread * digits_per_thread + i;
      if (digit < 1 << Bits) tiles.prefixes[(blockIdx.x << Bits) + digit] = prefixes[i];
    }
  } else {
    rank.RankKeys(keys, ranks, digit_of);
  }
  for (int item = 0; item < KeysPerThread; ++item) tiles.ranks[index_of(item)] = ranks[item];
}

template <int Bits>
using KeyOf =
    std::conditional_t<Bits <= 16, std::conditional_t<Bits == 8, std::uint8_t, std::uint16_t>,
                       std::conditional_t<Bits == 32, std::uint32_t, std::uint64_t>>;

// Ours, under the names that CUB's classes have. It has one scan, so both variants are this class.
template <int Threads, int KeysPerThread, int Bits, bool Descending>
class Ours {
  using Rank = warpbook::BlockRadixRank<Threads, KeysPerThread, Bits>;

 public:
  using TempStorage = typename Rank::Storage;
  // NOLINTBEGIN(readability-identifier-naming)
  static constexpr int BINS_TRACKED_PER_THREAD = (Rank::digits + Threads - 1) / Threads;

  __device__ explicit Ours(TempStorage& storage)
      : rank_(storage,
              Descending ? warpbook::SortOrder::descending : warpbook::SortOrder::ascending) {}

  template <class Key, class Extractor>
  __device__ void RankKeys(Key (&keys)[KeysPerThread], int (&ranks)[KeysPerThread],
                           Extractor extractor, int* prefixes = nullptr) {
    rank_.rank(keys, [&](Key key) { return extractor.Digit(key); }, ranks);
    for (int i = 0; prefixes != nullptr && i < BINS_TRACKED_PER_THREAD; ++i) {
      prefixes[i] = rank_.digit_offset((support::linear_thread() * BINS_TRACKED_PER_THREAD + i) %
                                       Rank::digits);
    }
  }
  // NOLINTEND(readability-identifier-naming)

 private:
  Rank rank_;
};

// Only the type of the result matters.
template <Algorithm Which, int X, int Y, int Z, int KeysPerThread, int Bits, bool Descending,
          bool WarpScans>
auto* rank_class() {
  [[maybe_unused]] constexpr auto scan =
      WarpScans ? cub::BLOCK_SCAN_WARP_SCANS : cub::BLOCK_SCAN_RAKING;
  if constexpr (Which == Algorithm::warpbook) {
    return static_cast<Ours<X * Y * Z, KeysPerThread, Bits, Descending>*>(nullptr);
  } else if constexpr (takes_blocked_keys(Which)) {
    return static_cast<cub::BlockRadixRank<X, Bits, Descending, Which == Algorithm::memoize, scan,
                                           cudaSharedMemBankSizeFourByte, Y, Z>*>(nullptr);
  } else if constexpr (Which == Algorithm::match) {
    static_assert(Y == 1 && Z == 1, "This kernel could hang the GPU: see known defect 5.");
    return static_cast<cub::BlockRadixRankMatch<X, Bits, Descending, scan>*>(nullptr);
  } else {
    constexpr auto match =
        Which == Algorithm::early_counts_any ? cub::WARP_MATCH_ANY : cub::WARP_MATCH_ATOMIC_OR;
    return static_cast<cub::BlockRadixRankMatchEarlyCounts<X, Bits, Descending, scan, match>*>(
        nullptr);
  }
}

template <Algorithm Which, std::size_t Index>
Kernel kernel_of() {
  constexpr Configuration configuration = configurations[Index];
  constexpr Shape shape = configuration.shape;
  constexpr bool has_defect_3 = counts_early(Which) && shape.digit_bits < 5 && CUB_VERSION < 300200;
  if constexpr (!reason_never_to_run(Which, configuration).empty() || has_defect_3) {
    return {};
  } else {
    using Rank = std::remove_pointer_t<
        decltype(rank_class<Which, shape.x, shape.y, shape.z, shape.keys_per_thread,
                            shape.digit_bits, configuration.descending,
                            configuration.warp_scans>())>;
    return {
        rank_tiles<Rank, KeyOf<configuration.key_bits>, takes_blocked_keys(Which), shape.threads(),
                   shape.keys_per_thread, shape.digit_bits, configuration.with_prefixes>,
        words_for<typename Rank::TempStorage> * sizeof(uint4)};
  }
}

template <Algorithm Which, std::size_t... Indices>
std::vector<Kernel> kernels_at(std::index_sequence<Indices...> /*unused*/) {
  return {kernel_of<Which, Indices>()...};
}

template <Algorithm Which>
std::vector<Kernel> kernels_of() {
  return kernels_at<Which>(std::make_index_sequence<configurations.size()>{});
}

}  // namespace rank_test
