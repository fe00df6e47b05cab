// The tokens of one row that may still be drawn. The weights in its summaries follow the cut.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/cluster.cuh"
#include "warpbook/detail/sampling/summarised_row.cuh"

namespace warpbook::detail::sampling {

// The whole block calls each public method.
template <class Iterator>
class Candidates {
 public:
  __device__ __forceinline__ Candidates(WholeBlock& block, Cluster cluster,
                                        const SummarisedRow<Iterator>& row, const Weigher& weigher)
      : block_(block), cluster_(cluster), row_(row), weigher_(weigher) {}

  [[nodiscard]] __device__ float best_logit() const { return row_.best().logit; }
  [[nodiscard]] __device__ std::uint64_t weight() const { return sums_.total; }

  // After a new cut, the sum is too high until weigh_again(), since it drops only whole subranges.
  __device__ __forceinline__ void add_up() {
    std::uint64_t own = 0;
    row_.for_each_own(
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
          if (!cut_.passes(logits[j], Row<Iterator>::own_token(subrange, j))) {
            logits[j] = -INFINITY;
          }
        }
      }
      const unsigned weight =
          weigher_.subrange_weight<true>(logits, best, first < cut_.end ? cut_.logit : least_above);
      if (is_open && own_lane() % lanes_per_subrange == 0) {
        row_.summary(subrange).weight = weight;
      }
    };
    if (cluster_.shift > 0) cluster_.sync();  // No other block may still read the old weights.
    row_.for_each_open(cut_, cluster_.takes(own_lane()), weigh);
    cluster_.sync();
    add_up();
  }

  // Returns whether the cut is tighter than the last. It is then to be weighed again.
  __device__ __forceinline__ bool tighten(const Cut& cut) {
    if (cut.logit < cut_.logit || (cut.logit == cut_.logit && cut.end >= cut_.end)) return false;
    cut_ = cut;
    return true;
  }

  // The token at which the running weight, in the order of the indices, passes this share of the
  // whole. The share is in units of 2^-64.
  __device__ __forceinline__ Token draw(std::uint64_t share) const {
    std::uint64_t rest = __umul64hi(share, sums_.total) - sums_.before;
    unsigned chosen = 0;
    float fraction = -1;
    row_.for_each_own([&](unsigned subrange, const Summary& summary) {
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

 private:
  [[nodiscard]] __device__ __forceinline__ std::uint64_t weight_of(unsigned subrange,
                                                                   const Summary& summary) const {
    const bool is_open = cut_.passes(summary.best, subrange * subrange_size);
    return is_open ? weigher_.in_row(summary, row_.best().logit) : 0;
  }

  // One warp calls it. The subrange's best token passes, so some token has weight.
  __device__ __forceinline__ void draw_within(unsigned subrange, float fraction) const {
    constexpr unsigned per_lane = subrange_size / warp_threads;
    const unsigned first = subrange * subrange_size + own_lane() * per_lane;
    const float best = row_.summary(subrange).best;
    unsigned weights[per_lane];
    unsigned own = 0;
#pragma unroll
    for (unsigned j = 0; j < per_lane; ++j) {
      const float logit = row_.logits()[first + j];
      own += weights[j] = cut_.passes(logit, first + j) ? weigher_.fixed_weight(logit, best) : 0;
    }
    const Prefix sums = warp_prefix(own);
    const unsigned target = min(__float2uint_rz(fraction * sums.total), sums.total - 1);
    const unsigned index = subrange * subrange_size + position_at(weights, sums, target);
    if (own_lane() == 0) shared_token() = {row_.logits()[index], index};
  }

  __device__ static Token& shared_token() {
    __shared__ Token token;
    return token;
  }

  WholeBlock& block_;
  Cluster cluster_;
  const SummarisedRow<Iterator>& row_;
  Weigher weigher_;
  Cut cut_;
  WholeBlock::WidePrefix sums_{};
};

}  // namespace warpbook::detail::sampling
