// Finds a threshold that the k best entries pass, and few others, by radix selection.
//
// The bins span only the fields that are in doubt, and not a fixed digit of the key. So one
// histogram is usually enough, even for floats that share their high bits.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/device/detail/top_k/teams.cuh"

namespace warpbook::detail::top_k {

// An entry passes if its field is lower than this one, or is among the first `ties` that equal it.
template <class Word>
struct Threshold {
  Word field;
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

  [[nodiscard]] __device__ ChosenBin& chosen(unsigned threads) const {
    return *reinterpret_cast<ChosenBin*>(&bins[threads].y);
  }
};

// The best field, and one that is no better than the k-th. If k threads have entries, the worst of
// the threads' best fields is such a one.
template <class Word, class Team, class Entries>
__device__ __forceinline__ Extremes<Word> bracket(Team& team, const Entries& entries, unsigned k) {
  Extremes<Word> own{~Word{0}, 0};
  entries.for_each_run([&](const auto& run) {
#pragma unroll
    for (const Word field : run.fields) own = {min(own.least, field), max(own.greatest, field)};
  });
  if (k <= min(Team::threads(), entries.runs())) own.greatest = min(own.greatest, own.least);
  return team.extremes(own);
}

// The least shift that fits fields up to `span` - 1 into the bins.
template <class Word>
__device__ __forceinline__ int bin_shift(Word span, unsigned bins) {
  const int bits = sizeof(Word) == 8 ? 64 - __clzll(span - 1) : 32 - __clz(span - 1);
  return max(0, bits - (31 - __clz(bins)));
}

// There are at least k entries. At least k of them pass, and at most `enough`.
template <class Word, class Team, class Entries>
__device__ __forceinline__ Threshold<Word> find_threshold(Team& team, const Entries& entries,
                                                          const Histogram& histogram, unsigned k,
                                                          unsigned enough) {
  const Extremes<Word> first = top_k::bracket<Word>(team, entries, k);
  Word low = first.least;
  Word high = first.greatest;
  const unsigned bins = bins_per_thread * Team::threads();
  unsigned wanted = k;  // Of the entries from `low` up.
#pragma unroll 1
  while (low < high) {
    // `high` itself gets no bin. So a crowd of equal keys at the bottom, such as masked logits,
    // is settled in one step.
    const Word span = high - low;
    const int shift = top_k::bin_shift(span, bins);
    histogram.bins[Team::thread()] = {};
    Team::sync();
    entries.for_each_run([&](const auto& run) {
#pragma unroll
      for (int i = 0; i < Entries::size; ++i) {
        const Word distance = run.fields[i] - low;
        const bool is_binned = (run.valid >> i & 1U) != 0 && distance < span;
        atomicAdd(
            &histogram.bins->x + (is_binned ? static_cast<unsigned>(distance >> shift) : bins), 1);
      }
    });
    Team::sync();

    const uint4 own = histogram.bins[Team::thread()];
    const unsigned counts[bins_per_thread] = {own.x, own.y, own.z, own.w};
    const Prefix prefix = team.prefix(own.x + own.y + own.z + own.w);
    if (prefix.total < wanted) return {high, wanted - prefix.total};
    unsigned before = prefix.before;
#pragma unroll
    for (int i = 0; i < bins_per_thread; ++i) {
      if (before < wanted && before + counts[i] >= wanted) {
        histogram.chosen(Team::threads()) = {bins_per_thread * Team::thread() + i, before,
                                             counts[i]};
      }
      before += counts[i];
    }
    Team::sync();

    const ChosenBin bin = histogram.chosen(Team::threads());
    wanted -= bin.before;
    low += Word{bin.number} << shift;
    high = low + min((Word{1} << shift) - 1, high - 1 - low);
    if (k - wanted + bin.inside <= enough) break;
  }
  return {high, wanted};
}

}  // namespace warpbook::detail::top_k
