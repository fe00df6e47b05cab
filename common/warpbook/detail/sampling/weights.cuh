// A token's weight is exp(logit / temperature), up to a factor. It is taken relative to the best
// token of its subrange, so one read is enough to sum it. Sums across lanes and subranges are in
// fixed point, so that they do not depend on their order.
#pragma once

#include <cuda_runtime.h>

#include <cfloat>
#include <cmath>
#include <cstdint>

#include "warpbook/detail/radix_select/order.cuh"
#include "warpbook/detail/sampling/row.cuh"
#include "warpbook/sampling_options.h"

namespace warpbook::detail::sampling {

template <class T>
__device__ T value_for(const PerRow<T>& option, std::uint64_t row) {
  return option.is_array ? option.for_each[row] : option.for_all;
}

// The likelier token has the lower ordered bits, and a NaN has the lowest.
using Order = radix_select::BestFirst<std::uint32_t, float>;

// The tokens above this logit pass, and those at it that come before `end`.
struct Cut {
  float logit = -INFINITY;
  unsigned end = 0;

  [[nodiscard]] __device__ bool passes(float other, unsigned token) const {
    return other > logit || (other == logit && token < end);
  }

  // The least logit that passes at any index. Under --use_fast_math, a subnormal is no greater
  // than 0.
  [[nodiscard]] __device__ float least_above() const {
    const float next = nextafterf(logit, INFINITY);
    return next > logit || logit == INFINITY ? next : FLT_MIN;
  }
};

struct alignas(8) Summary {
  float best;
  unsigned weight;  // Of the subrange's tokens, in units of 2^-24 of its best.
};

class Weigher {
 public:
  static constexpr float one_in_subrange = 0x1p24F;
  static constexpr float one_in_row = 0x1p38F;  // So that 2^24 such weights fit in 64 bits.

  __device__ explicit Weigher(float temperature) : scale_(scale_for(temperature)) {}

  // In base 2. The minimum drops the NaN of inf - inf, so infinite logits share the weight.
  [[nodiscard]] __device__ __forceinline__ float log_weight(float logit, float best) const {
    return fminf(__fmul_rn(logit - best, scale_), 0);
  }

  [[nodiscard]] __device__ __forceinline__ float weight(float logit, float best) const {
    float power = 0;  // exp2f would spend three more instructions on subnormal results.
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(log_weight(logit, best)));
    return power;
  }

  [[nodiscard]] __device__ __forceinline__ unsigned fixed_weight(float logit, float best) const {
    return __float2uint_rn(weight(logit, best) * one_in_subrange);
  }

  // Of all the logits, or of those from `least` up. The whole warp calls it.
  template <bool IsCut>
  [[nodiscard]] __device__ __forceinline__ unsigned subrange_weight(const LaneLogits& logits,
                                                                    float best,
                                                                    float least = 0) const {
    float sum = 0;
#pragma unroll
    for (const float logit : logits) {
      const float own = weight(logit, best);
      if (!IsCut || logit >= least) sum += own;
    }
    return across_subrange(__float2uint_rn(sum * one_in_subrange),
                           [](unsigned a, unsigned b) { return a + b; });
  }

  [[nodiscard]] __device__ __forceinline__ std::uint64_t in_row(const Summary& summary,
                                                                float row_best) const {
    return __float2ull_rn(static_cast<float>(summary.weight) * weight(summary.best, row_best) *
                          (one_in_row / one_in_subrange));
  }

  static constexpr float log2_e = 1.4426950408889634F;

 private:
  // A greedy row's weights serve only its log-probability. A scale of 0 would unmask tokens.
  __device__ static float scale_for(float temperature) {
    return fmaxf(__fdiv_rn(log2_e, temperature == 0 ? 1 : temperature), 0x1p-120F);
  }

  float scale_;
};

// The lanes hold weights in a row, whose sums are `sums`. Returns the position of the weight at
// which their running sum passes `target`.
template <int PerLane>
__device__ __forceinline__ unsigned position_at(const unsigned (&weights)[PerLane],
                                                const Prefix& sums, unsigned target) {
  unsigned running = sums.before;
  unsigned passed = 0;
#pragma unroll
  for (const unsigned weight : weights) {
    running += weight;
    passed += running <= target ? 1 : 0;
  }
  return min(warp_sum(passed), PerLane * warp_threads - 1);
}

}  // namespace warpbook::detail::sampling
