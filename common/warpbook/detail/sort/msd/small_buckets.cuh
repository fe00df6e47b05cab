// Last stage, for a bucket that a block can hold in registers. It sorts all 16 bits at once.
//
// A bitmap marks the suffixes that occur, and the bits set below a key's own are its rank among the
// distinct ones. A key that finds its bit set is a repeat, and is counted by that rank. A key's
// position is its rank, plus the repeats of lower ranks, plus its turn among its equals.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/core/grid.cuh"
#include "warpbook/detail/core/warp.cuh"
#include "warpbook/detail/sort/msd/scratch.cuh"

namespace warpbook::detail::sort::msd {

template <int Threads>
struct SmallBucketStorage {
  static constexpr unsigned words = suffix_values / 32;
  static constexpr unsigned capacity = Threads * small_bucket_packs_per_thread * Bucket::pack;

  alignas(16) unsigned bitmap[words];
  alignas(16) std::uint16_t first_ranks[words];  // Of each word of the bitmap.
  alignas(16) std::uint16_t repeats[capacity];   // Of each rank; then of all lower ranks.
  Suffix sorted[capacity];
  unsigned of_warps[Threads / warp_threads];
};

// The whole block calls each method.
template <int Threads>
class SmallBucketBlock {
 public:
  __device__ explicit SmallBucketBlock(const Job& job) : job_(job) {}

  __device__ __forceinline__ void sort_list(int list) {
    const unsigned count = job_.tables->counters.list_sizes[list];
    const auto listed = [&](unsigned index) {
      return index < count ? job_.tables->lists[list][index] : Bucket{};
    };
    Bucket bucket = listed(blockIdx.x);
    if (bucket.size == 0) return;
    load(bucket);
    clear_bitmap();
    __syncthreads();
    for (unsigned index = blockIdx.x + gridDim.x; bucket.size != 0; index += gridDim.x) {
      const Bucket next = listed(index);
      mark();
      clear_repeats();
      __syncthreads();
      scan_bitmap();
      __syncthreads();
      rank_and_count_repeats();
      __syncthreads();
      clear_bitmap();
      scan_repeats();
      __syncthreads();
      place();
      load(next);
      __syncthreads();
      store(bucket);
      bucket = next;
    }
  }

 private:
  using Storage = SmallBucketStorage<Threads>;
  static constexpr int packs_per_thread = small_bucket_packs_per_thread;
  static constexpr int bitmap_packs = Storage::words / 4;
  static constexpr int bitmap_packs_per_thread = std::max(bitmap_packs / Threads, 1);

  __device__ static Storage& storage() { return dynamic_shared<Storage>(); }

  // Where a word of the bitmap lies. A thread scans neighbouring words, and this puts those of
  // neighbouring threads in different banks.
  __device__ static unsigned swizzled(unsigned word) {
    return bitmap_packs_per_thread == 1 ? word : word ^ (word >> 3U & 0x1CU);
  }

  __device__ __forceinline__ void load(const Bucket& bucket) {
    packs_ = bucket.packs();
    const uint4* const own = job_.tables->suffix_packs() + bucket.first_pack() + threadIdx.x;
#pragma unroll
    for (int pack = 0; pack < packs_per_thread; ++pack) {
      if (pack * Threads + threadIdx.x < packs_) {
        loaded_[pack] = own[std::ptrdiff_t{pack} * Threads];
      }
    }
  }

  // For each of the thread's packs, calls each step on all its keys in turn, so that the accesses
  // of one step are in flight together.
  template <class... Steps>
  __device__ __forceinline__ void for_each_key(Steps... steps) {
#pragma unroll
    for (int pack = 0; pack < packs_per_thread; ++pack) {
      if (pack * Threads + threadIdx.x >= packs_) break;
      const auto pairs = same_bits<Pack<unsigned>>(loaded_[pack]);
      const auto for_pack = [&](auto step) {
#pragma unroll
        for (unsigned i = 0; i < Bucket::pack; ++i) {
          const unsigned pair = pairs.values[i / 2];
          step(i % 2 == 0 ? pair % suffix_values : pair >> suffix_bits,
               states_[pack * Bucket::pack + i]);
        }
      };
      (for_pack(steps), ...);
    }
  }

  __device__ __forceinline__ static void clear_bitmap() {
#pragma unroll
    for (int first = 0; first < bitmap_packs; first += Threads) {
      if (threadIdx.x >= bitmap_packs) break;
      reinterpret_cast<uint4*>(storage().bitmap)[first + threadIdx.x] = {};
    }
  }

  [[nodiscard]] __device__ bool has_ranks() const {
    return threadIdx.x * packs_per_thread < packs_;
  }

  __device__ static Pack<unsigned>* own_repeats() {
    return reinterpret_cast<Pack<unsigned>*>(storage().repeats) +
           std::size_t{threadIdx.x} * packs_per_thread;
  }

  __device__ __forceinline__ void clear_repeats() const {
    if (!has_ranks()) return;
#pragma unroll
    for (int i = 0; i < packs_per_thread; ++i) own_repeats()[i] = {};
  }

