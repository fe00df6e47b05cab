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
  const std::uint64_t random = PrefixTable::mix(clock64() * max_threads + threadIdx.x);
#pragma unroll
  for (int i = 0; i < samples_per_thread; ++i) {
    const std::uint64_t part = i * sample.holders + threadIdx.x;
    const std::uint64_t fraction = part << (64 - part_bits) | random * (2 * i + 1) >> part_bits;
    sample.own.ordered[i] = keys[range.begin + __umul64hi(fraction, range.size())];
  }
#pragma unroll
  for (auto& bits : sample.own.ordered) bits = order.ordered_bits(bits);
  return sample;
}

// Sets low, high and have_ties. A pivot that would lie outside the sample is the end of the order.
template <class Iterator, class Order, class Request, class Job, class Word = typename Order::Word>
__device__ __forceinline__ Pivots<Word> choose_pivots(WholeBlock& block,
                                                      const KeyArray<Iterator>& keys,
                                                      const Job& job, const Order& order,
                                                      const Request& request, float margin) {
  const std::uint64_t count = job.range.size();
  const int size = sample_size_for(count);
  const auto sample = radix_select::draw_sample(keys, job.range, size, order);
  const Overview<Word> overview =
      radix_select::overview_of<Order>(block, sample, job.depth == 0 && request.counts_nans());

  std::uint64_t rank = job.ranks.first;
  if (overview.nans > 0) {
    Question likely = job.question;
    likely.nans = overview.nans * count / size;
    rank = request.ranks(likely).first;
  }
  const float share = fminf(static_cast<float>(rank) / static_cast<float>(count), 1);
  const int middle = min(static_cast<int>(share * size), size - 1);
  const int distance = static_cast<int>(pivot_distance(margin, size, share)) + 1;

  // Lanes 0 and 2 find the pivots, and lanes 1 and 3 their inner neighbours.
  const bool has_low = middle - distance >= 0;
  const bool has_high = middle + distance < size;
  const int inward = own_lane() % 2;
  const bool is_low = own_lane() < 2;
  const Word own =
      radix_select::find_ranks(block, sample, overview.bounds,
                               is_low ? middle - distance + inward : middle + distance - inward,
                               own_lane() < 4 && (is_low ? has_low : has_high))
          .bits;
  const Word low = from_lane(own, 0);
  const Word high = from_lane(own, 2);
  const bool have_ties = low == from_lane(own, 1) || high == from_lane(own, 3);
  return {has_low ? low : order.first(), has_high ? high : order.last(),
          have_ties || !has_low || !has_high, 0, 0};
}

template <class Iterator, class Order, class Request, class Job>
__device__ __forceinline__ void finish(WholeBlock& block, const KeyArray<Iterator>& keys,
                                       const Job& job, const Order& order, const Request& request) {
  Question question = job.question;
  Ranks ranks = job.ranks;
  Answer<typename Order::Word> answer{};
  if (ranks.are_wanted) {
    const Entries<WholeBlock, Iterator, Order> entries(keys, job.range, order);
    const auto overview =
        radix_select::overview_of<Order>(block, entries, job.depth == 0 && request.counts_nans());
    if (overview.nans > 0) {
      question.nans = overview.nans;
      ranks = request.ranks(question);
    }
    ranks.are_wanted = ranks.are_wanted && own_lane() < 2;
    answer = radix_select::find_answers(block, entries, overview.bounds, ranks);
  }
  answer.ties_before += job.ties_before;
  if (job.depth > 0) answer.marks = job.marks;
  if (threadIdx.x == 0) request.answer(question, answer);
}

// One thread brings the job up to date. It is in shared memory.
template <class Iterator, class Order, class Request, class Job>
__device__ __forceinline__ void load_job(Job& job, std::uint64_t number, std::uint64_t segment,
                                         const Range& items, const Input<Iterator>& input,
                                         const Request& request, const Jobs<Order>& jobs,
                                         bool is_new) {
  if (is_new) {
    job = {};
    job.keys = input.keys.stored;
    job.range = input.range_of(items);
    job.question = {segment, static_cast<int>(number % request.questions),
                    static_cast<std::uint64_t>(items.size()), 0};
    if (jobs.marks != nullptr) job.marks = jobs.marks + jobs.first_mark(segment, items.begin);
    jobs.states[number] = job;  // So that a later round reads nothing unwritten.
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
__device__ __forceinline__ void store_job(Job& job, std::uint64_t number, std::int64_t first_item,
                                          const Pivots<Word>& pivots, const Order& order,
                                          const Jobs<Order>& jobs) {
  const std::int64_t first = jobs.first_candidate(job.question.number, first_item, job.depth);
  jobs.candidates[first] = order.key_with(pivots.low);
  jobs.candidates[first + 1] = order.key_with(pivots.high);
  job.pivots = pivots;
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
  wait_for_previous_kernel();

  const bool are_listed = jobs.long_segments != nullptr;
  const std::uint64_t count =
      are_listed ? min(std::uint64_t{jobs.counters->long_segments}, jobs.max_segments)
                 : segments.count();
  for (std::uint64_t number = blockIdx.x; number < count * request.questions; number += gridDim.x) {
    const std::uint64_t slot = number / request.questions;
    const std::uint64_t segment = are_listed ? jobs.long_segments[slot] : slot;
    const Range items = segments[segment];
    __syncthreads();
    if (threadIdx.x == 0) {
      radix_select::load_job(job, number, segment, items, input, request, jobs, round.number == 0);
    }
    __syncthreads();
    if (job.is_done) continue;

    const KeyArray<Iterator> keys{job.keys, input.keys.input};
    // A segment's jobs share their first sieve, so in the first round they must all choose alike.
    const bool is_shared = round.number == 0 && request.questions > 1;
    if (round.is_last || static_cast<std::uint64_t>(job.range.size()) <= round.max_keys_per_block ||
        (!job.ranks.are_wanted && !is_shared)) {
      radix_select::finish(block, keys, job, order, request);
      if (threadIdx.x == 0) jobs.states[number].is_done = true;
      continue;
    }
    const auto pivots =
        radix_select::choose_pivots(block, keys, job, order, request, round.pivot_margin);
    if (threadIdx.x != 0) continue;
    radix_select::store_job(job, number, items.begin, pivots, order, jobs);
    if (!is_shared || job.question.number == 0) {
      round.work.append(number, is_shared ? request.questions : 1,
                        tiles_of<Key>(job.range, sieve_tile_size<Key>));
    }
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::radix_select
