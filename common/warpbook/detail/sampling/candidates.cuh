// The tokens of one row that may still be drawn, as a block sees them. Each thread adds up some
// subranges in a row, whose summaries follow the cut. Only a subrange whose best token passes
// the cut is ever read again.
#pragma once

#include <cuda_runtime.h>

#include <cfloat>
#include <cstdint>

#include "warpbook/detail/core/cluster.cuh"
#include "warpbook/detail/radix_select/entries.cuh"
#include "warpbook/detail/radix_select/ranks.cuh"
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
class Candidates {
 public:
  __device__ __forceinline__ Candidates(WholeBlock& block, Cluster cluster,
                                        const Row<Iterator>& row, Summary* summaries,
                                        const Order& order, float temperature)
      : block_(block),
        cluster_(cluster),
        row_(row),
        summaries_(summaries),
        order_(order),
        weigher_(temperature),
        subranges_(subranges_in(row.vocabulary)),
        per_thread_((subranges_ + blockDim.x - 1) / blockDim.x) {
    std::uint64_t own = ~std::uint64_t{0};
    for_each_own([&](unsigned subrange, const Summary& summary) {
      own = min(own, key_of({summary.best, subrange * subrange_size}));
    });
    best_ = token_with(block_.extremes(Extremes<std::uint64_t>{own, 0}).least);
  }

  // The row's best logit, with the first token of its subrange.
  [[nodiscard]] __device__ const Token& best() const { return best_; }
  [[nodiscard]] __device__ const Weigher& weigher() const { return weigher_; }
  [[nodiscard]] __device__ std::uint64_t weight() const { return sums_.total; }

  [[nodiscard]] __device__ __forceinline__ Token token_with(std::uint64_t key) const {
    return {__uint_as_float(order_.key_with(key >> 32U)), static_cast<unsigned>(key)};
  }

  // After a new cut, the sum is too high until weigh_again(), since it drops only whole subranges.
  __device__ __forceinline__ void add_up() {
    std::uint64_t own = 0;
    for_each_own(
        [&](unsigned subrange, const Summary& summary) { own += weight_of(subrange, summary); });
    sums_ = block_.wide_prefix(own);
  }

  __device__ __forceinline__ void weigh_again() {
    const float least_above = cut_.least_above();
    const auto weigh = [&](unsigned subrange, float best, LaneLogits& logits,
                           bool is_open) WARPBOOK_DETAIL_INLINED {
      const unsigned first = subrange * subrange_size;
      if (first < cut_.end && cut_.end < first + subrange_size) {
#pragma unroll
        for (unsigned j = 0; j < tokens_per_lane; ++j) {
          if (!cut_.passes(logits[j], row_.own_token(subrange, j))) {
            logits[j] = -INFINITY;
          }
        }
      }
      const unsigned weight =
          weigher_.subrange_weight<true>(logits, best, first < cut_.end ? cut_.logit : least_above);
      if (is_open && own_lane() % lanes_per_subrange == 0) {
        summaries_[subrange].weight = weight;
      }
    };
    if (cluster_.shift > 0) cluster_.sync();  // No other block may still read the old weights.
    for_each_open(cut_, cluster_.takes(own_lane()), weigh);
    cluster_.sync();
    add_up();
  }

  // Returns whether the cut is tighter than the last. It is then to be weighed again.
  __device__ __forceinline__ bool tighten(const Cut& cut) {
    if (cut.logit < cut_.logit || (cut.logit == cut_.logit && cut.end >= cut_.end)) return false;
    cut_ = cut;
    return true;
  }

  // A cut that the k best tokens pass, and usually few others. They lie in the k best subranges. If
  // those are most of the row, it reads the row for the best of each lane's tokens instead.
  __device__ __forceinline__ Cut rough_cut_after(unsigned k) {
    if (k > subranges_ * lanes_per_subrange) return {};
    const auto for_each_best = [&](auto use) WARPBOOK_DETAIL_INLINED {
      if (2 * k <= subranges_) {
        for_each_own([&](unsigned /*subrange*/, const Summary& summary) {
          use(order_.ordered_bits(__float_as_uint(summary.best)));
        });
        return;
      }
      for_each_open({-INFINITY, ~0U}, true,
                    [&](unsigned /*subrange*/, float /*best*/, LaneLogits& logits, bool is_open) {
                      if (is_open) use(order_.ordered_bits(__float_as_uint(best_of(logits))));
                    });
    };
    const auto threshold = radix_select::find_threshold<unsigned>(
        block_, made_entries<unsigned>(for_each_best), {&dynamic_shared<uint4>()}, k, k + k / 4);
    return cut_up_to({__uint_as_float(order_.key_with(threshold.bits)), max_vocabulary});
  }

