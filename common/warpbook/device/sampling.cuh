// warpbook::sample_tokens: draws a language model's next token from each row of logits, with
// temperature, top-k, top-p and min-p.
//
// Logits    float, __half or __nv_bfloat16, from a pointer or a random-access iterator. A masked
//           token has the logit -inf, and is never drawn.
// Token     It depends only on the row's logits and options. It is -1 for a row with a NaN, with
//           nothing to draw, or with an invalid option.
// Log-probability   The token's, after the temperature and before the filters. It may be null.
// Scratch   A Workspace, or sampling_scratch_bytes() of device memory in any state.
//           Calls that may run at the same time each need their own.
//
// The contract is in docs/primitives/sampling.md.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/sampling/launch.cuh"
#include "warpbook/sampling_options.h"
#include "warpbook/segments.h"
#include "warpbook/workspace.h"

namespace warpbook {

// For any type and options. It is enough for fewer and shorter rows too.
constexpr std::size_t sampling_scratch_bytes(const EqualRows& rows) {
  return detail::sampling::scratch_bytes(rows);
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Iterator, class Index>
[[nodiscard]] cudaError_t sample_tokens(Iterator logits, const EqualRows& rows,
                                        const SamplingOptions& options, Index* tokens,
                                        float* log_probabilities, Workspace& workspace) {
  return detail::sampling::check_and_sample(logits, rows, options, tokens, log_probabilities,
                                            workspace);
}

template <class Iterator, class Index>
[[nodiscard]] cudaError_t sample_tokens(Iterator logits, const EqualRows& rows,
                                        const SamplingOptions& options, Index* tokens,
                                        float* log_probabilities, void* scratch,
                                        std::size_t scratch_bytes, cudaStream_t stream = nullptr) {
  return detail::sampling::check_and_sample(logits, rows, options, tokens, log_probabilities,
                                            {scratch, scratch_bytes, stream});
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook
