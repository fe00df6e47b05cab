// The tokens of one row that may still be drawn, as a block sees them. Each thread owns some
// subranges in a row, and keeps their summaries up to date. Only a subrange whose best token passes
// the cut is ever read again.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/radix_select/entries.cuh"
#include "warpbook/detail/radix_select/ranks.cuh"
#include "warpbook/detail/sampling/weights.cuh"

namespace warpbook::detail::sampling {

using radix_select::Extremes;
using radix_select::WholeBlock;

struct Token {
  float logit;
  unsigned index;
};

// Hands the keys that `for_each` makes to the selection, one at a time.
template <class ForEach>
struct MadeEntries {
  static constexpr int size = 1;
  ForEach for_each;

  template <class Use>
  __device__ __forceinline__ void for_each_batch(Use use) const {
    for_each([&](std::uint64_t key) { use(radix_select::Batch<std::uint64_t, 1>{{key}, 1, 0}); });
  }
};

// The whole block calls each public method.
template <class Iterator>
class Candidates {
 public:
  __device__ __forceinline__ Candidates(WholeBlock& block, const Row<Iterator>& row,
                                        Summary* summaries, const Order& order, float temperature)
      : block_(block),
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
    add_up();
  }

  // The row's best logit, with the first token of its subrange.
  [[nodiscard]] __device__ const Token& best() const { return best_; }
  [[nodiscard]] __device__ const Weigher& weigher() const { return weigher_; }
  [[nodiscard]] __device__ std::uint64_t weight() const { return sums_.total; }

  // Leaves weight() too high until weigh_again(), since it only drops whole subranges.
  __device__ __forceinline__ void cut_roughly(const Cut& cut) {
    cut_ = cut;
    add_up();
  }

  __device__ __forceinline__ void weigh_again() {
    const float least_above = cut_.least_above();
    for_each_open(cut_, [&](unsigned subrange, float best, LaneLogits& logits, bool is_open) {
      const unsigned first = subrange * subrange_size;
      if (first < cut_.end && cut_.end < first + subrange_size) {
#pragma unroll
        for (unsigned j = 0; j < tokens_per_lane; ++j) {
          if (!cut_.passes(logits[j], row_.own_token(subrange, j))) logits[j] = -INFINITY;
        }
      }
      const unsigned weight =
          weigher_.subrange_weight<true>(logits, best, first < cut_.end ? cut_.logit : least_above);
      if (is_open && own_lane() % lanes_per_subrange == 0) summaries_[subrange].weight = weight;
    });
    __syncwarp();
    add_up();
  }

  // Returns whether the cut is tighter than the last. It is then to be weighed again.
  __device__ __forceinline__ bool tighten(const Cut& cut) {
    if (cut.logit < cut_.logit || (cut.logit == cut_.logit && cut.end >= cut_.end)) return false;
    cut_ = cut;
    return true;
  }

