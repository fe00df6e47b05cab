// A block draws one row's token.
//
// Top-p needs no threshold. A drawn token is kept if the likelier tokens weigh less than p of the
// whole. If not, it and all worse tokens are out, and the draw is repeated among the rest. That
// gives exactly the filtered distribution, as in FlashInfer's rejection sampler.
#pragma once

#include <cuda_runtime.h>

#include <cfloat>
#include <cmath>
#include <cstdint>

#include "warpbook/detail/core/any_indices.cuh"
#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/sampling/candidates.cuh"
#include "warpbook/detail/sampling/philox.cuh"

namespace warpbook::detail::sampling {

// Those of this block's row.
struct RowOptions {
  const SamplingOptions& all;
  float temperature = value_for(all.temperature, blockIdx.x);
  int top_k = value_for(all.top_k, blockIdx.x);
  float top_p = value_for(all.top_p, blockIdx.x);
  float min_p = value_for(all.min_p, blockIdx.x);
  std::uint64_t first_bits = bits_for(0);  // Made while the previous kernel still runs.

  [[nodiscard]] __device__ __forceinline__ std::uint64_t bits_for(unsigned attempt) const {
    return random_bits(value_for(all.seed, blockIdx.x), value_for(all.step, blockIdx.x), attempt);
  }

  // Each comparison fails for a NaN.
  [[nodiscard]] __device__ bool are_valid() const {
    return temperature >= 0 && temperature <= FLT_MAX && top_k >= 0 && top_p >= 0 && top_p <= 1 &&
           min_p >= 0 && min_p <= 1;
  }
};

// Rounded up, so that no token under the true bound passes. It is never -inf, as a masked token is.
__device__ inline Cut min_p_cut(float best, const RowOptions& options) {
  const float gap = fmaxf(options.temperature * logf(options.min_p), -FLT_MAX);
  return {fmaxf(__fadd_ru(best, fminf(gap, 0)), -FLT_MAX), ~0U};
}

template <class Iterator>
__device__ __forceinline__ Token draw_filtered(Candidates<Iterator>& candidates,
                                               const RowOptions& options, unsigned vocabulary) {
  if (options.temperature == 0 || options.top_k == 1) return candidates.likeliest();
  bool needs_weights = options.top_k > 0 && static_cast<unsigned>(options.top_k) < vocabulary &&
                       candidates.tighten(candidates.cut_after(options.top_k));
  if (needs_weights && options.top_p < 1) {
    candidates.weigh_again();
    needs_weights = false;
  }
  const std::uint64_t top_p_weight = max(
      __double2ull_ru(static_cast<double>(candidates.weight()) * options.top_p), 1ULL);
  if (options.min_p > 0 && candidates.tighten(min_p_cut(candidates.best().logit, options))) {
    needs_weights = true;
  }

  Token token{};
#pragma unroll 1
  for (unsigned attempt = 0;; ++attempt, needs_weights = true) {
    if (needs_weights) candidates.weigh_again();
    // Each attempt drops a token, so only logits that change meanwhile can use them all up.
    if (attempt > 0 && (candidates.weight() < top_p_weight || attempt > vocabulary)) return token;
    token = candidates.draw(attempt == 0 ? options.first_bits : options.bits_for(attempt));
    if (options.top_p == 1) return token;
    candidates.cut_roughly({token.logit, token.index});
    if (candidates.weight() < top_p_weight) return token;
  }
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Iterator>
__global__ void __launch_bounds__(radix_select::max_threads)
    draw_tokens(LogitRows<Iterator> rows, Order order, const __grid_constant__ SamplingOptions all_options,
                Summary* summaries, AnyIndices tokens, float* log_probabilities) {
  const std::uint64_t row = blockIdx.x;
  const RowOptions options{all_options};
  wait_for_previous_kernel();

  WholeBlock block;
  Candidates<Iterator> candidates(block, rows[row], summaries + row * subranges_in(rows.vocabulary),
                                  order, options.temperature);
  const float best = candidates.best().logit;
  const float total = static_cast<float>(candidates.weight()) / Weigher::one_in_row;
  const bool has_token = options.are_valid() && best > -INFINITY;  // A NaN is the best.
  const Token token = has_token ? sampling::draw_filtered(candidates, options, rows.vocabulary)
                                : Token{};
  if (threadIdx.x != 0) return;
  tokens.write(row, has_token ? std::int64_t{token.index} : -1);
  if (log_probabilities == nullptr) return;
  const float log_weight = candidates.weigher().log_weight(token.logit, best) / Weigher::log2_e;
  log_probabilities[row] = has_token ? log_weight - logf(total) : NAN;
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::sampling
