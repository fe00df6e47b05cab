// Writing a tile, sorted by one digit in shared memory, to its 256 places in global memory.
//
// The plain way, thread i storing item i, starts most of a warp's stores in the middle of a 32-byte
// sector, and L2 reads such a sector from DRAM before it takes the write. So a warp takes one
// digit's run, and shifts its lanes until its stores begin where sectors do.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "warpbook/detail/key_order.cuh"
#include "warpbook/detail/sorting/items.cuh"
#include "warpbook/detail/warp.cuh"

namespace warpbook::detail::sorting {

// The items of a tile that share a digit.
struct alignas(16) Run {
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
  __device__ void set_run(const Run& run) {
    runs_[threadIdx.x] = run;
    const unsigned are_long = __ballot_sync(whole_warp, run.size > longest_for_a_warp);
    if (threadIdx.x % warp_threads == 0) long_runs_[threadIdx.x / warp_threads] = are_long;
  }

  // The whole block calls it, after a barrier. Values are converted to Stored.
  template <class Stored, class DigitOf>
  __device__ __forceinline__ void store(Items<Key, Stored> to, int size, bool has_short_runs,
                                        DigitOf digit_of) const {
    if (has_short_runs) return store_singly(to, size, digit_of);

    constexpr int warps = Threads / warp_threads;
#pragma unroll 1
    for (unsigned digit = threadIdx.x / warp_threads; digit < digits; digit += warps) {
      Run run = runs_[digit];
      if (run.size > longest_for_a_warp) run.size = 0;
      store_run<warp_threads, usual_rows>(run, threadIdx.x % warp_threads, to);
    }

    // Skewed keys put most of a tile in a few runs, and then the block shares each of them.
    const unsigned lane = threadIdx.x % warp_threads;
    unsigned groups = __ballot_sync(whole_warp, lane < run_groups && long_runs_[lane] != 0);
    for (; groups != 0; groups &= groups - 1) {
      const int group = __ffs(groups) - 1;
      for (unsigned runs = long_runs_[group]; runs != 0; runs &= runs - 1) {
        store_run<Threads, 2>(runs_[group * warp_threads + __ffs(runs) - 1], threadIdx.x, to);
      }
    }
  }

 private:
  // The plain way, which is faster where the runs are short and the array fits in L2.
  template <class Stored, class DigitOf>
  __device__ __forceinline__ void store_singly(Items<Key, Stored> to, int size,
                                               DigitOf digit_of) const {
#pragma unroll 2
    for (int source = threadIdx.x; source < size; source += Threads) {
      const Key key = keys_[source];
      const Run run = runs_[digit_of(key)];
      const std::uint64_t destination = run.destination + (source - run.source);
      to.keys[destination] = key;
      if constexpr (is_value<Value>) to.values[destination] = values_[source];
    }
  }

  static constexpr int run_groups = digits / warp_threads;
  static constexpr int longest_for_a_warp = 1024;
  // In items: whole sectors of keys and of values.
  static constexpr int alignment =
      32 / std::min({sizeof(Key), is_value<Value> ? sizeof(Value) : 4, std::size_t{4}});
  // Enough for nearly every run of random keys.
  static constexpr int usual_rows = (TileSize / digits * 9 / 8 + alignment + 31) / warp_threads;

  // `thread` is the caller's number among the Width that share the run.
  template <int Width, int Rows, class Stored>
  __device__ __forceinline__ void store_run(const Run& run, int thread,
                                            Items<Key, Stored> to) const {
    int first = thread - static_cast<int>(run.destination % alignment);
#pragma unroll 1
    for (; first < run.size; first += Rows * Width) {
      const int source = run.source + first;
      const std::uint64_t destination = run.destination + first;
      const int left = run.size - first;
      const auto is_in_run = [&](int row) { return row == 0 ? first >= 0 : row * Width < left; };

      Key keys[Rows]{};
      Value values[Rows]{};
#pragma unroll
      for (int row = 0; row < Rows; ++row) {
        if (!is_in_run(row)) continue;
        keys[row] = keys_[source + row * Width];
        if constexpr (is_value<Value>) values[row] = values_[source + row * Width];
      }
#pragma unroll
      for (int row = 0; row < Rows; ++row) {
        if (!is_in_run(row)) continue;
        const int ahead = row * Width;
        to.keys[destination + ahead] = keys[row];
        if constexpr (is_value<Value>) to.values[destination + ahead] = values[row];
      }
    }
  }

  Run runs_[digits];
  unsigned long_runs_[run_groups];  // A bit for each digit.
  Key keys_[TileSize];
  Value values_[is_value<Value> ? TileSize : 1];
};

}  // namespace warpbook::detail::sorting
