// All blocks read the jobs' keys once. For each job, they count the keys under its pivots, and copy
// those between them, in any order.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/core/grid.cuh"
#include "warpbook/detail/core/prefetch.cuh"
#include "warpbook/detail/radix_select/job.cuh"

namespace warpbook::detail::radix_select {

// A word for each thread and job.
constexpr std::size_t sieve_shared_bytes(int jobs) {
  return sizeof(unsigned) * sieve_threads * jobs;
}

// One block's share of one work item.
template <class Iterator, class Order>
class Sieve {
  using Key = typename Order::Key;
  using Word = typename Order::Word;
  using OwnBatch = Batch<Word, batch_size<Key>>;

  struct OfJob {
    Pivots<Word> pivots;
    unsigned counts[counted_kinds];  // Those between the pivots are counted for one tile only.
    std::uint64_t earlier;           // The candidates that other tiles have claimed.
  };

 public:
  __device__ __forceinline__ Sieve(const Iterator& input, const Order& order,
                                   const Jobs<Order>& jobs, const WorkItem& item, bool counts_nans)
      : order_(order),
        states_(jobs.states + item.first_job),
        jobs_(item.jobs),
        keys_{states_->keys, input},
        range_(states_->range),
        marks_(states_->depth == 0 ? states_->marks : nullptr),
        counts_nans_(Order::has_nans && counts_nans && states_->depth == 0),
        candidates_(jobs.candidates) {}

  __device__ __forceinline__ void run(std::uint64_t first_tile, std::uint64_t end_tile) {
    const bool has_job = static_cast<int>(threadIdx.x) < jobs_;
    if (has_job) of_job(threadIdx.x) = {states_[threadIdx.x].pivots, {}, 0};
    __syncthreads();
#pragma unroll 1
    for (std::uint64_t tile = first_tile; tile < end_tile; ++tile) {
      const std::int64_t start = first_tile_start<Key>(range_) + tile * sieve_tile_size<Key>;
      classify(load(start, tile + 1 < end_tile), tile, start);
      __syncthreads();
      if (has_job) claim_slots(threadIdx.x);
      __syncthreads();
      copy_candidates(start + std::int64_t{batch_size<Key>} * threadIdx.x);
    }
    __syncthreads();
    if (has_job) add_counts(threadIdx.x);
    __syncthreads();
  }

 private:
  __device__ __forceinline__ OwnBatch load(std::int64_t start, bool has_next) const {
    const std::int64_t end = start + sieve_tile_size<Key>;
    if (has_next && keys_.stored != nullptr) {
      detail::prefetch_to_l2(keys_.stored + end,
                             min(range_.end - end, std::int64_t{sieve_tile_size<Key>}));
    }
    const Entries<WholeBlock, Iterator, Order> entries(
        keys_, {max(range_.begin, start), min(range_.end, end)}, order_);
    OwnBatch own{};
    entries.with_batch(threadIdx.x, [&](const OwnBatch& batch) { own = batch; });
    return own;
  }

  // Leaves, for each job, a mask of this thread's candidates and their first slot within the tile.
  __device__ __forceinline__ void classify(const OwnBatch& batch, std::uint64_t tile,
                                           std::int64_t start) const {
    if (counts_nans_) count_nans(batch);
#pragma unroll 1
    for (int job = 0; job < jobs_; ++job) {
      OfJob& own = of_job(job);
      const unsigned above_low = batch.above(own.pivots.low);
      const unsigned below_high = batch.below(own.pivots.high);
      unsigned equal_high = 0;
      if (own.pivots.have_ties) {
        equal_high = batch.valid & ~(below_high | batch.above(own.pivots.high));
        add(own.counts[at_low], batch.valid & ~(above_low | batch.below(own.pivots.low)));
        add(own.counts[at_high], equal_high & above_low);
      }
      add(own.counts[up_to_low], batch.valid & ~above_low);

      const unsigned inside = above_low & below_high;
      const Prefix prefix = warp_prefix(__popc(inside));
      const unsigned first = own_lane() == 0 ? atomicAdd(&own.counts[between], prefix.total) : 0;
      own_note(job) = inside | (from_lane(first, 0) + prefix.before) << 16U;
      if (marks_ != nullptr) mark(tile, start, (below_high | equal_high) != 0);
    }
  }

