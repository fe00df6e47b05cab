// Last stage, for a bucket of any size: counts each suffix, and writes the keys from the counts.
// Shared memory holds the counters of half the suffixes, so two blocks each read the whole bucket.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/core/grid.cuh"
#include "warpbook/detail/core/grid_stride.cuh"
#include "warpbook/detail/core/warp.cuh"
#include "warpbook/detail/sort/msd/scratch.cuh"

namespace warpbook::detail::sort::msd {

inline constexpr int large_bucket_threads = 1024;
inline constexpr unsigned half_values = suffix_values / 2;

struct LargeBucketStorage {
  // Each suffix's count, and then where its keys end. One more takes the other half's keys, which
  // costs less than a branch for each.
  alignas(16) unsigned ends[half_values + 1];
  unsigned of_warps[large_bucket_threads / warp_threads];
  unsigned ticket;
};

// The whole block calls each method.
class BucketHalf {
 public:
  __device__ BucketHalf(const Job& job, const Bucket& bucket, bool is_upper)
      : job_(job), bucket_(bucket), first_suffix_(is_upper ? half_values : 0) {}

  __device__ static LargeBucketStorage& storage() { return dynamic_shared<LargeBucketStorage>(); }

  __device__ __forceinline__ void sort() const {
    for (int i = 0; i < packs_per_thread; ++i) own_pack(i) = {};
    __syncthreads();
    count();
    __syncthreads();
    const unsigned total = scan();
    __syncthreads();
    const unsigned offset = first_suffix_ == 0 ? 0 : bucket_.packs() * Bucket::pack - total;
    write(job_.sorted_keys + bucket_.start + offset, min(total, bucket_.size - offset));
  }

 private:
  static constexpr int threads = large_bucket_threads;
  static constexpr int packs_per_thread = half_values / 4 / threads;

  // A warp has consecutive counters.
  __device__ static Pack<unsigned>& own_pack(int i) {
    auto* const packs = reinterpret_cast<Pack<unsigned>*>(storage().ends);
    return packs[(own_warp() * packs_per_thread + i) * warp_threads + own_lane()];
  }

  __device__ __forceinline__ void count() const {
    const auto* const pairs =
        reinterpret_cast<const unsigned*>(job_.tables->suffix_packs() + bucket_.first_pack());
    const auto add = [&](unsigned suffix) {
      atomicAdd(&storage().ends[min(suffix - first_suffix_, half_values)], 1);
    };
    grid_stride_packs<threads, 4, true, 4>(pairs, bucket_.packs(), Share{0, 1}, [&](unsigned pair) {
      add(pair % suffix_values);
      add(pair >> suffix_bits);
    });
  }

  // Returns the number of keys.
  __device__ __forceinline__ static unsigned scan() {
    Pack<unsigned> ends[packs_per_thread];
    unsigned of_warp = 0;
#pragma unroll
    for (int i = 0; i < packs_per_thread; ++i) {
      ends[i] = own_pack(i);
      for (int k = 1; k < 4; ++k) ends[i].values[k] += ends[i].values[k - 1];
      const Prefix in_warp = warp_prefix(ends[i].values[3]);
      for (unsigned& end : ends[i].values) end += of_warp + in_warp.before;
      of_warp += in_warp.total;
    }
    const Prefix warps =
        block_prefix(own_lane() == warp_threads - 1 ? of_warp : 0, storage().of_warps);
#pragma unroll
    for (int i = 0; i < packs_per_thread; ++i) {
      for (unsigned& end : ends[i].values) end += warps.before;
      own_pack(i) = ends[i];
    }
    return warps.total;
  }

  // One step of a binary search for the suffix of the key at `position`.
  __device__ static void step_towards(unsigned& index, unsigned step, unsigned position) {
    if (storage().ends[min(index + step, half_values) - 1] <= position) index += step;
  }

  // A warp takes some cache lines of the output. Each lane finds the suffix that starts one line,
  // which leaves a short search for each key. So neither a common suffix nor a gap costs more.
  __device__ __forceinline__ void write(unsigned* to, unsigned size) const {
    constexpr unsigned batch = 7;
    constexpr unsigned lines = 4 * batch;
    constexpr unsigned span = lines * warp_threads;
    const unsigned skew = reinterpret_cast<std::uintptr_t>(to) % line_bytes / sizeof(unsigned);
    const unsigned high_bits = (bucket_.prefix << suffix_bits) + first_suffix_;
    if (size == 0) return;
    for (unsigned first = own_warp() * span; first < size + skew; first += threads * lines) {
      const unsigned line_start = first + min(own_lane(), lines) * warp_threads;
      unsigned of_line = 0;
#pragma unroll
      for (unsigned step = half_values / 2; step > 0; step /= 2) {
        step_towards(of_line, step, min(max(line_start, skew) - skew, size - 1));
      }
#pragma unroll 1
      for (unsigned line = 0; line < lines; line += batch) {
        const unsigned position = first + line * warp_threads + own_lane() - skew;
        const unsigned width = from_lane(of_line, own_lane() + 1) - of_line;
        const unsigned widths = warp_or(own_lane() - line < batch ? width : 0);
        unsigned indices[batch];
#pragma unroll
        for (unsigned i = 0; i < batch; ++i) indices[i] = from_lane(of_line, line + i);
#pragma unroll 1
        for (unsigned step = __funnelshift_rc(1U << 31U, 0, __clz(widths)); step > 0; step /= 2) {
#pragma unroll
          for (unsigned i = 0; i < batch; ++i) {
            step_towards(indices[i], step, position + i * warp_threads);
          }
        }
#pragma unroll
        for (unsigned i = 0; i < batch; ++i) {
          const unsigned own = position + i * warp_threads;
          if (own < size) to[own] = job_.order.key_of(high_bits + indices[i]);
        }
      }
    }
  }

  const Job& job_;
  Bucket bucket_;
  unsigned first_suffix_;
};

inline namespace WARPBOOK_DETAIL_BUILD {

template <int Threads>
__global__ void __launch_bounds__(Threads, 1) sort_large_buckets(const __grid_constant__ Job job) {
  wait_for_previous_kernel();
  Counters& counters = job.tables->counters;
  const unsigned halves = 2 * counters.list_sizes[large_list];
  for (unsigned half = blockIdx.x; half < halves; half = BucketHalf::storage().ticket) {
    const unsigned next = threadIdx.x == 0 ? gridDim.x + counters.large_halves.draw() : 0;
    BucketHalf(job, job.tables->lists[large_list][half / 2], half % 2 == 1).sort();
    if (threadIdx.x == 0) BucketHalf::storage().ticket = next;
    __syncthreads();
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::sort::msd
