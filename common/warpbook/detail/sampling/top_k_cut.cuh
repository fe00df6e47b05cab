// Finds the cut that a row's k best tokens pass, with the selection.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/radix_select/entries.cuh"
#include "warpbook/detail/radix_select/ranks.cuh"
#include "warpbook/detail/sampling/summarised_row.cuh"

namespace warpbook::detail::sampling {

// Hands the keys that `for_each` makes to the selection, one at a time.
template <class Word, class ForEach>
struct MadeEntries {
  static constexpr int size = 1;
  ForEach for_each;

  __device__ static unsigned batches() { return 0; }  // No thread is sure to have one.

  template <class Use>
  __device__ __forceinline__ void for_each_batch(Use use) const {
    for_each([&](Word key) { use(radix_select::Batch<Word, 1>{{key}, 1, 0}); });
  }
};

template <class Word, class ForEach>
__device__ __forceinline__ MadeEntries<Word, ForEach> made_entries(ForEach for_each) {
  return {for_each};
}

// The cut that this token is the last to pass. No masked token does.
__device__ inline Cut cut_up_to(const Token& token) {
  return {token.logit, token.logit == -INFINITY ? 0 : token.index + 1};
}

// The whole block calls each public method.
template <class Iterator>
class TopKCut {
 public:
  __device__ __forceinline__ TopKCut(WholeBlock& block, const SummarisedRow<Iterator>& row)
      : block_(block), row_(row) {}

  // A cut that the k best tokens pass, and usually few others. They lie in the k best subranges. If
  // those are most of the row, it reads the row for the best of each lane's tokens instead.
  __device__ __forceinline__ Cut roughly(unsigned k) {
    if (k > row_.subranges() * lanes_per_subrange) return {};
    const auto for_each_best = [&](auto use) WARPBOOK_DETAIL_INLINED {
      if (2 * k <= row_.subranges()) {
        row_.for_each_own(
            [&](unsigned /*subrange*/, const Summary& summary) { use(bits_of(summary.best)); });
        return;
      }
      row_.for_each_open(
          {-INFINITY, ~0U}, true,
          [&](unsigned /*subrange*/, float /*best*/, LaneLogits& logits, bool is_open) {
            if (is_open) use(bits_of(best_of(logits)));
          });
    };
    const auto threshold = radix_select::find_threshold<unsigned>(
        block_, made_entries<unsigned>(for_each_best), {&dynamic_shared<uint4>()}, k, k + k / 4);
    return cut_up_to({row_.token_with(std::uint64_t{threshold.bits} << 32U).logit, max_vocabulary});
  }

  // The cut that exactly the k best tokens pass, for a k under the vocabulary.
  __device__ __forceinline__ Cut exactly(unsigned k) {
    const Token none{-INFINITY, 0};
#pragma unroll 1
    for (Token bound = guess_bound(k);; bound = none) {
      const Token kth = find_kth(k, bound, [&](auto use) WARPBOOK_DETAIL_INLINED {
        row_.for_each_passing(cut_up_to(bound), use);
      });
      if (row_.key_of(kth) < row_.key_of(bound) || bound.logit == -INFINITY) return cut_up_to(kth);
    }
  }

 private:
  // A token that is very likely worse than the k-th, from a sample of one in each subrange.
  __device__ __forceinline__ Token guess_bound(unsigned k) {
    const float expected = static_cast<float>(k) / subrange_size;
    const auto rank = static_cast<unsigned>(expected + 4 * sqrtf(expected) + 6);
    const Token none{-INFINITY, 0};
    if (rank > row_.subranges()) return none;
    return find_kth(rank, none, [&](auto use) {
      row_.for_each_own([&](unsigned subrange, const Summary& /*summary*/) {
        const unsigned index = subrange * subrange_size + (subrange * 0x9E3779B9 >> 25U);
        use(row_.key_of({row_.logits()[index], index}));
      });
    });
  }

  // Or `bound`, if that is better.
  template <class ForEach>
  __device__ __forceinline__ Token find_kth(unsigned k, const Token& bound, ForEach for_each) {
    const auto kth = radix_select::find_ranks(
        block_, made_entries<std::uint64_t>(for_each),
        Extremes<std::uint64_t>{row_.key_of(row_.best()), row_.key_of(bound)}, k - 1,
        own_lane() == 0);
    __shared__ Token kth_token;
    __syncthreads();
    if (threadIdx.x == 0) kth_token = row_.token_with(kth.bits);
    __syncthreads();
    return kth_token;
  }

  [[nodiscard]] __device__ __forceinline__ unsigned bits_of(float logit) const {
    return row_.key_of({logit, 0}) >> 32U;
  }

  WholeBlock& block_;
  const SummarisedRow<Iterator>& row_;
};

}  // namespace warpbook::detail::sampling
