// Third stage, twice: moves the keys apart by one digit of their prefix. The first time it writes
// their ordered bits to the output, and the second time only their suffixes, to scratch.
//
// Keys with one digit may land in any order. So atomics in shared memory rank a tile, and one
// atomic in global memory finds the place for each of its bins. No block waits for another.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <type_traits>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/core/grid.cuh"
#include "warpbook/detail/sort/msd/scratch.cuh"
#include "warpbook/detail/sort/pass_store.cuh"

namespace warpbook::detail::sort::msd {

template <bool ByTopDigit>
struct ScatterShape {
  static constexpr bool by_top_digit = ByTopDigit;
  static constexpr int threads = ByTopDigit ? 512 : 1024;
  static constexpr int items_per_thread = ByTopDigit ? 78 : 33;
  static constexpr unsigned size = threads * items_per_thread;
  using Stored = std::conditional_t<ByTopDigit, unsigned, Suffix>;
};

struct ScatterTile {
  unsigned start;
  int size;  // 0 past the last tile.
  unsigned top_digit;
  int whole_batches;
};

template <class Shape>
struct ScatterStorage {
  // Each lane has its own counter for a digit, in its own bank, so skewed keys cost no more.
  alignas(16) unsigned counters[radix * warp_threads];
  SortedTile<Shape::threads, Shape::size, typename Shape::Stored, NoValue> sorted;
  unsigned offsets[radix + 1];
  unsigned of_warps[Shape::threads / warp_threads];
  ScatterTile next;
};

// The whole block calls each method.
template <class Shape>
class ScatterBlock {
 public:
  __device__ __forceinline__ explicit ScatterBlock(const Job& job) : job_(job) {
    if (threadIdx.x < segments) {
      begin_ = Shape::by_top_digit ? 0 : job.tables->top_starts[threadIdx.x];
      length_ = Shape::by_top_digit ? job.count : job.tables->top_starts[threadIdx.x + 1] - begin_;
    }
    const Prefix tiles = block_prefix(tiles_of_segment(), storage().of_warps);
    first_tile_ = tiles.before;
    tile_count_ = tiles.total;
  }

  __device__ __forceinline__ void scatter_tiles() {
    announce(blockIdx.x);
    clear_counters();
    __syncthreads();
    ScatterTile tile = storage().next;
    for_each_batch([&](int batch) { load(tile, batch); });
    for (unsigned number = blockIdx.x; number < tile_count_; number += gridDim.x) {
      count(tile);
      __syncthreads();
      announce(number + gridDim.x);
      scan_counters();
      __syncthreads();
      const ScatterTile next = storage().next;
      const Bin bin = reserve_bin(tile);
      rank_and_load_next(tile, next);
      if (threadIdx.x < radix) storage().sorted.set_bin(bin);
      __syncthreads();
      clear_counters();
      store();
      tile = next;
      __syncthreads();
    }
  }

 private:
  // The second time, the keys of each top digit are a segment, which the thread of that number
  // looks after. No tile spans two segments.
  static constexpr unsigned segments = Shape::by_top_digit ? 1 : radix;
  static constexpr int packs_per_thread = radix * warp_threads / 4 / Shape::threads;

  // A thread takes its keys in batches, whose atomics are in flight together. A tile fills its
  // first few whole, and has the rest of its keys in the last.
  static constexpr int batch_items = 3;
  static constexpr int batch_size = batch_items * Shape::threads;
  static constexpr int batches = Shape::items_per_thread / batch_items;
  static_assert(Shape::items_per_thread % batch_items == 0);

  __device__ static ScatterStorage<Shape>& storage() {
    return dynamic_shared<ScatterStorage<Shape>>();
  }

  template <class Use>
  __device__ __forceinline__ static void for_each_batch(Use use) {
#pragma unroll
    for (int batch = 0; batch < batches; ++batch) use(batch);
  }

  // Calls use(i) for each key that the thread has in this batch. Only the last batch tests each.
  template <class Use>
  __device__ __forceinline__ static void for_each_key(const ScatterTile& tile, int batch, Use use) {
    const bool is_last = batch == batches - 1;
    if (!is_last && batch >= tile.whole_batches) return;
    const int left = tile.size - tile.whole_batches * batch_size - static_cast<int>(threadIdx.x);
#pragma unroll
    for (int i = 0; i < batch_items; ++i) {
      if (!is_last || i * Shape::threads < left) use(i);
    }
  }

  [[nodiscard]] __device__ unsigned tiles_of_segment() const {
    return (length_ + Shape::size - 1) / Shape::size;
  }

  // Puts that tile in `next`. A segment's tiles are of about one size.
  __device__ __forceinline__ void announce(unsigned number) const {
    if (number >= tile_count_ && threadIdx.x == 0) storage().next = {};
    const unsigned index = number - first_tile_;
    if (index >= tiles_of_segment()) return;
    const unsigned size = ((length_ - 1) / tiles_of_segment() / warp_threads + 1) * warp_threads;
    const unsigned offset = min(index * size, length_);
    const auto own_size = static_cast<int>(min(size, length_ - offset));
    storage().next = {begin_ + offset, own_size, threadIdx.x, max(own_size - 1, 0) / batch_size};
  }

