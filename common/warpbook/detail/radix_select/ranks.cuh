// One block finds the entries of up to 32 ranks exactly. Lane r of its first warp follows rank r.
//
// A histogram shows the bin of each rank. One more read lists those bins' entries in shared memory,
// where a warp finishes each rank. Only a crowded bin needs a histogram of its own.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>

#include "warpbook/detail/core/grid.cuh"
#include "warpbook/detail/radix_select/thread_groups.cuh"
#include "warpbook/detail/radix_select/threshold.cuh"

namespace warpbook::detail::radix_select {

template <class Word>
struct Ranked {
  Word bits;
  unsigned ties_before;  // How many equal entries have lower ranks.
};

inline constexpr unsigned max_listed_per_bin = 1024;

// The whole stays under the 48 KiB that a kernel has without asking.
__host__ __device__ constexpr unsigned list_bytes_of(unsigned threads) {
  return threads < 512 ? 48 * threads : 48 * 512;
}

// The dynamic shared memory of a kernel that calls find_ranks: a histogram, and then the list.
constexpr std::size_t rank_shared_bytes(unsigned threads) {
  return sizeof(uint4) * (threads + 1) + list_bytes_of(threads);
}

// A warp halves the range until one value is left, and each time shrinks it to the entries' own.
template <class Word>
__device__ __forceinline__ Ranked<Word> bisect(const Word* list, unsigned count,
                                               Extremes<Word> range, unsigned rank) {
  unsigned lower = 0;
  while (range.least < range.greatest) {
    const Word middle = range.least + (range.greatest - range.least) / 2;
    Word last_below = 0;
    Word first_above = ~Word{0};
    unsigned below = 0;
    for (unsigned slot = own_lane(); slot < count; slot += warp_threads) {
      const Word bits = list[slot];
      below += bits <= middle ? 1 : 0;
      last_below = max(last_below, bits <= middle ? bits : 0);
      first_above = min(first_above, bits <= middle ? ~Word{0} : bits);
    }
    below = warp_sum(below);
    const Extremes<Word> gap = radix_select::warp_extremes(Extremes<Word>{first_above, last_below});
    if (rank < below) {
      range.greatest = gap.greatest;
    } else {
      range.least = gap.least;
      lower = below;
    }
  }
  return {range.least, rank - lower};
}

// For up to 32 entries: each lane counts those under its own.
template <class Word>
__device__ __forceinline__ Ranked<Word> count_ranks(const Word* list, unsigned count,
                                                    unsigned rank) {
  const Word own = list[min(own_lane(), count - 1)];
  unsigned lower = 0;
  for (unsigned slot = 0; slot < count; ++slot) lower += list[slot] < own ? 1 : 0;
  const unsigned key = lower <= rank ? lower * warp_threads + own_lane() : 0;
  const unsigned last = warp_extremes(Extremes<unsigned>{0, key}).greatest;
  return {from_lane(own, last), rank - last / warp_threads};
}

// What is known of one rank.
template <class Word>
struct RankState {
  Extremes<Word> range;  // Where its entry lies.
  unsigned rank;         // Among the entries there.
  unsigned start;        // Of its bin in the list.
  unsigned listed;       // How many entries that bin has, if it is being listed.
};

// The first warp plans each step, and tells the others through shared memory.
template <class Word, class Entries>
class RankSearch {
  struct Plan {
    RankState<Word> states[warp_threads];
    unsigned listed_lanes;
    Extremes<Word> listed;  // Spans their bins.
    Extremes<Word> next;    // The next range to split, if it has several values.
  };

 public:
  __device__ __forceinline__ RankSearch(WholeBlock& block, const Entries& entries)
      : block_(block), entries_(entries) {}

  __device__ __forceinline__ Ranked<Word> run(Extremes<Word> range, unsigned rank, bool is_wanted) {
    if (range.least >= range.greatest) return {range.least, rank};
    if (own_warp() == 0) own() = {is_wanted ? range : Extremes<Word>{}, rank, 0, 0};
#pragma unroll 1
    for (Word first = range.least;;) {
      split(range, first);
      range = plan().next;
      if (range.least >= range.greatest) break;
      first = range.least;
      range = tighten(range);
    }
    return own_warp() == 0 ? Ranked<Word>{own().range.least, own().rank} : Ranked<Word>{};
  }

 private:
  static constexpr unsigned listed_mark = 1U << 31U;

  // A crowded bin often holds just one value.
  __device__ __forceinline__ Extremes<Word> tighten(const Extremes<Word>& range) {
    Extremes<Word> seen{~Word{0}, 0};
    entries_.for_each_batch([&](const auto& batch) {
#pragma unroll
      for (const Word bits : batch.ordered) {
        if (bits - range.least > range.greatest - range.least) continue;
        seen = {min(seen.least, bits), max(seen.greatest, bits)};
      }
    });
    seen = block_.extremes(seen);
    return {min(seen.least, seen.greatest), seen.greatest};
  }