  // The cut that exactly the k best tokens pass, for a k under the vocabulary.
  __device__ __forceinline__ Cut cut_after(unsigned k) {
    const Token none{-INFINITY, 0};
#pragma unroll 1
    for (Token bound = guess_bound(k);; bound = none) {
      const Token kth = find_kth(k, bound, [&](auto use) WARPBOOK_DETAIL_INLINED {
        for_each_passing(cut_up_to(bound), use);
      });
      if (key_of(kth) < key_of(bound) || bound.logit == -INFINITY) return cut_up_to(kth);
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

  // The token at which the running weight, in the order of the indices, passes this share of the
  // whole. The share is in units of 2^-64.
  __device__ __forceinline__ Token draw(std::uint64_t share) const {
    std::uint64_t rest = __umul64hi(share, sums_.total) - sums_.before;
    unsigned chosen = 0;
    float fraction = -1;
    for_each_own([&](unsigned subrange, const Summary& summary) {
      const std::uint64_t weight = weight_of(subrange, summary);
      if (rest < weight) {
        chosen = subrange;
        fraction = __fdiv_rn(static_cast<float>(rest), static_cast<float>(weight));
      }
      rest -= weight;  // Once it is negative, it wraps to more than any weight.
    });
    const unsigned holders = __ballot_sync(whole_warp, fraction >= 0);
    if (holders != 0) {
      const int holder = __ffs(holders) - 1;
      draw_within(from_lane(chosen, holder), from_lane(fraction, holder));
    }
    __syncthreads();
    return shared_token();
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

 private:
  // No two tokens have the same key, and the likelier or else the earlier has the lower.
  [[nodiscard]] __device__ __forceinline__ std::uint64_t key_of(const Token& token) const {
    return std::uint64_t{order_.ordered_bits(__float_as_uint(token.logit))} << 32U | token.index;
  }

  // A token that is very likely worse than the k-th, from a sample of one in each subrange.
  __device__ __forceinline__ Token guess_bound(unsigned k) {
    const float expected = static_cast<float>(k) / subrange_size;
    const auto rank = static_cast<unsigned>(expected + 4 * sqrtf(expected) + 6);
    const Token none{-INFINITY, 0};
    if (rank > subranges_) return none;
    return find_kth(rank, none, [&](auto use) {
      for_each_own([&](unsigned subrange, const Summary& /*summary*/) {
        const unsigned index = subrange * subrange_size + (subrange * 0x9E3779B9 >> 25U);
        use(key_of({row_[index], index}));
      });
    });
  }

  // Or `bound`, if that is better.
  template <class ForEach>
  __device__ __forceinline__ Token find_kth(unsigned k, const Token& bound, ForEach for_each) {
    const auto kth = radix_select::find_ranks(block_, made_entries<std::uint64_t>(for_each),
                                              Extremes<std::uint64_t>{key_of(best_), key_of(bound)},
                                              k - 1, own_lane() == 0);
    __syncthreads();
    if (threadIdx.x == 0) shared_token() = token_with(kth.bits);
    __syncthreads();
    return shared_token();
  }

  [[nodiscard]] __device__ __forceinline__ std::uint64_t weight_of(unsigned subrange,
                                                                   const Summary& summary) const {
    const bool is_open = cut_.passes(summary.best, subrange * subrange_size);
    return is_open ? weigher_.in_row(summary, best_.logit) : 0;
  }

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

  // One warp calls it. The subrange's best token passes, so some token has weight.
  __device__ __forceinline__ void draw_within(unsigned subrange, float fraction) const {
    constexpr unsigned per_lane = subrange_size / warp_threads;
    const unsigned first = subrange * subrange_size + own_lane() * per_lane;
    const float best = summaries_[subrange].best;
    unsigned weights[per_lane];
    unsigned own = 0;
#pragma unroll
    for (unsigned j = 0; j < per_lane; ++j) {
      const float logit = row_[first + j];
      own += weights[j] = cut_.passes(logit, first + j) ? weigher_.fixed_weight(logit, best) : 0;
    }
    const Prefix sums = warp_prefix(own);
    const unsigned target = min(__float2uint_rz(fraction * sums.total), sums.total - 1);
    const unsigned index = subrange * subrange_size + position_at(weights, sums, target);
    if (own_lane() == 0) shared_token() = {row_[index], index};
  }

  __device__ static Token& shared_token() {
    __shared__ Token token;
    return token;
  }

  WholeBlock& block_;
  Cluster cluster_;
  Row<Iterator> row_;
  Summary* summaries_;
  Order order_;
  Weigher weigher_;
  unsigned subranges_;
  unsigned per_thread_;
  Token best_;
  Cut cut_;
  WholeBlock::WidePrefix sums_{};
};

}  // namespace warpbook::detail::sampling