  [[nodiscard]] __device__ const unsigned* from() const {
    return Shape::by_top_digit ? job_.keys : job_.sorted_keys;
  }

  __device__ __forceinline__ void load(const ScatterTile& tile, int batch) {
    const unsigned* const own = from() + tile.start + threadIdx.x;
    const int first = (batch == batches - 1 ? tile.whole_batches : batch) * batch_size;
    for_each_key(tile, batch, [&](int i) { keys_[batch][i] = own[first + i * Shape::threads]; });
  }

  // A dot product of bytes picks the digit and makes the address in one instruction.
  __device__ static unsigned* counter_of(unsigned bits) {
    constexpr unsigned weights = warp_threads * sizeof(unsigned) << (Shape::by_top_digit ? 24 : 16);
    const auto first =
        static_cast<unsigned>(__cvta_generic_to_shared(storage().counters + own_lane()));
    return static_cast<unsigned*>(__cvta_shared_to_generic(__dp4a(bits, weights, first)));
  }

  __device__ static void clear_counters() {
#pragma unroll
    for (int i = 0; i < packs_per_thread; ++i) {
      reinterpret_cast<uint4*>(storage().counters)[i * Shape::threads + threadIdx.x] = {};
    }
  }

  __device__ __forceinline__ void count(const ScatterTile& tile) {
    for_each_batch([&](int batch) {
      for_each_key(tile, batch, [&](int i) {
        if (Shape::by_top_digit) keys_[batch][i] = job_.order.ordered_bits(keys_[batch][i]);
        atomicAdd(counter_of(keys_[batch][i]), 1);
      });
    });
  }

  // Turns each counter into the position of its first key.
  __device__ __forceinline__ static void scan_counters() {
    auto* const own = reinterpret_cast<Pack<unsigned>*>(storage().counters) +
                      std::size_t{threadIdx.x} * packs_per_thread;
    unsigned total = 0;
#pragma unroll
    for (int i = 0; i < packs_per_thread; ++i) {
      const Pack<unsigned> pack = own[i];
      for (const unsigned count : pack.values) total += count;
    }
    const Prefix prefix = block_prefix(total, storage().of_warps);
    unsigned position = prefix.before;
    constexpr unsigned threads_per_digit = Shape::threads / radix;
    if (threadIdx.x % threads_per_digit == 0) {
      storage().offsets[threadIdx.x / threads_per_digit] = position;
    }
    if (threadIdx.x == 0) storage().offsets[radix] = prefix.total;
#pragma unroll
    for (int i = 0; i < packs_per_thread; ++i) {
      Pack<unsigned> pack = own[i];
      for (unsigned& counter : pack.values) {
        position += counter;
        counter = position - counter;
      }
      own[i] = pack;
    }
  }

  // Each of the first 256 threads does it for its digit. The answer arrives while the block ranks.
  __device__ __forceinline__ Bin reserve_bin(const ScatterTile& tile) const {
    if (threadIdx.x >= radix) return {};
    const int offset = storage().offsets[threadIdx.x];
    const int size = storage().offsets[threadIdx.x + 1] - offset;
    unsigned* const cursors =
        Shape::by_top_digit ? job_.tables->top_cursors
                            : job_.tables->bucket_cursors + std::size_t{tile.top_digit} * radix;
    return {atomicAdd(cursors + threadIdx.x, size), offset, size};
  }

  // As each key leaves its register, the next tile's key is loaded there.
  __device__ __forceinline__ void rank_and_load_next(const ScatterTile& tile,
                                                     const ScatterTile& next) {
    for_each_batch([&](int batch) {
      const auto& keys = keys_[batch];
      unsigned positions[batch_items]{};
      for_each_key(tile, batch, [&](int i) { positions[i] = atomicAdd(counter_of(keys[i]), 1); });
      for_each_key(tile, batch, [&](int i) { storage().sorted.put(positions[i], keys[i], {}); });
      load(next, batch);
    });
  }

  __device__ __forceinline__ void store() const {
    using Stored = typename Shape::Stored;
    void* const to = Shape::by_top_digit ? static_cast<void*>(job_.sorted_keys)
                                         : static_cast<void*>(job_.tables->suffix_packs());
    storage().sorted.store_bins(Items<Stored, NoValue>{static_cast<Stored*>(to), {}});
  }

  const Job& job_;
  unsigned begin_ = 0;
  unsigned length_ = 0;
  unsigned first_tile_;
  unsigned tile_count_;
  unsigned keys_[batches][batch_items]{};
};

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Shape>
__global__ void __launch_bounds__(Shape::threads, 1)
    scatter_by_digit(const __grid_constant__ Job job) {
  let_next_kernel_start();
  wait_for_previous_kernel();
  if (*job.keys_left == 0) ScatterBlock<Shape>(job).scatter_tiles();
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::sort::msd
