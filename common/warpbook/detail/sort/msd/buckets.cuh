// Second stage: counts the keys of each bucket, and lists the buckets by their sizes. Here it
// becomes certain whether this sort takes the keys, before any has moved.
#pragma once

#include <cuda_runtime.h>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/core/grid.cuh"
#include "warpbook/detail/core/grid_stride.cuh"
#include "warpbook/detail/core/warp.cuh"
#include "warpbook/detail/sort/msd/scratch.cuh"

namespace warpbook::detail::sort::msd {

inline constexpr int bucket_threads = 1024;
inline constexpr int bucket_loads = 4;

// Two counters of 16 bits share a word, or they would not fit. One that overflows loses keys, which
// list_buckets then notices.
struct PrefixCounts {
  unsigned pairs[bucket_count / 2];
  DistinctTies ties;
};

// What all the sizes say. The whole block constructs it.
struct BucketTotals {
  unsigned before_block = 0;  // The keys in the buckets of earlier blocks.
  bool is_sortable;

  __device__ __forceinline__ explicit BucketTotals(const Job& job) {
    const auto* const sizes = reinterpret_cast<const uint4*>(job.tables->counters.bucket_sizes);
    // One block finishes a bucket, while the others may have nothing left to do.
    const unsigned max_size = max(job.count / 32, suffix_values);
    unsigned total = 0;
    bool is_too_large = false;
#pragma unroll
    for (unsigned first = 0; first < bucket_count / 4; first += bucket_threads) {
      const uint4 four = sizes[first + threadIdx.x];
      const unsigned sum = four.x + four.y + four.z + four.w;
      total += sum;
      if (4 * (first + threadIdx.x) < blockIdx.x * bucket_threads) before_block += sum;
      is_too_large |= max(max(four.x, four.y), max(four.z, four.w)) > max_size;
    }
    __shared__ unsigned of_warps[2][bucket_threads / warp_threads];
    before_block = block_prefix(before_block, of_warps[0]).total;
    total = block_prefix(total, of_warps[1]).total;
    is_sortable =
        !__syncthreads_or(is_too_large) && total == job.count && !job.tables->counters.ties.exist();
  }
};

// A whole warp calls it, each lane with a bucket.
__device__ __forceinline__ void add_to_list(Tables& tables, const Bucket& bucket) {
  unsigned too_few = 0;
#pragma unroll
  for (int list = 0; list < list_count; ++list) {
    const unsigned most =
        list == large_list ? ~0U : small_bucket_threads(list) * small_bucket_packs_per_thread;
    const bool belongs = bucket.packs() > too_few && bucket.packs() <= most;
    too_few = most;
    const unsigned lanes = __ballot_sync(whole_warp, belongs);
    if (lanes == 0) continue;
    unsigned first = 0;
    if (own_lane() == 0) first = atomicAdd(&tables.counters.list_sizes[list], __popc(lanes));
    first = from_lane(first, 0);
    if (belongs) tables.lists[list][first + __popc(lanes & ((1U << own_lane()) - 1))] = bucket;
  }
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <bool AreFloats>
__global__ void __launch_bounds__(bucket_threads, 1) count_prefixes(Job job) {
  let_next_kernel_start();
  auto& counts = dynamic_shared<PrefixCounts>();
  for (unsigned i = threadIdx.x; i < sizeof(counts) / sizeof(uint4); i += bucket_threads) {
    (&dynamic_shared<uint4>())[i] = {};
  }
  wait_for_previous_kernel();
  if (!job.tables->is_promising) return;
  __syncthreads();

  DistinctTies ties{};
  for_each_value<bucket_threads, bucket_loads>(job.keys, job.count, [&](unsigned key) {
    const unsigned prefix = job.order.ordered_bits(key) >> suffix_bits;
    atomicAdd(&counts.pairs[prefix / 2], prefix % 2 == 0 ? 1 : 1U << 16U);
    if (AreFloats) ties.add(key, job.order);
  });
  if (AreFloats) counts.ties.add_atomically(ties);
  __syncthreads();

  Counters& totals = job.tables->counters;
  if (AreFloats && threadIdx.x == 0) totals.ties.add_atomically(counts.ties);
  for (unsigned turn = threadIdx.x; turn < bucket_count / 2; turn += bucket_threads) {
    const unsigned i = (turn + blockIdx.x * radix) % (bucket_count / 2);  // Blocks start apart.
    const unsigned long long pair = counts.pairs[i];
    if (pair == 0) continue;
    atomicAdd(reinterpret_cast<unsigned long long*>(totals.bucket_sizes) + i,
              pair >> 16U << 32U | (pair & 0xFFFFU));
  }
}

// A thread for each bucket.
template <int Threads>
__global__ void __launch_bounds__(Threads) list_buckets(const __grid_constant__ Job job) {
  let_next_kernel_start();
  wait_for_previous_kernel();
  Tables& tables = *job.tables;
  const unsigned prefix = blockIdx.x * Threads + threadIdx.x;
  if (prefix == 0) *job.keys_left = job.count;
  if (!tables.is_promising) return;
  const unsigned size = tables.counters.bucket_sizes[prefix];
  const BucketTotals totals(job);
  if (!totals.is_sortable) return;

  __shared__ unsigned of_warps[Threads / warp_threads];
  const Bucket bucket{prefix, totals.before_block + block_prefix(size, of_warps).before, size};
  add_to_list(tables, bucket);
  tables.bucket_cursors[prefix] = bucket.first_pack() * Bucket::pack;
  if (size % Bucket::pack != 0) {
    tables.suffix_packs()[bucket.first_pack() + bucket.packs() - 1] = {~0U, ~0U, ~0U, ~0U};
  }
  if (prefix % radix == 0) {
    tables.top_starts[prefix / radix] = tables.top_cursors[prefix / radix] = bucket.start;
  }
  if (prefix == 0) {
    tables.top_starts[radix] = job.count;
    *job.keys_left = 0;
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::sort::msd
