// Finds a threshold that the k best entries pass, and few others, by radix selection.
//
// The bins span only the ordered bits that are in doubt, and not a fixed digit of the key. So one
// histogram is usually enough, even for floats that share their high bits.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/radix_select/thread_groups.cuh"

namespace warpbook::detail::radix_select {

// An entry passes if its ordered bits are lower than these, or if it is among the first `ties` that
// equal them.
template <class Word>
struct Threshold {
  Word bits;
  unsigned ties;
};

inline constexpr int bins_per_thread = 4;

struct ChosenBin {
  unsigned number;
  unsigned before;  // The entries in lower bins.
  unsigned inside;
};

// Four bins for each thread, in shared memory, and one more 16-byte word. That starts with a bin
// for the entries that are not counted, which costs less than a branch for each.
struct Histogram {
  uint4* bins;

  __device__ unsigned& operator[](unsigned bin) const { return (&bins->x)[bin]; }

  [[nodiscard]] __device__ ChosenBin& chosen(unsigned threads) const {
    return *reinterpret_cast<ChosenBin*>(&bins[threads].y);
  }
};

// The ordered bits of the best entry, and of one that is no better than the k-th. If k threads have
// entries, the worst of the threads' best entries is such a one.
template <class Word, class Group, class Entries>
__device__ __forceinline__ Extremes<Word> bracket(Group& group, const Entries& entries,
                                                  unsigned k) {
  Extremes<Word> own{~Word{0}, 0};
  entries.for_each_batch([&](const auto& batch) {
#pragma unroll
    for (const Word bits : batch.ordered) own = {min(own.least, bits), max(own.greatest, bits)};
  });
  if (k <= min(Group::threads(), entries.batches())) own.greatest = min(own.greatest, own.least);
  return group.extremes(own);
}

// The least shift that fits distances up to `span` - 1 into the bins.
template <class Word>
__device__ __forceinline__ int bin_shift(Word span, unsigned bins) {
  const int bits = sizeof(Word) == 8 ? 64 - __clzll(span - 1) : 32 - __clz(span - 1);
  return max(0, bits - (31 - __clz(bins)));
}

// Counts the entries from `low` up to, but not including, `low` + `span`.
template <class Group, class Entries, class Word>
__device__ __forceinline__ void count_into_bins(const Entries& entries, Word low, Word span,
                                                int shift, const Histogram& histogram) {
  const unsigned bins = bins_per_thread * Group::threads();
  histogram.bins[Group::thread()] = {};
  Group::sync();
  entries.for_each_batch([&](const auto& batch) {
#pragma unroll
    for (int i = 0; i < Entries::size; ++i) {
      const Word distance = batch.ordered[i] - low;
      const bool is_binned = (batch.valid >> i & 1U) != 0 && distance < span;
      atomicAdd(&histogram[is_binned ? static_cast<unsigned>(distance >> shift) : bins], 1);
    }
  });
  Group::sync();
}

// Replaces the counts in this thread's bins by their starts.
__device__ __forceinline__ void turn_into_starts(uint4& bins, unsigned before) {
  const uint4 counts = bins;
  bins = {before, before + counts.x, before + counts.x + counts.y,
          before + counts.x + counts.y + counts.z};
}

// There are at least k entries. At least k of them pass, and at most `enough`.
template <class Word, class Group, class Entries>
__device__ __forceinline__ Threshold<Word> find_threshold(Group& group, const Entries& entries,
                                                          const Histogram& histogram, unsigned k,
                                                          unsigned enough) {
  const Extremes<Word> first = radix_select::bracket<Word>(group, entries, k);
  Word low = first.least;
  Word high = first.greatest;
  const unsigned bins = bins_per_thread * Group::threads();
  unsigned wanted = k;  // Of the entries from `low` up.
#pragma unroll 1
  while (low < high) {
    // `high` itself gets no bin. So a crowd of equal keys at the bottom, such as masked logits,
    // is settled in one step.
    const Word span = high - low;
    const int shift = radix_select::bin_shift(span, bins);
    radix_select::count_into_bins<Group>(entries, low, span, shift, histogram);

    const uint4 own = histogram.bins[Group::thread()];
    const unsigned counts[bins_per_thread] = {own.x, own.y, own.z, own.w};
    const Prefix prefix = group.prefix(own.x + own.y + own.z + own.w);
    if (prefix.total < wanted) return {high, wanted - prefix.total};
    unsigned before = prefix.before;
#pragma unroll
    for (int i = 0; i < bins_per_thread; ++i) {
      if (before < wanted && before + counts[i] >= wanted) {
        histogram.chosen(Group::threads()) = {bins_per_thread * Group::thread() + i, before,
                                              counts[i]};
      }
      before += counts[i];
    }
    Group::sync();

    const ChosenBin bin = histogram.chosen(Group::threads());
    wanted -= bin.before;
    low += Word{bin.number} << shift;
    high = low + min((Word{1} << shift) - 1, high - 1 - low);
    if (k - wanted + bin.inside <= enough) break;
  }
  return {high, wanted};
}

}  // namespace warpbook::detail::radix_select