  __device__ __forceinline__ void count_nans(const OwnBatch& batch) const {
    Word greatest = 0;
#pragma unroll
    for (const Word bits : batch.ordered) greatest = max(greatest, bits);
    if (greatest == Order::worst) atomicAdd(&of_job(0).counts[nan_keys], nans_in<Order>(batch));
  }

  __device__ __forceinline__ void mark(std::uint64_t tile, std::int64_t start, bool is_set) const {
    const unsigned word = __ballot_sync(whole_warp, is_set);
    if (own_lane() == 0 && start + own_warp() * warp_tile_size<Key> < range_.end) {
      marks_[tile * (sieve_threads / warp_threads) + own_warp()] = word;
    }
  }

  __device__ __forceinline__ void claim_slots(int job) const {
    OfJob& own = of_job(job);
    if (own.counts[between] == 0) return;
    own.earlier = atomicAdd(&states_[job].counts[between], own.counts[between]);
    own.counts[between] = 0;
  }

  // They are few, so each is read again from the cache, and not picked out of the registers.
  __device__ __forceinline__ void copy_candidates(std::int64_t own_start) const {
#pragma unroll 1
    for (int job = 0; job < jobs_; ++job) {
      const OfJob& own = of_job(job);
      const unsigned note = own_note(job);
      const std::uint64_t slot = own.earlier + (note >> 16U);
      if (slot + __popc(note & 0xFFFFU) > own.pivots.capacity) continue;
      Key* to = candidates_ + own.pivots.first_slot + slot;
#pragma unroll 1
      for (unsigned inside = note & 0xFFFFU; inside != 0; inside &= inside - 1) {
        *to++ = keys_[own_start + __ffs(inside) - 1];
      }
    }
  }

  __device__ __forceinline__ void add_counts(int job) const {
    for (const Counted kind : {up_to_low, at_low, at_high, nan_keys}) {
      const unsigned count = of_job(kind == nan_keys ? 0 : job).counts[kind];
      if (count > 0) atomicAdd(&states_[job].counts[kind], count);
    }
  }

  __device__ __forceinline__ static void add(unsigned& count, unsigned mask) {
    const unsigned total = warp_sum(__popc(mask));
    if (own_lane() == 0) atomicAdd(&count, total);
  }

  __device__ static OfJob& of_job(int job) {
    __shared__ OfJob all[max_questions];
    return all[job];
  }

  __device__ static unsigned& own_note(int job) {
    return (&dynamic_shared<unsigned>())[job * sieve_threads + threadIdx.x];
  }

  Order order_;
  Job<Key, Word>* states_;
  int jobs_;
  KeyArray<Iterator> keys_;
  Range range_;
  unsigned* marks_;
  bool counts_nans_;
  Key* candidates_;
};

inline namespace WARPBOOK_DETAIL_BUILD {

// Each block takes consecutive tiles, so it seldom looks for another work item.
template <class Iterator, class Order>
__global__ void __launch_bounds__(sieve_threads, 4)
    sieve(Iterator input, Order order, Jobs<Order> jobs, WorkList work, bool counts_nans) {
  let_next_kernel_start();
  wait_for_previous_kernel();
  const std::uint64_t tiles = work.tiles();
  const std::uint64_t end = tiles * (blockIdx.x + 1) / gridDim.x;
  for (std::uint64_t tile = tiles * blockIdx.x / gridDim.x; tile < end;) {
    const WorkItem item = work.item_of(tile);
    const std::uint64_t past = min(end, item.end_tile);
    if (past <= tile) return;  // Only if bad offsets have overflowed the count.
    Sieve<Iterator, Order>(input, order, jobs, item, counts_nans)
        .run(tile - item.first_tile, past - item.first_tile);
    tile = past;
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::radix_select