  // A key's state becomes its word of the bitmap, as it was before.
  __device__ __forceinline__ void mark() {
    for_each_key([](unsigned suffix, unsigned& state) {
      state = atomicOr(&storage().bitmap[swizzled(suffix / 32)], 1U << suffix % 32);
    });
  }

  __device__ __forceinline__ static void scan_bitmap() {
    const bool scans = threadIdx.x < bitmap_packs;
    const auto own_word = [](int i) {
      return swizzled(4 * (threadIdx.x * bitmap_packs_per_thread + i));
    };
    uint2 ranks[bitmap_packs_per_thread]{};  // Four of 16 bits, from the thread's first.
    unsigned total = 0;
#pragma unroll
    for (int i = 0; i < bitmap_packs_per_thread && scans; ++i) {
      const uint4 words = *reinterpret_cast<const uint4*>(storage().bitmap + own_word(i));
      ranks[i].x = total * both_halves + (__popc(words.x) << 16U);
      total += __popc(words.x) + __popc(words.y);
      ranks[i].y = total * both_halves + (__popc(words.z) << 16U);
      total += __popc(words.z) + __popc(words.w);
    }
    const unsigned before = block_prefix(total, storage().of_warps).before * both_halves;
#pragma unroll
    for (int i = 0; i < bitmap_packs_per_thread && scans; ++i) {
      *reinterpret_cast<uint2*>(storage().first_ranks + own_word(i)) = {ranks[i].x + before,
                                                                        ranks[i].y + before};
    }
  }

  // A key's state becomes its rank, with its turn among its equals in the high half.
  __device__ __forceinline__ void rank_and_count_repeats() {
    for_each_key(
        [](unsigned suffix, unsigned& state) {
          const unsigned word = swizzled(suffix / 32);
          const unsigned bit = 1U << suffix % 32;
          state = storage().first_ranks[word] + __popc(storage().bitmap[word] & (bit - 1)) +
                  ((state & bit) != 0 ? 1U << 16U : 0);
        },
        [](unsigned /*suffix*/, unsigned& state) {
          if (state < 1U << 16U) return;
          const unsigned shift = state % 2 * 16;
          auto* const pairs = reinterpret_cast<unsigned*>(storage().repeats);
          state += atomicAdd(pairs + (state & 0xFFFFU) / 2, 1U << shift) >> shift << 16U;
        });
  }

  __device__ __forceinline__ void scan_repeats() const {
    unsigned sums = 0;  // Of the even ranks and of the odd ones.
#pragma unroll
    for (int i = 0; i < packs_per_thread && has_ranks(); ++i) {
      const Pack<unsigned> pairs = own_repeats()[i];
      for (const unsigned pair : pairs.values) sums += pair;
    }
    unsigned before = block_prefix(sums * both_halves >> 16U, storage().of_warps).before;
#pragma unroll
    for (int i = 0; i < packs_per_thread && has_ranks(); ++i) {
      Pack<unsigned> pairs = own_repeats()[i];
      for (unsigned& pair : pairs.values) {
        const unsigned both = pair * both_halves >> 16U;
        pair = before * both_halves + (pair << 16U);
        before += both;
      }
      own_repeats()[i] = pairs;
    }
  }

  __device__ __forceinline__ void place() {
    for_each_key(
        [](unsigned /*suffix*/, unsigned& state) {
          state = (state * both_halves >> 16U) + storage().repeats[state & 0xFFFFU];
        },
        [](unsigned suffix, unsigned& state) { storage().sorted[state] = suffix; });
  }

  // Each store of a warp fills one cache line.
  __device__ __forceinline__ void store(const Bucket& bucket) const {
    unsigned* const to = job_.sorted_keys + bucket.start;
    const unsigned skew = reinterpret_cast<std::uintptr_t>(to) % line_bytes / sizeof(unsigned);
    const unsigned high_bits = bucket.prefix << suffix_bits;
    unsigned position = threadIdx.x - skew;
    if (threadIdx.x < skew) position += Threads;
#pragma unroll 4
    for (; position < bucket.size; position += Threads) {
      to[position] = job_.order.key_of(high_bits + storage().sorted[position]);
    }
  }

  // Times this, a word has the sum of its halves in the high one.
  static constexpr unsigned both_halves = 0x10001;

  const Job& job_;
  unsigned packs_ = 0;
  uint4 loaded_[packs_per_thread]{};
  unsigned states_[packs_per_thread * Bucket::pack]{};
};

inline namespace WARPBOOK_DETAIL_BUILD {

template <int List, int Threads = small_bucket_threads(List)>
__global__ void __launch_bounds__(Threads, List == 0 ? 12 : 1024 / Threads)
    sort_small_buckets(const __grid_constant__ Job job) {
  let_next_kernel_start();
  wait_for_previous_kernel();
  SmallBucketBlock<Threads>(job).sort_list(List);
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::sort::msd
