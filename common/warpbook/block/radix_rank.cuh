// warpbook::BlockRadixRank: the position that a stable sort by one digit gives each key of a tile.
//
// Block     Exactly BlockThreads threads, in any shape, and all of them make each call.
// Layout    Warp-striped: keys[item] is the tile's key at position(item).
// Partial   With a `size`, only the keys at positions below it are looked at, counted or ranked.
// Barriers  Counting holds up to three. The Storage needs none between one tile and the next.
//
// The contract is in docs/primitives/block-radix-rank.md. warpbook/detail/radix_rank/rank.cuh shows
// how it works.
#pragma once

#include <cuda_runtime.h>

#include "warpbook/detail/radix_rank/rank.cuh"
#include "warpbook/sort_order.h"

namespace warpbook {

template <int BlockThreads, int KeysPerThread, int Bits>
class BlockRadixRank {
  static_assert(BlockThreads >= 1 && BlockThreads <= 1024,
                "BlockRadixRank needs a block of 1 to 1,024 threads.");
  static_assert(KeysPerThread >= 1, "BlockRadixRank needs at least one key a thread.");
  static_assert(Bits >= 1 && Bits <= 8, "BlockRadixRank takes digits of 1 to 8 bits.");

  using Rank = detail::RadixRank<BlockThreads, KeysPerThread, Bits>;

 public:
  static constexpr int tile_size = BlockThreads * KeysPerThread;
  static constexpr int digits = 1 << Bits;

  // Declare one in shared memory.
  class Storage {
    friend BlockRadixRank;
    typename Rank::Storage rank_;
  };

  __device__ explicit BlockRadixRank(Storage& storage, SortOrder order = SortOrder::ascending)
      : rank_(storage.rank_, (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x,
              KeysPerThread, order == SortOrder::descending ? digits - 1 : 0) {}

  // Where in the tile this thread's keys[item] stands.
  [[nodiscard]] __device__ int position(int item) const { return rank_.position(item); }

  // Both steps below in one call. A key past `size` leaves its rank as it was.
  template <class Key, class DigitOf>
  __device__ __forceinline__ void rank(const Key (&keys)[KeysPerThread], DigitOf digit_of,
                                       int (&ranks)[KeysPerThread], int size = tile_size) {
    count_digits(keys, digit_of, size);
    for_each_rank(keys, digit_of, [&](int item, int rank) { ranks[item] = rank; }, size);
  }

  // The first step. After it, any thread may ask for any digit's offset and count.
  template <class Key, class DigitOf>
  __device__ __forceinline__ void count_digits(const Key (&keys)[KeysPerThread], DigitOf digit_of,
                                               int size = tile_size) {
    rank_.count_digits(keys, digit_of, size);
  }

  // The second step, once, with the same keys and size: calls use(item, rank) for each key. A rank
  // that is used at once needs no register to wait in. `use` must leave the Storage alone, and hold
  // no barrier or warp collective, since in a partial tile some lanes do not call it.
  template <class Key, class DigitOf, class Use>
  __device__ __forceinline__ void for_each_rank(const Key (&keys)[KeysPerThread], DigitOf digit_of,
                                                Use use, int size = tile_size) {
    rank_.for_each_rank(keys, digit_of, use, size);
  }

  // How many keys rank before those with this digit.
  [[nodiscard]] __device__ int digit_offset(int digit) const { return rank_.digit_offset(digit); }

  [[nodiscard]] __device__ int digit_count(int digit) const { return rank_.digit_count(digit); }

 private:
  Rank rank_;
};

}  // namespace warpbook
