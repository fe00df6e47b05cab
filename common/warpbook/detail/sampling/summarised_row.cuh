// A row and its summaries, as one block sees them. Only a subrange whose best token passes a cut is
// ever read again.
#pragma once

#include <cuda_runtime.h>

#include <cfloat>
#include <cstdint>

#include "warpbook/detail/radix_select/thread_groups.cuh"
#include "warpbook/detail/sampling/weights.cuh"

// As __forceinline__, for a lambda. Under -G, a function that is not inlined is not held to the
// kernel's limit on registers, and the link fails if it needs more.
#define WARPBOOK_DETAIL_INLINED __attribute__((always_inline))

namespace warpbook::detail::sampling {

using radix_select::Extremes;
using radix_select::WholeBlock;

struct Token {
  float logit;
  unsigned index;
};

// The whole block constructs it.
template <class Iterator>
class SummarisedRow {
 public:
  __device__ __forceinline__ SummarisedRow(WholeBlock& block, const Row<Iterator>& row,
                                           Summary* summaries, const Order& order)
      : row_(row),
        summaries_(summaries),
        order_(order),
        subranges_(subranges_in(row.vocabulary)),
        per_thread_((subranges_ + blockDim.x - 1) / blockDim.x) {
    std::uint64_t own = ~std::uint64_t{0};
    for_each_own([&](unsigned subrange, const Summary& summary) {
      own = min(own, key_of({summary.best, subrange * subrange_size}));
    });
    best_ = token_with(block.extremes(Extremes<std::uint64_t>{own, 0}).least);
  }

  // The row's best logit, with the first token of its subrange.
  [[nodiscard]] __device__ const Token& best() const { return best_; }
  [[nodiscard]] __device__ const Row<Iterator>& logits() const { return row_; }
  [[nodiscard]] __device__ unsigned subranges() const { return subranges_; }
  [[nodiscard]] __device__ Summary& summary(unsigned subrange) const {
    return summaries_[subrange];
  }

  // No two tokens have the same key, and the likelier or else the earlier has the lower.
  [[nodiscard]] __device__ __forceinline__ std::uint64_t key_of(const Token& token) const {
    return std::uint64_t{order_.ordered_bits(__float_as_uint(token.logit))} << 32U | token.index;
  }

  [[nodiscard]] __device__ __forceinline__ Token token_with(std::uint64_t key) const {
    return {__uint_as_float(order_.key_with(key >> 32U)), static_cast<unsigned>(key)};
  }

  // The first token with the best logit.
  __device__ __forceinline__ Token likeliest() const {
    unsigned first = ~0U;
#pragma unroll
    for (unsigned token = own_lane(); token < subrange_size; token += warp_threads) {
      if (row_[best_.index + token] == best_.logit) first = min(first, best_.index + token);
    }
    return {best_.logit, radix_select::warp_extremes(Extremes<unsigned>{first, 0}).least};
  }

  // Each thread owns some subranges in a row.
  template <class Use>
  __device__ __forceinline__ void for_each_own(Use use) const {
    const unsigned end = min((threadIdx.x + 1) * per_thread_, subranges_);
#pragma unroll 1
    for (unsigned subrange = threadIdx.x * per_thread_; subrange < end; ++subrange) {
      use(subrange, Summary{summaries_[subrange]});
    }
  }

  // The warps take the subranges in turn, and read those that may hold a token which passes, four
  // at a time. Each calls use(subrange, its best logit, this lane's logits, whether it is such a
  // one).
  template <class Use>
  __device__ __forceinline__ void for_each_open(const Cut& cut, bool takes_own, Use use) const {
    const unsigned warps = blockDim.x / warp_threads;
#pragma unroll 1
    for (unsigned start = own_warp(); start < subranges_; start += blockDim.x) {
      const unsigned own = start + own_lane() * warps;
      const float best = takes_own && own < subranges_ ? summaries_[own].best : NAN;
#pragma unroll 1
      for (unsigned open = __ballot_sync(whole_warp, cut.passes(best, own * subrange_size));
           open != 0;) {
        unsigned from_own_on = open;
        const unsigned first = open;
#pragma unroll
        for (unsigned i = 0; i < subranges_per_warp; ++i) {
          if (i == own_lane() / lanes_per_subrange) from_own_on = open;
          open &= open - 1;
        }
        const unsigned owner = __ffs(from_own_on != 0 ? from_own_on : first) - 1;
        const unsigned subrange = start + owner * warps;
        LaneLogits logits;
        row_.load(subrange, logits);
        use(subrange, from_lane(best, owner), logits, from_own_on != 0);
      }
    }
  }

  // Calls use(key) in some thread for each token that passes. A lane has few, so each is read again
  // from the cache, and not picked out of the registers.
  template <class Use>
  __device__ __forceinline__ void for_each_passing(const Cut& cut, Use use) const {
    const float least = fmaxf(cut.logit, -FLT_MAX);
    const auto read = [&](unsigned subrange, float /*best*/, LaneLogits& logits, bool is_open)
                          WARPBOOK_DETAIL_INLINED {
                            unsigned mask = 0;
#pragma unroll
                            for (unsigned j = 0; j < tokens_per_lane; ++j) {
                              mask |= logits[j] >= least ? 1U << j : 0;
                            }
#pragma unroll 1
                            for (mask = is_open ? mask : 0; mask != 0; mask &= mask - 1) {
                              const unsigned index = row_.own_token(subrange, __ffs(mask) - 1);
                              const float logit = row_[index];
                              if (cut.passes(logit, index)) use(key_of({logit, index}));
                            }
                          };
    for_each_open(cut, true, read);
  }

 private:
  Row<Iterator> row_;
  Summary* summaries_;
  Order order_;
  unsigned subranges_;
  unsigned per_thread_;
  Token best_;
};

}  // namespace warpbook::detail::sampling
