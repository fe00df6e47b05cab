// What a primitive asks of the selection. Its request is a type with:
//
//   questions            how many it has for each segment, up to 16
//   counts_nans()        whether it needs to know how many keys are NaNs
//   ranks(question)      the one rank or two neighbouring ranks that the question needs
//   answer(question, answer)   which one thread calls
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/radix_select/entries.cuh"
#include "warpbook/detail/radix_select/ranks.cuh"

namespace warpbook::detail::radix_select {

inline constexpr int max_questions = warp_threads / 2;

struct Question {
  std::uint64_t segment;
  int number;
  std::uint64_t length;
  std::uint64_t nans;
};

struct Ranks {
  std::uint64_t first;
  std::uint64_t second;
  bool are_wanted;  // If not, the answer may hold anything.
};

template <class Word>
struct Answer {
  Word first;
  Word second;
  std::uint64_t ties_before;  // How many keys equal the first, and have lower ranks.
  const unsigned* marks;      // If not null, a bit for each batch that may hold a key up to it.
};

// Where there are NaNs, the order ascends, so they have the worst ordered bits.
template <class Order, class Word, int Size>
__device__ __forceinline__ unsigned nans_in(const Batch<Word, Size>& batch) {
  return __popc(batch.above(Order::worst - 1));
}

template <class Word>
struct Overview {
  Extremes<Word> bounds;
  unsigned nans;
};

template <class Order, class Entries, class Word = typename Order::Word>
__device__ __forceinline__ Overview<Word> overview_of(WholeBlock& block, const Entries& entries,
                                                      bool counts_nans) {
  const Extremes<Word> bounds = radix_select::bracket<Word>(block, entries, ~0U);
  if (!counts_nans || bounds.greatest != Order::worst) return {bounds, 0};
  unsigned own = 0;
  entries.for_each_batch([&](const auto& batch) { own += radix_select::nans_in<Order>(batch); });
  return {bounds, block.prefix(own).total};
}

// Threads 2q and 2q + 1 pass the ranks of one question. The even one gets its answer.
template <class Word, class Entries>
__device__ __forceinline__ Answer<Word> find_answers(WholeBlock& block, const Entries& entries,
                                                     const Extremes<Word>& bounds,
                                                     const Ranks& ranks) {
  const bool is_second = own_lane() % 2 == 1;
  const bool are_two = ranks.second != ranks.first;
  const Ranked<Word> own =
      radix_select::find_ranks(block, entries, bounds, is_second ? ranks.second : ranks.first,
                               ranks.are_wanted && (are_two || !is_second));
  return {own.bits, from_lane(own.bits, own_lane() + (are_two ? 1 : 0)), own.ties_before, nullptr};
}

}  // namespace warpbook::detail::radix_select