  // The cut that the k best tokens pass, for a k under the vocabulary. They lie in the k best
  // subranges.
  __device__ __forceinline__ Cut cut_after(unsigned k) {
    Token bound{-INFINITY, subranges_ * subrange_size};
    if (k <= subranges_) {
      bound = find_kth(k, bound, [&](auto use) {
        for_each_own([&](unsigned subrange, const Summary& summary) {
          use(key_of({summary.best, (subrange + 1) * subrange_size - 1}));
        });
      });
    }
    const Token kth = find_kth(k, bound, [&](auto use) {
      for_each_open({bound.logit, bound.index + 1},
                    [&](unsigned subrange, float /*best*/, LaneLogits& logits, bool is_open) {
                      for_each_from(bound.logit, subrange, logits, is_open, use);
                    });
    });
    return {kth.logit, kth.logit == -INFINITY ? 0 : kth.index + 1};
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

  [[nodiscard]] __device__ __forceinline__ Token token_with(std::uint64_t key) const {
    return {__uint_as_float(order_.key_with(key >> 32U)), static_cast<unsigned>(key)};
  }

  // It is no worse than `bound`.
  template <class ForEach>
  __device__ __forceinline__ Token find_kth(unsigned k, const Token& bound, ForEach for_each) {
    const auto kth = radix_select::find_ranks(block_, MadeEntries<ForEach>{for_each},
                                              Extremes<std::uint64_t>{key_of(best_), key_of(bound)},
                                              k - 1, own_lane() == 0);
    __syncthreads();
    if (threadIdx.x == 0) shared_token() = token_with(kth.bits);
    __syncthreads();
    return shared_token();
  }

  // Few of a lane's tokens reach `least`, so each is read again from the cache.
  template <class Use>
  __device__ __forceinline__ void for_each_from(float least, unsigned subrange,
                                                const LaneLogits& logits, bool is_open,
                                                Use use) const {
    unsigned mask = 0;
#pragma unroll
    for (unsigned j = 0; j < tokens_per_lane; ++j) mask |= logits[j] >= least ? 1U << j : 0;
#pragma unroll 1
    for (mask = is_open ? mask : 0; mask != 0; mask &= mask - 1) {
      const unsigned token = row_.own_token(subrange, __ffs(mask) - 1);
      use(key_of({row_[token], token}));
    }
  }

  [[nodiscard]] __device__ __forceinline__ std::uint64_t weight_of(unsigned subrange,
                                                                   const Summary& summary) const {
    const bool is_open = cut_.passes(summary.best, subrange * subrange_size);
    return is_open ? weigher_.in_row(summary, best_.logit) : 0;
  }

  __device__ __forceinline__ void add_up() {
    std::uint64_t own = 0;
    for_each_own(
        [&](unsigned subrange, const Summary& summary) { own += weight_of(subrange, summary); });
    sums_ = block_.wide_prefix(own);
  }

  template <class Use>
  __device__ __forceinline__ void for_each_own(Use use) const {
    const unsigned end = min((threadIdx.x + 1) * per_thread_, subranges_);
#pragma unroll 1
    for (unsigned subrange = threadIdx.x * per_thread_; subrange < end; ++subrange) {
      use(subrange, Summary{summaries_[subrange]});
    }
  }

  // Each warp reads those of its lanes' subranges that may hold a token which passes, four at a
  // time. It calls use(subrange, its best logit, this lane's logits, whether it is such a one).
  template <class Use>
  __device__ __forceinline__ void for_each_open(const Cut& cut, Use use) const {
#pragma unroll 1
    for (unsigned own = threadIdx.x * per_thread_; own < (threadIdx.x + 1) * per_thread_; ++own) {
      const float best = own < subranges_ ? summaries_[own].best : NAN;
#pragma unroll 1
      for (unsigned open = __ballot_sync(whole_warp, cut.passes(best, own * subrange_size)); open != 0;) {
        unsigned from_own_on = open;
        const unsigned first = open;
#pragma unroll
        for (unsigned i = 0; i < subranges_per_warp; ++i) {
          if (i == own_lane() / lanes_per_subrange) from_own_on = open;
          open &= open - 1;
        }
        const unsigned owner = __ffs(from_own_on != 0 ? from_own_on : first) - 1;
        const unsigned subrange = own + (owner - own_lane()) * per_thread_;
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
    float logits[per_lane];
    unsigned weights[per_lane];
    unsigned own = 0;
#pragma unroll
    for (unsigned j = 0; j < per_lane; ++j) {
      logits[j] = row_[first + j];
      const float weight = weigher_.weight(logits[j], best) * Weigher::one_in_subrange;
      weights[j] = cut_.passes(logits[j], first + j) ? __float2uint_rn(weight) : 0;
      own += weights[j];
    }
    const Prefix prefix = warp_prefix(own);
    unsigned rest = min(__float2uint_rz(fraction * prefix.total), prefix.total - 1) - prefix.before;
#pragma unroll
    for (unsigned j = 0; j < per_lane; ++j) {
      if (rest < weights[j]) shared_token() = {logits[j], first + j};
      rest -= weights[j];
    }
  }

  __device__ static Token& shared_token() {
    __shared__ Token token;
    return token;
  }

  WholeBlock& block_;
  Row<Iterator> row_;
  Summary* summaries_;
  Order order_;
  Weigher weigher_;
  unsigned subranges_;
  unsigned per_thread_;
  Token best_;
  Cut cut_;
  WholeBlock::WidePrefix sums_;
};

}  // namespace warpbook::detail::sampling
