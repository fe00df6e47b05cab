// The work behind BlockRadixRank, whose header has the contract. The sorts use it directly, since
// they also rank with one warp of a larger block, and with fewer items than a thread can hold.
//
// Each warp counts its digits; a scan turns the counts into the first rank of each digit in each
// warp; then each warp hands out ranks, to one key of each lane at a time. Atomics only count: ties
// are settled by ballots, so nothing depends on the order in which atomics land.
#pragma once

#include <cuda_runtime.h>

#include "warpbook/detail/core/warp.cuh"
#include "warpbook/detail/radix_rank/ballots.cuh"

namespace warpbook::detail {

// Calls use(item) for each of `items_per_thread`, which is even or else MaxItems. The loop is
// unrolled, so that arrays stay in registers, and two items share each branch.
template <int MaxItems, class Use>
__device__ __forceinline__ void for_each_item(int items_per_thread, Use use) {
#pragma unroll
  for (int item = 0; item < MaxItems; ++item) {
    if (item % 2 == 0 && item >= items_per_thread) break;
    use(item);
  }
}

// The threads are one warp, or else the whole block.
template <int Threads>
__device__ __forceinline__ void sync_threads() {
  if constexpr (Threads == warp_threads) {
    __syncwarp();
  } else {
    __syncthreads();
  }
}

// Without KeepsOffsets, there is no digit_offset() or digit_count().
template <int Threads, int MaxItems, int Bits, bool KeepsOffsets = true>
class RadixRank {
  static constexpr int warps = (Threads + warp_threads - 1) / warp_threads;

 public:
  static constexpr int tile_size = Threads * MaxItems;
  static constexpr int radix = 1 << Bits;

  class Storage {
    friend RadixRank;
    alignas(16) int counters_[warps][radix];     // A warp's count of a digit, then its next rank.
    int offsets_[KeepsOffsets ? radix + 1 : 1];  // In sorted order, and then the number of keys.
    // The compiler reads these 16 bytes at a time. Unaligned, that takes in a neighbour that is
    // being written, and racecheck reports it.
    alignas(16) int scan_totals_[8];
  };

  // digit ^ flip is the digit's turn in the sorted order.
  __device__ RadixRank(Storage& storage, unsigned thread, int items_per_thread, int flip = 0)
      : storage_(storage), thread_(thread), items_per_thread_(items_per_thread), flip_(flip) {}

  [[nodiscard]] __device__ int position(int item) const {
    return warp() * warp_threads * items_per_thread_ + item * lanes_in_warp() + lane();
  }

  template <class Key, class DigitOf>
  __device__ __forceinline__ void count_digits(const Key (&keys)[MaxItems], DigitOf digit_of,
                                               int size = tile_size) {
    count_in_warp(keys, digit_of, size);
    join_counts();
  }

  // The two halves of count_digits. A warp may do the first as soon as it has used its last ranks.
  template <class Key, class DigitOf>
  __device__ __forceinline__ void count_in_warp(const Key (&keys)[MaxItems], DigitOf digit_of,
                                                int size = tile_size) {
    int* const counters = storage_.counters_[warp()];
#pragma unroll
    for (int first = 0; first < radix; first += lanes_in_warp()) {
      if (first + lane() < radix) counters[first + lane()] = 0;
    }
    __syncwarp(lanes());
    detail::for_each_item<MaxItems>(items_per_thread_, [&](int item) {
      if (holds(item, size)) atomicAdd(&counters[digit_of(keys[item])], 1);
    });
  }

  __device__ __forceinline__ void join_counts() {
    sync_threads<Threads>();
    scan_counts();
    sync_threads<Threads>();
  }

  template <class Key, class DigitOf, class Use>
  __device__ __forceinline__ void for_each_rank(const Key (&keys)[MaxItems], DigitOf digit_of,
                                                Use use, int size = tile_size) {
    int* const next_ranks = storage_.counters_[warp()];
    const unsigned opaque_lanes = lanes() & opaque_whole_warp();
    const unsigned up_to_mine = first_lanes(lane() + 1);
    detail::for_each_item<MaxItems>(items_per_thread_, [&](int item) {
      // Lanes past `size` come after every real key, so what they take is missed by none.
      const unsigned digit = holds(item, size) ? digit_of(keys[item]) : 0;
      const unsigned sharing = lanes_sharing_digit<Bits>(digit, lanes(), opaque_lanes);
      const int next_rank = next_ranks[digit] + __popc(sharing & up_to_mine);
      __syncwarp(lanes());
      if (sharing <= up_to_mine) next_ranks[digit] = next_rank;  // The last lane with this digit.
      __syncwarp(lanes());
      if (holds(item, size)) use(item, next_rank - 1);
    });
  }

  [[nodiscard]] __device__ int digit_offset(int digit) const {
    return storage_.offsets_[digit ^ flip_];
  }

  [[nodiscard]] __device__ int digit_count(int digit) const {
    return storage_.offsets_[(digit ^ flip_) + 1] - digit_offset(digit);
  }

 private:
  // The largest power of two that is at most the number of threads, and of digits.
  static constexpr int scan_threads = [] {
    int threads = radix;
    while (threads > Threads) threads /= 2;
    return threads;
  }();

  // An exclusive scan of the counters, by digit and then by warp.
  // Inlined by force, as its callers are: under -G -rdc it would outgrow the kernel's registers.
  __device__ __forceinline__ void scan_counts() {
    constexpr int digits_per_thread = radix / scan_threads;
    constexpr int scan_lanes = scan_threads < warp_threads ? scan_threads : warp_threads;
    const bool scans = scan_threads == Threads || thread_ < scan_threads;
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
      if constexpr (KeepsOffsets) storage_.offsets_[first + i] = offset;
#pragma unroll
      for (auto& counters : storage_.counters_) {
        const int count = counters[(first + i) ^ flip_];
        counters[(first + i) ^ flip_] = offset;
        offset += count;
      }
    }
    if constexpr (KeepsOffsets) {
      if (thread_ == scan_threads - 1) storage_.offsets_[radix] = offset;
    }
  }

  // The first test lets the compiler drop the second for a whole tile.
  [[nodiscard]] __device__ bool holds(int item, int size) const {
    return size == tile_size || position(item) < size;
  }

  [[nodiscard]] __device__ int warp() const { return thread_ / warp_threads; }
  [[nodiscard]] __device__ int lane() const { return thread_ % warp_threads; }
  [[nodiscard]] __device__ unsigned lanes() const { return first_lanes(lanes_in_warp()); }
  [[nodiscard]] __device__ int lanes_in_warp() const {
    constexpr int rest = Threads % warp_threads;
    return rest != 0 && warp() == warps - 1 ? rest : warp_threads;
  }

  Storage& storage_;
  unsigned thread_;
  int items_per_thread_;
  int flip_;
};

}  // namespace warpbook::detail
