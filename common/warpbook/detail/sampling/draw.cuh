// A block draws one row's token.
//
// Top-p needs no threshold. A drawn token is kept if the likelier tokens weigh less than p of the
// whole. If not, it and all worse tokens are out, and the draw is repeated among the rest. That
// gives exactly the filtered distribution, as in FlashInfer's rejection sampler.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstdint>

#include "warpbook/detail/core/any_indices.cuh"
#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/sampling/candidates.cuh"
#include "warpbook/detail/sampling/row_options.cuh"
#include "warpbook/detail/sampling/short_list.cuh"
#include "warpbook/detail/sampling/top_k_cut.cuh"

namespace warpbook::detail::sampling {

// The candidates' weights are up to date.
template <class Iterator>
__device__ __forceinline__ Token draw_from_row(Candidates<Iterator>& candidates,
                                               const RowOptions& options) {
  const std::uint64_t top_p_weight = options.top_p_of(candidates.weight());
  bool needs_weights =
      options.min_p > 0 && candidates.tighten(options.min_p_cut(candidates.best_logit()));

  Token token{};
#pragma unroll 1
  for (unsigned attempt = 0;; ++attempt, needs_weights = true) {
    if (needs_weights) candidates.weigh_again();
    // Each attempt drops a token, so only logits that change meanwhile can use them all up.
    if (attempt > 0 && (candidates.weight() < top_p_weight || attempt > max_vocabulary)) {
      return token;
    }
    token = candidates.draw(options.random_bits_for(attempt));
    if (options.top_p == 1) return token;

    // Dropping whole subranges needs no read, and often shows that the token is kept.
    candidates.tighten({token.logit, token.index});
    candidates.add_up();
    if (candidates.weight() < top_p_weight) return token;
  }
}

inline namespace WARPBOOK_DETAIL_BUILD {

// The blocks of a cluster all make the same draws. They share only the work of reading the row
// again.
template <class Iterator>
__global__ void __launch_bounds__(radix_select::max_threads)
    draw_tokens(LogitRows<Iterator> rows, Order order,
                const __grid_constant__ SamplingOptions all_options, Cluster cluster,
                Summary* summaries, AnyIndices tokens, float* log_probabilities) {
  const std::uint64_t row = cluster.number();
  const RowOptions options{all_options, cluster.number()};
  const bool is_greedy = options.temperature == 0 || options.top_k == 1;
  const bool has_top_k =
      options.top_k > 0 && static_cast<unsigned>(options.top_k) < rows.vocabulary;
  wait_for_previous_kernel();

  WholeBlock block;
  const SummarisedRow<Iterator> summarised(block, rows[row],
                                           summaries + row * subranges_in(rows.vocabulary), order);
  const Weigher weigher(options.temperature);
  Candidates<Iterator> candidates(block, cluster, summarised, weigher);
  if (log_probabilities != nullptr || !(is_greedy || has_top_k)) candidates.add_up();
  const float best = candidates.best_logit();
  const float total = static_cast<float>(candidates.weight()) / Weigher::one_in_row;
  const bool has_token = options.are_valid() && best > -INFINITY;  // A NaN is the best.

  Token token{};
  if (has_token && is_greedy) {
    token = summarised.likeliest();
  } else if (has_token && has_top_k && options.top_k <= largest_listed_k) {
    if (cluster.leads()) {
      token = ShortList<Iterator>(block, summarised, weigher, options.top_k).draw(options);
    }
  } else if (has_token) {
    if (has_top_k) {
      candidates.tighten(TopKCut<Iterator>(block, summarised).exactly(options.top_k));
      candidates.weigh_again();
    }
    token = sampling::draw_from_row(candidates, options);
  }

  if (threadIdx.x != 0 || !cluster.leads()) return;
  tokens.write(row, has_token ? std::int64_t{token.index} : -1);
  if (log_probabilities == nullptr) return;
  const float log_weight = weigher.log_weight(token.logit, best) / Weigher::log2_e;
  log_probabilities[row] = has_token ? log_weight - logf(total) : NAN;
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::sampling
