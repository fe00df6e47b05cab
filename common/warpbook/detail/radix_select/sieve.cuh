// All blocks read the jobs' keys once. For each job, they count the keys under its pivots, and copy
// those between them, in any order.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/core/grid.cuh"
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
  using OwnEntries = Entries<WholeBlock, Iterator, Order>;
  static constexpr int warps = sieve_threads / warp_threads;

  struct OfJob {
    Pivots<Word> pivots;
    unsigned counts[counted_kinds];
    unsigned
        in_tile;  // The keys between the pivots, and in the upper half those up to the low one.
    Key* destination;  // For the tile's candidates. Null if there is no space for them.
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
    if (has_job) of_job(threadIdx.x) = {states_[threadIdx.x].pivots, {}, 0, nullptr};
    __syncthreads();
    const std::int64_t origin = first_tile_start<Key>(range_);
    const auto tiles = static_cast<unsigned>(end_tile - first_tile);
    std::int64_t start = origin + first_tile * sieve_tile_size<Key>;
    // Only the first and the last tile can be partial.
    const bool starts_whole = start >= range_.begin;
    const bool ends_whole =
        origin + static_cast<std::int64_t>(end_tile) * sieve_tile_size<Key> <= range_.end;
    if (marks_ != nullptr) marks_ += first_tile * warps + own_warp();
#pragma unroll 1
    for (unsigned tile = 0; tile < tiles; ++tile, start += sieve_tile_size<Key>) {
      const std::int64_t own_start = start + batch_size<Key> * static_cast<int>(threadIdx.x);
      const bool is_whole = (tile > 0 || starts_whole) && (tile + 1 < tiles || ends_whole);
      classify(is_whole ? OwnEntries::whole_batch(keys_, own_start, order_) : load_partial(start),
               tile);
      __syncthreads();
      if (has_job) claim_slots(threadIdx.x);
      __syncthreads();
      copy_candidates(own_start);
    }
    __syncthreads();
    if (has_job) add_counts(threadIdx.x);
    __syncthreads();
  }

 private:
  __device__ __forceinline__ OwnBatch load_partial(std::int64_t start) const {
    const OwnEntries entries(
        keys_, {max(range_.begin, start), min(range_.end, start + sieve_tile_size<Key>)}, order_);
    OwnBatch own{};
    entries.with_batch(threadIdx.x, [&](const OwnBatch& batch) { own = batch; });
    return own;
  }

  // Leaves, for each job, a mask of this thread's candidates and their first slot within the tile.
  __device__ __forceinline__ void classify(const OwnBatch& batch, unsigned tile) const {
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

      const unsigned inside = above_low & below_high;
      const Prefix prefix = warp_prefix(__popc(inside) | __popc(batch.valid & ~above_low) << 16U);
      const unsigned first = own_lane() == 0 ? atomicAdd(&own.in_tile, prefix.total) : 0;
      own_note(job) = inside | (from_lane(first, 0) + prefix.before) << 16U;
      if (marks_ == nullptr) continue;
      const unsigned marked = own.pivots.has_high ? below_high | equal_high : batch.valid;
      const unsigned word = __ballot_sync(whole_warp, marked != 0);
      if (own_lane() == 0 && batch.valid != 0) marks_[std::size_t{tile} * warps] = word;
    }
  }

  __device__ __forceinline__ void count_nans(const OwnBatch& batch) const {
    Word greatest = 0;
#pragma unroll
    for (const Word bits : batch.ordered) greatest = max(greatest, bits);
    if (greatest == Order::worst) atomicAdd(&of_job(0).counts[nan_keys], nans_in<Order>(batch));
  }

  __device__ __forceinline__ void claim_slots(int job) const {
    OfJob& own = of_job(job);
    const unsigned inside = own.in_tile & 0xFFFFU;
    own.counts[up_to_low] += own.in_tile >> 16U;
    own.in_tile = 0;
    if (inside == 0) return;
    const std::uint64_t earlier = atomicAdd(&states_[job].counts[between], inside);
    const bool fits = earlier + inside <= own.pivots.capacity;
    own.destination = fits ? candidates_ + own.pivots.first_slot + earlier : nullptr;
  }

  // They are few, so each is read again from the cache, and not picked out of the registers.
  __device__ __forceinline__ void copy_candidates(std::int64_t own_start) const {
    const KeyArray<Iterator> own = keys_.from(own_start);
#pragma unroll 1
    for (int job = 0; job < jobs_; ++job) {
      const unsigned note = own_note(job);
      Key* to = of_job(job).destination;
      if (to == nullptr) continue;
      __builtin_assume(__isGlobal(to));
      to += note >> 16U;
#pragma unroll 1
      for (unsigned inside = note & 0xFFFFU; inside != 0;) {
        const unsigned last = 31 - __clz(inside);
        inside ^= 1U << last;
        *to++ = own[last];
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
