// Writing a tile, sorted by one digit in shared memory, to global memory. A bin is the tile's items
// that share a digit.
//
// The plain way, thread i storing item i, starts most of a warp's stores in the middle of a 32-byte
// sector, and L2 reads such a sector from DRAM before it takes the write. So a warp takes one bin,
// and shifts its lanes until its stores begin where sectors do.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "warpbook/detail/core/key_order.cuh"
#include "warpbook/detail/core/warp.cuh"
#include "warpbook/detail/sort/items.cuh"

namespace warpbook::detail::sort {

// The items of a tile that share a digit.
struct alignas(16) Bin {
  std::uint64_t destination;
  int source;
  int size;
};

template <int Threads, int TileSize, class Key, class Value>
class SortedTile {
 public:
  __device__ void put(int position, Key key, Value value) {
    keys_[position] = key;
    if constexpr (is_value<Value>) values_[position] = value;
  }

  // Threads 0 to 255 call it, each for the digit of its number.
  __device__ void set_bin(const Bin& bin) {
    bins_[threadIdx.x] = bin;
    const unsigned are_long = __ballot_sync(whole_warp, bin.size > longest_for_a_warp);
    if (threadIdx.x % warp_threads == 0) long_bins_[threadIdx.x / warp_threads] = are_long;
  }

  // The whole block calls it, after a barrier. Values are converted to Stored.
  template <class Stored, class DigitOf>
  __device__ __forceinline__ void store(Items<Key, Stored> to, int size, bool has_short_bins,
                                        DigitOf digit_of) const {
    has_short_bins ? store_singly(to, size, digit_of) : store_bins(to);
  }

  template <class Stored>
  __device__ __forceinline__ void store_bins(Items<Key, Stored> to) const {
    constexpr int warps = Threads / warp_threads;
#pragma unroll 1
    for (unsigned digit = threadIdx.x / warp_threads; digit < radix; digit += warps) {
      Bin bin = bins_[digit];
      if (bin.size > longest_for_a_warp) bin.size = 0;
      store_bin<warp_threads, usual_items_per_thread>(bin, threadIdx.x % warp_threads, to);
    }

    // Skewed keys put most of a tile in a few bins, and then the block shares each of them.
    const unsigned lane = threadIdx.x % warp_threads;
    unsigned words = __ballot_sync(whole_warp, lane < mask_words && long_bins_[lane] != 0);
    for (; words != 0; words &= words - 1) {
      const int word = __ffs(words) - 1;
      for (unsigned bins = long_bins_[word]; bins != 0; bins &= bins - 1) {
        store_bin<Threads, 2>(bins_[word * warp_threads + __ffs(bins) - 1], threadIdx.x, to);
      }
    }
  }

 private:
  // The plain way, which is faster where the bins are short and the array fits in L2.
  template <class Stored, class DigitOf>
  __device__ __forceinline__ void store_singly(Items<Key, Stored> to, int size,
                                               DigitOf digit_of) const {
#pragma unroll 2
    for (int source = threadIdx.x; source < size; source += Threads) {
      const Key key = keys_[source];
      const Bin bin = bins_[digit_of(key)];
      const std::uint64_t destination = bin.destination + (source - bin.source);
      to.keys[destination] = key;
      if constexpr (is_value<Value>) to.values[destination] = values_[source];
    }
  }

  static constexpr int mask_words = radix / warp_threads;
  static constexpr int longest_for_a_warp = 1024;
  // In items: whole sectors of keys and of values.
  static constexpr int alignment =
      32 / std::min({sizeof(Key), is_value<Value> ? sizeof(Value) : 4, std::size_t{4}});
  // Enough for nearly every bin of random keys.
  static constexpr int usual_items_per_thread =
      (TileSize / radix * 9 / 8 + alignment + 31) / warp_threads;

  // `thread` is the caller's number among the Width that share the bin.
  template <int Width, int ItemsPerThread, class Stored>
  __device__ __forceinline__ void store_bin(const Bin& bin, int thread,
                                            Items<Key, Stored> to) const {
    int first = thread - static_cast<int>(bin.destination % alignment);
#pragma unroll 1
    for (; first < bin.size; first += ItemsPerThread * Width) {
      const int source = bin.source + first;
      const std::uint64_t destination = bin.destination + first;
      const int left = bin.size - first;
      const auto is_in_bin = [&](int item) { return item == 0 ? first >= 0 : item * Width < left; };

      Key keys[ItemsPerThread]{};
      Value values[ItemsPerThread]{};
#pragma unroll
      for (int item = 0; item < ItemsPerThread; ++item) {
        if (!is_in_bin(item)) continue;
        keys[item] = keys_[source + item * Width];
        if constexpr (is_value<Value>) values[item] = values_[source + item * Width];
      }
#pragma unroll
      for (int item = 0; item < ItemsPerThread; ++item) {
        if (!is_in_bin(item)) continue;
        const int ahead = item * Width;
        to.keys[destination + ahead] = keys[item];
        if constexpr (is_value<Value>) to.values[destination + ahead] = values[item];
      }
    }
  }

  Bin bins_[radix];
  unsigned long_bins_[mask_words];  // A bit for each digit.
  Key keys_[TileSize];
  Value values_[is_value<Value> ? TileSize : 1];
};

}  // namespace warpbook::detail::sort
