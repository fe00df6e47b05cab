// A job is one question about one long segment. It is answered by the method of Floyd and Rivest.
//
// In each round, a sample gives two pivots that very likely enclose the wanted ranks. A sieve then
// reads the keys once, counts those under the pivots, and copies those between them. These are the
// candidates, about a twentieth, on which the next round works.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstdint>

#include "warpbook/detail/radix_select/request.cuh"
#include "warpbook/detail/radix_select/work_list.cuh"

namespace warpbook::detail::radix_select {

inline constexpr int max_rounds = 12;
inline constexpr int sieve_threads = 256;
inline constexpr int candidate_shift = 3;  // A round has space for an eighth of its keys.

template <class Key>
inline constexpr int batch_size = 1 << batch_shift_for<WholeBlock, Key>;
template <class Key>
inline constexpr int warp_tile_size = warp_threads * batch_size<Key>;
template <class Key>
inline constexpr int sieve_tile_size = sieve_threads * batch_size<Key>;

// Tiles start where batches do.
template <class Key>
__device__ std::int64_t first_tile_start(const Range& range) {
  return range.begin & -std::int64_t{batch_size<Key>};
}

template <class Key>
__device__ std::uint64_t tiles_of(const Range& range, int tile_size) {
  return (range.end - first_tile_start<Key>(range) + tile_size - 1) / tile_size;
}

__host__ __device__ constexpr unsigned sample_size_for(std::uint64_t count) {
  return count < 1 << 17 ? 2048 : count < 1 << 18 ? 4096 : 8192;
}

// How many of the sample lie between a pivot and the wanted rank, which is `share` of the way
// along. The count under a rank is binomial, and the second term allows for its skew.
__host__ __device__ inline float pivot_distance(float margin, unsigned sample_size, float share) {
  return margin * (sqrtf(sample_size * share * (1 - share)) + margin / 2);
}

template <class Word>
struct Pivots {
  Word low;
  Word high;
  bool has_low;  // If not, `low` is the start of the order, so no key lies under it.
  bool has_high;
  bool have_ties;           // Whether keys that equal them are common enough to be counted.
  std::int64_t first_slot;  // In the candidates, of the first key between them.
  std::uint64_t capacity;
};

enum Counted : std::uint8_t { up_to_low, between, at_low, at_high, nan_keys, counted_kinds };

template <class Key, class Word>
struct Job {
  const Key* keys;  // Null for an input that is an iterator.
  Range range;
  std::int64_t first_item;  // Of the segment.
  Question question;
  Ranks ranks;  // Among those keys.
  std::uint64_t ties_before;
  unsigned* marks;
  int depth;  // How many sieves have succeeded.
  bool is_done;
  bool lies_between_pivots;  // Whether they bound its keys closely, which saves a search one read.
  Pivots<Word> pivots;
  unsigned long long counts[counted_kinds];

  // Moves on to the sieve's candidates, which follow one copy of each pivot. A rank among the keys
  // that equal a pivot becomes that copy's. If the pivots missed, nothing changes.
  __device__ void advance(const Key* candidates) {
    const std::uint64_t begin = counts[up_to_low];
    const std::uint64_t end = begin + counts[between];
    const std::uint64_t lowest = pivots.has_low ? begin - counts[at_low] : 0;
    if (counts[between] > pivots.capacity || ranks.first < lowest ||
        (pivots.has_high && ranks.second >= end + counts[at_high])) {
      return;
    }
    if (ranks.first < begin) ties_before += ranks.first - lowest;
    if (ranks.first >= end) ties_before += ranks.first - end;
    ranks.first = min(max(ranks.first + 1, begin), end + 1) - begin;
    ranks.second = min(max(ranks.second + 1, begin), end + 1) - begin;
    keys = candidates;
    range = {pivots.first_slot - 2, pivots.first_slot + static_cast<std::int64_t>(end - begin)};
    lies_between_pivots = pivots.has_low && pivots.has_high;
    ++depth;
  }
};

// These start at zero.
struct Counters {
  unsigned long long long_segments;
  unsigned long long work[max_rounds];
};

// The jobs' memory, as the kernels see it.
template <class Order>
struct Jobs {
  using Key = typename Order::Key;

  Counters* counters;
  std::uint64_t* long_segments;  // Null if every segment has jobs.
  std::uint64_t max_segments;
  Job<Key, typename Order::Word>* states;
  WorkItem* work_items;
  unsigned* marks;  // Null if the request has no use for them.
  Key* candidates;
  std::uint64_t items;

  // Only bad offsets can overfill the list.
  __device__ void list_long_segment(std::uint64_t segment) const {
    const std::uint64_t slot = atomicAdd(&counters->long_segments, 1);
    if (slot < max_segments) long_segments[slot] = segment;
  }

  // Each question has two arrays of candidates, which its rounds use in turn.
  __host__ __device__ static constexpr std::uint64_t candidates_per_question(std::uint64_t bound) {
    return (bound >> candidate_shift) + (bound >> 2 * candidate_shift);
  }

  // A segment's share of an array lies where the segment lies in the input.
  [[nodiscard]] __device__ std::int64_t first_candidate(int question, std::int64_t first_item,
                                                        int depth) const {
    return question * candidates_per_question(items) +
           (depth % 2 == 0 ? first_item >> candidate_shift
                           : (items >> candidate_shift) + (first_item >> 2 * candidate_shift));
  }

  // So does its share of the marks, which have a word for each warp tile.
  __host__ __device__ static constexpr std::uint64_t first_mark(std::uint64_t segment,
                                                                std::uint64_t first_item) {
    return first_item / warp_tile_size<Key> + 2 * segment;
  }
};

}  // namespace warpbook::detail::radix_select
