// One block finds the entries of up to 32 ranks exactly. Lane r of every warp follows rank r.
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
  return threads < 512 ? 56 * threads : 56 * 512;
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

template <class Word, class Entries>
class RankSearch {
 public:
  __device__ __forceinline__ RankSearch(WholeBlock& block, const Entries& entries,
                                        const Extremes<Word>& bounds, unsigned rank, bool is_wanted)
      : block_(block), entries_(entries), own_(bounds), rank_(rank), is_wanted_(is_wanted) {}

  __device__ __forceinline__ Ranked<Word> run() {
#pragma unroll 1
    for (bool is_first = true;; is_first = false) {
      const bool is_open = is_wanted_ && own_.least < own_.greatest;
      const unsigned open = __ballot_sync(whole_warp, is_open);
      if (open == 0) return {own_.least, rank_};

      // The ranks that lie in one range go together.
      Extremes<Word> range = from_lane(own_, __ffs(open) - 1);
      const bool takes_part = is_open && own_.least == range.least;
      if (!is_first) range = tighten(range);
      if (takes_part) own_ = range;
      if (range.least < range.greatest) split(range, takes_part);
    }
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
    return block_.extremes(seen);
  }

  // As in find_threshold, the greatest value gets no bin.
  __device__ __forceinline__ void split(const Extremes<Word>& range, bool takes_part) {
    const unsigned bins = bins_per_thread * blockDim.x;
    const Word span = range.greatest - range.least;
    const int shift = radix_select::bin_shift(span, bins);
    radix_select::count_into_bins<WholeBlock>(entries_, range.least, span, shift, histogram());
    uint4& own_bins = histogram().bins[threadIdx.x];
    const Prefix prefix = block_.prefix(own_bins.x + own_bins.y + own_bins.z + own_bins.w);
    turn_into_starts(own_bins, prefix.before);
    if (threadIdx.x == 0) histogram()[bins] = prefix.total;
    __syncthreads();

    unsigned bin = bins;
    unsigned inside = 0;
    if (takes_part && rank_ >= prefix.total) {
      own_.least = range.greatest;
      rank_ -= prefix.total;
    } else if (takes_part) {
      bin = 0;
      for (unsigned step = bins / 2; step > 0; step /= 2) {
        if (histogram()[bin + step] <= rank_) bin += step;
      }
      inside = histogram()[bin + 1] - histogram()[bin];
      rank_ -= histogram()[bin];
      own_.least = range.least + (Word{bin} << shift);
      own_.greatest = own_.least + min((Word{1} << shift) - 1, range.greatest - 1 - own_.least);
    }
    __syncthreads();
    const bool is_listed = takes_part && own_.least < own_.greatest && inside <= max_listed_per_bin;
    finish_in_list(range.least, shift, is_listed ? bin : bins, is_listed ? inside : 0);
  }

  // For the ranks whose bins fit.
  __device__ __forceinline__ void finish_in_list(Word low, int shift, unsigned bin,
                                                 unsigned inside) {
    __shared__ Ranked<Word> found[warp_threads];
    Word* const list = reinterpret_cast<Word*>(histogram().bins + blockDim.x + 1);
    const unsigned capacity = list_bytes_of(blockDim.x) / sizeof(Word);
    const unsigned leader = __ffs(__match_any_sync(whole_warp, bin)) - 1;
    const unsigned start = from_lane(warp_prefix(own_lane() == leader ? inside : 0).before, leader);
    const bool fits = inside > 0 && start + inside <= capacity;
    const unsigned lanes = __ballot_sync(whole_warp, fits);
    if (lanes == 0) return;

    if (fits && threadIdx.x == leader) histogram()[bin] = listed_mark + start;
    const Extremes<Word> all = radix_select::warp_extremes(fits ? own_ : Extremes<Word>{~Word{0}, 0});
    __syncthreads();
    entries_.for_each_batch([&](const auto& batch) {
#pragma unroll
      for (int i = 0; i < Entries::size; ++i) {
        const Word bits = batch.ordered[i];
        if (bits - all.least > all.greatest - all.least || (batch.valid >> i & 1U) == 0) continue;
        const unsigned slot = atomicAdd(&histogram()[(bits - low) >> shift], 1) - listed_mark;
        if (slot < capacity) list[slot] = bits;
      }
    });
    __syncthreads();

    for (unsigned lane = own_warp(); lane < warp_threads && lanes >> lane != 0;
         lane += blockDim.x / warp_threads) {
      if ((lanes >> lane & 1U) == 0) continue;
      const Ranked<Word> ranked =
          radix_select::bisect(list + from_lane(start, lane), from_lane(inside, lane),
                               from_lane(own_, lane), from_lane(rank_, lane));
      if (own_lane() == 0) found[lane] = ranked;
    }
    __syncthreads();
    if (!fits) return;
    own_ = {found[own_lane()].bits, found[own_lane()].bits};
    rank_ = found[own_lane()].ties_before;
  }

  __device__ static Histogram histogram() { return {&dynamic_shared<uint4>()}; }

  WholeBlock& block_;
  const Entries& entries_;
  Extremes<Word> own_;  // Where this lane's entry lies.
  unsigned rank_;       // Among the entries there.
  bool is_wanted_;
};

// The block has a power of two of threads, and there are under 2^30 entries. None is under
// `bounds`, and no wanted one is above them. Every warp passes the same ranks.
template <class Word, class Entries>
__device__ __forceinline__ Ranked<Word> find_ranks(WholeBlock& block, const Entries& entries,
                                                   const Extremes<Word>& bounds, unsigned rank,
                                                   bool is_wanted) {
  return RankSearch<Word, Entries>(block, entries, bounds, rank, is_wanted).run();
}

}  // namespace warpbook::detail::radix_select
