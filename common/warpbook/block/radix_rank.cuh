// warpbook::BlockRadixRank: the place that a stable sort by one digit gives to each key of a tile.
//
// Block     Exactly BlockThreads threads, in any shape, and all of them make each call.
// Layout    Warp-striped: keys[item] is the tile's key at position(item). A partial last warp
//           stripes over the lanes that it has.
// Digits    digit_of(key) gives a number below 2^Bits. It is called twice for a key.
// Partial   With a `size`, only the keys at positions below it are looked at, counted or ranked.
// Barriers  Counting holds up to three. The Storage needs no preparation, and no barrier between
//           one tile and the next. If you also use its memory for something else, put a
//           barrier before that use and one after it.
//
// Each warp counts its digits; a scan turns the counts into the first rank of each digit in each
// warp; then each warp hands out ranks, a row of 32 keys at a time. Atomics only count: ties are
// settled by ballots, so nothing depends on the order in which atomics land.
#pragma once

#include <cuda_runtime.h>

#include "warpbook/block/detail/radix_rank_warp.cuh"
#include "warpbook/sort_order.h"

namespace warpbook {

template <int BlockThreads, int KeysPerThread, int Bits>
class BlockRadixRank {
  static_assert(BlockThreads >= 1 && BlockThreads <= 1024,
                "BlockRadixRank needs a block of 1 to 1,024 threads.");
  static_assert(KeysPerThread >= 1, "BlockRadixRank needs at least one key a thread.");
  static_assert(Bits >= 1 && Bits <= 8, "BlockRadixRank takes digits of 1 to 8 bits.");

  static constexpr int warp_threads = detail::warp_threads;
  static constexpr int warps = (BlockThreads + warp_threads - 1) / warp_threads;

 public:
  static constexpr int tile_size = BlockThreads * KeysPerThread;
  static constexpr int digits = 1 << Bits;

  // Declare one in shared memory.
  class Storage {
    friend BlockRadixRank;
    int counters_[warps][digits];  // First a warp's count of a digit, then its next rank for it.
    int offsets_[digits + 1];      // In sorted order, and then the number of keys.
    // The compiler reads these 16 bytes at a time. Unaligned, that takes in a neighbour that is
    // being written, and racecheck reports it.
    alignas(16) int scan_totals_[8];
  };

  __device__ explicit BlockRadixRank(Storage& storage, SortOrder order = SortOrder::ascending)
      : storage_(storage), flip_(order == SortOrder::descending ? digits - 1 : 0) {}

  // Where in the tile this thread's keys[item] stands.
  [[nodiscard]] __device__ int position(int item) const {
    return warp() * warp_threads * KeysPerThread + item * lanes_in_warp() + lane();
  }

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
    int* const counters = storage_.counters_[warp()];
#pragma unroll
    for (int first = 0; first < digits; first += lanes_in_warp()) {
      if (first + lane() < digits) counters[first + lane()] = 0;
    }
    __syncwarp(lanes());
#pragma unroll
    for (int item = 0; item < KeysPerThread; ++item) {
      if (holds(item, size)) atomicAdd(&counters[digit_of(keys[item])], 1);
    }
    __syncthreads();
    scan_counts();
    __syncthreads();
  }

  // The second step, once, with the same keys and size: calls use(item, rank) for each key. A rank
  // that is used at once needs no register to wait in. `use` must leave the Storage alone, and hold
  // no barrier or warp collective, since in a partial tile some lanes do not call it.
  template <class Key, class DigitOf, class Use>
  __device__ void for_each_rank(const Key (&keys)[KeysPerThread], DigitOf digit_of, Use use,
                                int size = tile_size) {
    int* const next_ranks = storage_.counters_[warp()];
    const unsigned opaque_lanes = lanes() & detail::opaque_whole_warp();
    const unsigned up_to_mine = detail::first_lanes(lane() + 1);
#pragma unroll
    for (int item = 0; item < KeysPerThread; ++item) {
      // Lanes past `size` come after every real key, so what they take is missed by none.
      const unsigned digit = holds(item, size) ? digit_of(keys[item]) : 0;
      const unsigned sharing = detail::lanes_sharing_digit<Bits>(digit, lanes(), opaque_lanes);
      const int next_rank = next_ranks[digit] + __popc(sharing & up_to_mine);
      __syncwarp(lanes());
      if (sharing <= up_to_mine) next_ranks[digit] = next_rank;  // The last lane with this digit.
      __syncwarp(lanes());
      if (holds(item, size)) use(item, next_rank - 1);
    }
  }

  // How many keys rank before those with this digit.
  [[nodiscard]] __device__ int digit_offset(int digit) const {
    return storage_.offsets_[digit ^ flip_];
  }

  [[nodiscard]] __device__ int digit_count(int digit) const {
    return storage_.offsets_[(digit ^ flip_) + 1] - digit_offset(digit);
  }

 private:
  // The largest power of two that is at most the number of threads, and of digits.
  static constexpr int scan_threads = [] {
    int threads = digits;
    while (threads > BlockThreads) threads /= 2;
    return threads;
  }();

  // An exclusive scan of the counters, by digit and then by warp.
  // Inlined by force, as its callers are: under -G -rdc it would outgrow the kernel's registers.
  __device__ __forceinline__ void scan_counts() {
    constexpr int digits_per_thread = digits / scan_threads;
    constexpr int scan_lanes = scan_threads < warp_threads ? scan_threads : warp_threads;
    const bool scans = scan_threads == BlockThreads || thread_ < scan_threads;
    const int first = thread_ * digits_per_thread;

    int offset = 0;
    if (scans) {
      int total = 0;
      for (int i = 0; i < digits_per_thread; ++i) {
#pragma unroll
        for (const auto& counters : storage_.counters_) total += counters[(first + i) ^ flip_];
      }
      offset = detail::sum_up_to_lane<scan_lanes>(total, lane()) - total;
      if (lane() == scan_lanes - 1) storage_.scan_totals_[warp()] = offset + total;
    }
    if constexpr (scan_threads > warp_threads) __syncthreads();
    if (!scans) return;

#pragma unroll
    for (int earlier = 0; earlier < scan_threads / warp_threads - 1; ++earlier) {
      if (earlier < warp()) offset += storage_.scan_totals_[earlier];
    }
    for (int i = 0; i < digits_per_thread; ++i) {
      storage_.offsets_[first + i] = offset;
#pragma unroll
      for (auto& counters : storage_.counters_) {
        const int count = counters[(first + i) ^ flip_];
        counters[(first + i) ^ flip_] = offset;
        offset += count;
      }
    }
    if (thread_ == scan_threads - 1) storage_.offsets_[digits] = offset;
  }

  // The first test lets the compiler drop the second for a whole tile.
  [[nodiscard]] __device__ bool holds(int item, int size) const {
    return size == tile_size || position(item) < size;
  }

  [[nodiscard]] __device__ int warp() const { return thread_ / warp_threads; }
  [[nodiscard]] __device__ int lane() const { return thread_ % warp_threads; }
  [[nodiscard]] __device__ unsigned lanes() const { return detail::first_lanes(lanes_in_warp()); }
  [[nodiscard]] __device__ int lanes_in_warp() const {
    constexpr int rest = BlockThreads % warp_threads;
    return rest != 0 && warp() == warps - 1 ? rest : warp_threads;
  }

  Storage& storage_;
  int flip_;  // digit ^ flip_ is the digit's turn in the sorted order.
  unsigned thread_ = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
};

}  // namespace warpbook