  // For all the ranks whose range starts at `first`. As in find_threshold, the greatest value gets
  // no bin.
  __device__ __forceinline__ void split(const Extremes<Word>& range, Word first) {
    const Word span = range.greatest - range.least;
    const int shift = span == 0 ? 0 : radix_select::bin_shift(span, bins());
    unsigned binned = 0;
    if (span > 0) {
      radix_select::count_into_bins<WholeBlock>(entries_, range.least, span, shift, histogram());
      uint4& counts = histogram().bins[threadIdx.x];
      const Prefix prefix = block_.prefix(counts.x + counts.y + counts.z + counts.w);
      turn_into_starts(counts, prefix.before);
      binned = prefix.total;
      __syncthreads();
    }
    if (own_warp() == 0) plan_list(find_own_bin(range, first, shift, binned));
    __syncthreads();
    if (plan().listed_lanes == 0) return;
    fill_list(range.least, shift);
    __syncthreads();
    finish_listed();
    __syncthreads();
  }

  // Narrows this lane's rank to its bin, and returns that bin if it has several values.
  __device__ __forceinline__ unsigned find_own_bin(const Extremes<Word>& range, Word first,
                                                   int shift, unsigned binned) const {
    RankState<Word>& state = own();
    state.listed = 0;
    if (state.range.least >= state.range.greatest || state.range.least != first) return bins();
    const unsigned rank = state.rank;
    if (rank >= binned) {
      state = {{range.greatest, range.greatest}, rank - binned, 0, 0};
      return bins();
    }
    unsigned bin = 0;
    for (unsigned step = bins() / 2; step > 0; step /= 2) {
      if (histogram()[bin + step] <= rank) bin += step;
    }
    const unsigned inside = (bin + 1 < bins() ? histogram()[bin + 1] : binned) - histogram()[bin];
    const Word low = range.least + (Word{bin} << shift);
    const Word high = low + min((Word{1} << shift) - 1, range.greatest - 1 - low);
    const bool is_listed = low < high && inside <= max_listed_per_bin;
    state = {{low, high}, rank - histogram()[bin], 0, is_listed ? inside : 0};
    return is_listed ? bin : bins();
  }

  // Each bin that fits gets a part of the list, and its start becomes a marked cursor.
  __device__ __forceinline__ void plan_list(unsigned bin) const {
    RankState<Word>& state = own();
    const unsigned leader = __ffs(__match_any_sync(whole_warp, bin)) - 1;
    state.start = from_lane(warp_prefix(own_lane() == leader ? state.listed : 0).before, leader);
    const bool fits = state.listed > 0 && state.start + state.listed <= capacity();
    __syncwarp();
    if (fits && own_lane() == leader) histogram()[bin] = listed_mark + state.start;

    const unsigned lanes = __ballot_sync(whole_warp, fits);
    const auto listed =
        radix_select::warp_extremes(fits ? state.range : Extremes<Word>{~Word{0}, 0});
    const unsigned open =
        __ballot_sync(whole_warp, !fits && state.range.least < state.range.greatest);
    if (own_lane() != (open == 0 ? 0U : __ffs(open) - 1)) return;
    plan().listed_lanes = lanes;
    plan().listed = listed;
    plan().next = open == 0 ? Extremes<Word>{} : state.range;
  }

  __device__ __forceinline__ void fill_list(Word low, int shift) const {
    const Extremes<Word> all = plan().listed;
    entries_.for_each_batch([&](const auto& batch) {
#pragma unroll
      for (int i = 0; i < Entries::size; ++i) {
        const Word bits = batch.ordered[i];
        if (bits - all.least > all.greatest - all.least || (batch.valid >> i & 1U) == 0) continue;
        const unsigned slot = atomicAdd(&histogram()[(bits - low) >> shift], 1) - listed_mark;
        if (slot < capacity()) list()[slot] = bits;
      }
    });
  }

  __device__ __forceinline__ void finish_listed() const {
    const unsigned lanes = plan().listed_lanes;
#pragma unroll 1
    for (unsigned lane = own_warp(); lane < warp_threads && lanes >> lane != 0;
         lane += blockDim.x / warp_threads) {
      if ((lanes >> lane & 1U) == 0) continue;
      const RankState<Word> state = plan().states[lane];
      const Ranked<Word> found =
          state.listed <= warp_threads
              ? radix_select::count_ranks(list() + state.start, state.listed, state.rank)
              : radix_select::bisect(list() + state.start, state.listed, state.range, state.rank);
      __syncwarp();
      if (own_lane() == 0) {
        plan().states[lane] = {{found.bits, found.bits}, found.ties_before, 0, 0};
      }
    }
  }

  __device__ static Plan& plan() {
    __shared__ Plan shared;
    return shared;
  }
  __device__ static RankState<Word>& own() { return plan().states[own_lane()]; }

  __device__ static unsigned bins() { return bins_per_thread * blockDim.x; }
  __device__ static Histogram histogram() { return {&dynamic_shared<uint4>()}; }
  __device__ static unsigned capacity() { return list_bytes_of(blockDim.x) / sizeof(Word); }
  __device__ static Word* list() {
    return reinterpret_cast<Word*>(histogram().bins + blockDim.x + 1);
  }

  WholeBlock& block_;
  const Entries& entries_;
};

// The block has a power of two of threads, and there are under 2^30 entries. None is under
// `bounds`, and no wanted one is above them. Only the first warp passes ranks, and gets results.
template <class Word, class Entries>
__device__ __forceinline__ Ranked<Word> find_ranks(WholeBlock& block, const Entries& entries,
                                                   const Extremes<Word>& bounds, unsigned rank,
                                                   bool is_wanted) {
  return RankSearch<Word, Entries>(block, entries).run(bounds, rank, is_wanted);
}

}  // namespace warpbook::detail::radix_select
