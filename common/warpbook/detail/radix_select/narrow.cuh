// Between two sieves, a block looks at each job. It finishes one that has few keys left, and
// chooses the pivots for any other.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/core/key_sample.cuh"
#include "warpbook/detail/radix_select/job.cuh"

namespace warpbook::detail::radix_select {

struct Round {
  int number;
  bool is_last;
  std::uint64_t max_keys_per_block;
  float pivot_margin;
  WorkList work;
};

inline constexpr int samples_per_thread = 8;

// One key from each of equal parts of the range. The clock chooses which, so that no input is slow
// every time. The answers do not depend on the choice.
template <class Iterator, class Order>
__device__ __forceinline__ auto draw_sample(const KeyArray<Iterator>& keys, const Range& range,
                                            unsigned size, const Order& order) {
  HeldEntries<WholeBlock, typename Order::Word, samples_per_thread> sample{
      {{}, first_lanes(samples_per_thread), 0}, size / samples_per_thread};
  if (threadIdx.x >= sample.holders) return sample;
  const int part_bits = __ffs(size) - 1;
  const std::uint64_t count = range.size();
  const auto random =
      static_cast<unsigned>(PrefixTable::mix(clock64() * max_threads + threadIdx.x));
#pragma unroll
  for (int i = 0; i < samples_per_thread; ++i) {
    const std::uint64_t part = (i * sample.holders + threadIdx.x) * count >> part_bits;
    sample.own.ordered[i] =
        keys[range.begin + part + __umulhi(random * (2 * i + 1), count >> part_bits)];
  }
#pragma unroll
  for (auto& bits : sample.own.ordered) bits = order.ordered_bits(bits);
  return sample;
}

// Where the pivots lie in the sorted sample. They may lie outside it.
template <class Request, class Job>
__device__ __forceinline__ Extremes<int> pivot_ranks(const Job& job, const Request& request,
                                                     int size, unsigned sampled_nans,
                                                     float margin) {
  const std::uint64_t count = job.range.size();
  std::uint64_t rank = job.ranks.first;
  if (sampled_nans > 0) {
    Question likely = job.question;
    likely.nans = sampled_nans * count >> (__ffs(size) - 1);
    rank = request.ranks(likely).first;
  }
  const float share = fminf(__fdividef(rank, count), 1);
  const int middle = min(static_cast<int>(share * size), size - 1);
  const int distance = static_cast<int>(pivot_distance(margin, size, share)) + 1;
  return {middle - distance, middle + distance};
}

// For the first warp. It leaves the candidates' place unset.
template <class Iterator, class Order, class Request, class Job, class Word = typename Order::Word>
__device__ __forceinline__ Pivots<Word> choose_pivots(WholeBlock& block,
                                                      const KeyArray<Iterator>& keys,
                                                      const Job& job, const Order& order,
                                                      const Request& request, float margin) {
  const int size = sample_size_for(job.range.size());
  const auto sample = radix_select::draw_sample(keys, job.range, size, order);
  const Overview<Word> overview =
      radix_select::overview_of<Order>(block, sample, job.depth == 0 && request.counts_nans());
  Extremes<int> ranks{};
  if (own_warp() == 0) ranks = radix_select::pivot_ranks(job, request, size, overview.nans, margin);

  // Lanes 0 and 2 find the pivots, and lanes 1 and 3 their inner neighbours.
  const bool has_low = ranks.least >= 0;
  const bool has_high = ranks.greatest < size;
  const int inward = own_lane() % 2;
  const bool is_low = own_lane() < 2;
  const bool is_wanted = own_lane() < 4 && (is_low ? has_low : has_high);
  const Word own =
      radix_select::find_ranks(block, sample, overview.bounds,
                               is_low ? ranks.least + inward : ranks.greatest - inward, is_wanted)
          .bits;
  const Word low = has_low ? from_lane(own, 0) : order.first();
  const Word high = has_high ? from_lane(own, 2) : order.last();
  const bool is_tied = own == from_lane(own, own_lane() ^ 1U) || low == high;
  return {low, high, has_low, has_high, __any_sync(whole_warp, is_wanted && is_tied) != 0, 0, 0};
}

template <class Iterator, class Order, class Request, class Job>
__device__ __forceinline__ void finish(WholeBlock& block, const KeyArray<Iterator>& keys,
                                       const Job& job, const Order& order, const Request& request) {
  Question question = job.question;
  Ranks ranks = job.ranks;
  Answer<typename Order::Word> answer{};
  if (ranks.are_wanted) {
    const Entries<WholeBlock, Iterator, Order> entries(keys, job.range, order);
    Overview<typename Order::Word> overview{{job.pivots.low, job.pivots.high}, 0};
    if (!job.lies_between_pivots) {
      overview =
          radix_select::overview_of<Order>(block, entries, job.depth == 0 && request.counts_nans());
    }
    if (overview.nans > 0) {
      question.nans = overview.nans;
      ranks = request.ranks(question);
    }
    ranks.are_wanted = ranks.are_wanted && own_lane() < 2;
    answer = radix_select::find_answers(block, entries, overview.bounds, ranks);
  }
  answer.ties_before += job.ties_before;
  if (job.depth > 0) answer.marks = job.marks;
  wait_for_previous_kernel();
  if (threadIdx.x == 0) request.answer(question, answer);
}

// One thread brings the job up to date. It is in shared memory.
template <class Iterator, class Segments, class Order, class Request, class Job>
__device__ __forceinline__ void load_job(Job& job, std::uint64_t number, const Segments& segments,
                                         const Input<Iterator>& input, const Request& request,
                                         const Jobs<Order>& jobs, bool is_new) {
  if (is_new) {
    const std::uint64_t slot = number / request.questions;
    const std::uint64_t segment = jobs.long_segments != nullptr ? jobs.long_segments[slot] : slot;
    const Range items = segments[segment];
    job = {};
    job.first_item = items.begin;
    job.keys = input.keys.stored;
    job.range = input.range_of(items);
    job.question = {segment, static_cast<int>(number % request.questions),
                    static_cast<std::uint64_t>(items.size()), 0};
    if (jobs.marks != nullptr) job.marks = jobs.marks + jobs.first_mark(segment, items.begin);
  } else {
    job = jobs.states[number];
    if (job.is_done) return;
    if (job.depth == 0) job.question.nans = job.counts[nan_keys];
  }
  if (job.depth == 0) job.ranks = request.ranks(job.question);
  if (!is_new && job.ranks.are_wanted) job.advance(jobs.candidates);
}

// One thread readies the job for the sieve.
template <class Order, class Job, class Word>
__device__ __forceinline__ void store_job(Job& job, std::uint64_t number,
                                          const Pivots<Word>& pivots, const Order& order,
                                          const Jobs<Order>& jobs) {
  const std::int64_t first = jobs.first_candidate(job.question.number, job.first_item, job.depth);
  jobs.candidates[first] = order.key_with(pivots.low);
  jobs.candidates[first + 1] = order.key_with(pivots.high);
  job.pivots = pivots;
  job.lies_between_pivots = false;
  job.pivots.first_slot = first + 2;
  job.pivots.capacity = (job.range.size() >> candidate_shift) - 2;
  for (unsigned long long& count : job.counts) count = 0;
  jobs.states[number] = job;
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Iterator, class Segments, class Order, class Request>
__global__ void __launch_bounds__(max_threads)
    narrow(Input<Iterator> input, Segments segments, Order order,
           const __grid_constant__ Request request, Jobs<Order> jobs, Round round) {
  using Key = typename Order::Key;
  __shared__ Job<Key, typename Order::Word> job;
  WholeBlock block;
  let_next_kernel_start();
  // Otherwise the previous kernel only zeroes counters, which are not needed yet.
  const bool are_listed = jobs.long_segments != nullptr;
  if (round.number > 0 || are_listed) wait_for_previous_kernel();

  const std::uint64_t count =
      are_listed ? min(std::uint64_t{jobs.counters->long_segments}, jobs.max_segments)
                 : segments.count();
  for (std::uint64_t number = blockIdx.x; number < count * request.questions; number += gridDim.x) {
    __syncthreads();
    if (threadIdx.x == 0) {
      radix_select::load_job(job, number, segments, input, request, jobs, round.number == 0);
    }
    __syncthreads();
    if (job.is_done) continue;

    const KeyArray<Iterator> keys{job.keys, input.keys.input};
    // A segment's jobs share their first sieve, so in the first round they must all choose alike.
    const bool is_shared = round.number == 0 && request.questions > 1;
    if (round.is_last || static_cast<std::uint64_t>(job.range.size()) <= round.max_keys_per_block ||
        (!job.ranks.are_wanted && !is_shared)) {
      radix_select::finish(block, keys, job, order, request);
      if (threadIdx.x != 0 || round.is_last) continue;
      jobs.states[number] = job;
      jobs.states[number].is_done = true;
      continue;
    }
    const auto pivots =
        radix_select::choose_pivots(block, keys, job, order, request, round.pivot_margin);
    if (threadIdx.x != 0) continue;
    radix_select::store_job(job, number, pivots, order, jobs);
    wait_for_previous_kernel();
    if (!is_shared || job.question.number == 0) {
      round.work.append(number, is_shared ? request.questions : 1,
                        tiles_of<Key>(job.range, sieve_tile_size<Key>));
    }
  }
  wait_for_previous_kernel();
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::radix_select
