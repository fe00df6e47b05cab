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

// Hands the entries that `for_each` makes to the selection.
template <int Size, class ForEach>
struct MadeEntries {
  static constexpr int size = Size;
  ForEach for_each;

  template <class Use>
  __device__ __forceinline__ void for_each_batch(Use use) const {
    for_each(use);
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

  // Does nothing if the cut is no tighter than the last.
  __device__ __forceinline__ void keep(const Cut& cut) {
    if (cut.logit < cut_.logit || (cut.logit == cut_.logit && cut.end >= cut_.end)) return;
    cut_ = cut;
    for_each_open<4>(cut, [&](unsigned subrange, float best, const LaneLogits& logits, bool is_own) {
      const unsigned weight = weigher_.subrange_weight(logits, best, [&](unsigned j) {
        return cut.passes(logits[j], first_own_token(subrange) + j);
      });
      if (is_own) summaries_[subrange].weight = weight;
    });
    add_up();
  }

  // The cut that the k best tokens pass, for a k under the vocabulary. They lie in the k best
  // subranges.
  __device__ __forceinline__ Cut cut_after(unsigned k) {
    Token bound{-INFINITY, row_.vocabulary};
    if (k <= subranges_) {
      bound = find_kth<1>(k, bound.index + subrange_size, -INFINITY, [&](auto use) {
        for_each_own([&](unsigned subrange, const Summary& summary) {
          const Token last{summary.best, (subrange + 1) * subrange_size - 1};
          use(radix_select::Batch<std::uint64_t, 1>{{key_of(last)}, 1, 0});
        });
      });
    }
    const Token kth = find_kth<tokens_per_lane>(k, bound.index, bound.logit, [&](auto use) {
      for_each_open<2>({bound.logit, bound.index + 1},
                    [&](unsigned subrange, float /*best*/, const LaneLogits& logits, bool) {
                      radix_select::Batch<std::uint64_t, tokens_per_lane> batch{{}, 0xF, 0};
#pragma unroll
                      for (unsigned j = 0; j < tokens_per_lane; ++j) {
                        batch.ordered[j] = key_of({logits[j], first_own_token(subrange) + j});
                      }
                      use(batch);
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
    return drawn();
  }

  // The first token with the best logit.
  __device__ __forceinline__ Token likeliest() const {
    const unsigned subrange[] = {best_.index / subrange_size};
    LaneLogits logits[1];
    row_.load(subrange, logits);
    __syncwarp();
    unsigned first = ~0U;
#pragma unroll
    for (unsigned j = 0; j < tokens_per_lane; ++j) {
      if (logits[0][j] == best_.logit) first = min(first, first_own_token(subrange[0]) + j);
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

  template <int Size, class ForEach>
  __device__ __forceinline__ Token find_kth(unsigned k, unsigned last_index, float last_logit,
                                            ForEach for_each) {
    const Extremes<std::uint64_t> bounds{key_of(best_), key_of({last_logit, last_index})};
    const auto kth = radix_select::find_ranks(block_, MadeEntries<Size, ForEach>{for_each}, bounds,
                                              k - 1, own_lane() == 0);
    return token_with(from_lane(kth.bits, 0));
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

  // Each warp reads those of its lanes' subranges that may hold a token which passes. It calls
  // use(subrange, its best logit, this lane's logits, whether this lane owns it).
  template <int AtOnce, class Use>
  __device__ __forceinline__ void for_each_open(const Cut& cut, Use use) const {
#pragma unroll 1
    for (unsigned own = threadIdx.x * per_thread_; own < (threadIdx.x + 1) * per_thread_; ++own) {
      const float best = own < subranges_ ? summaries_[own].best : NAN;
      unsigned open = __ballot_sync(whole_warp, cut.passes(best, own * subrange_size));
#pragma unroll 1
      while (open != 0) {
        const int count = __popc(open);
        unsigned lanes[AtOnce];
        unsigned subranges[AtOnce];
#pragma unroll
        for (int i = 0; i < AtOnce; ++i) {
          lanes[i] = i == 0 || open != 0 ? __ffs(open) - 1 : lanes[i == 0 ? 0 : i - 1];
          subranges[i] = own + (lanes[i] - own_lane()) * per_thread_;
          open &= open - 1;
        }
        LaneLogits logits[AtOnce];
        row_.load(subranges, logits);
        __syncwarp();
#pragma unroll
        for (int i = 0; i < AtOnce; ++i) {
          if (i < count) use(subranges[i], from_lane(best, lanes[i]), logits[i], own_lane() == lanes[i]);
        }
      }
    }
  }

  // One warp calls it. The subrange's best token passes, so some token has weight.
  __device__ __forceinline__ void draw_within(unsigned subrange, float fraction) const {
    const unsigned subranges[] = {subrange};
    LaneLogits logits[1];
    row_.load(subranges, logits);
    const float best = summaries_[subrange].best;
    unsigned weights[tokens_per_lane];
    unsigned own = 0;
#pragma unroll
    for (unsigned j = 0; j < tokens_per_lane; ++j) {
      const float weight = weigher_.weight(logits[0][j], best) * Weigher::one_in_subrange;
      const bool passes = cut_.passes(logits[0][j], first_own_token(subrange) + j);
      weights[j] = passes ? __float2uint_rn(weight) : 0;
      own += weights[j];
    }
    const Prefix prefix = warp_prefix(own);
    unsigned rest = min(__float2uint_rz(fraction * prefix.total), prefix.total - 1) - prefix.before;
#pragma unroll
    for (unsigned j = 0; j < tokens_per_lane; ++j) {
      if (rest < weights[j]) drawn() = {logits[0][j], first_own_token(subrange) + j};
      rest -= weights[j];
    }
  }

  __device__ static Token& drawn() {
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
