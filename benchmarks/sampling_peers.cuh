// FlashInfer's softmax and draw, if the build has FlashInfer.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <optional>

#ifdef WARPBOOK_HAS_FLASHINFER
#include <flashinfer/sampling.cuh>
#endif

#include "cub_call.cuh"
#include "reference/sampling.h"

namespace bench {

struct SamplingJob {
  const float* logits;
  int rows;
  int vocabulary;
  reference::Filters filters;  // FlashInfer has no call for min-p with another filter.
  int* tokens;
  cudaStream_t stream;
};

inline std::optional<CubCall::Call> flashinfer_sampler([[maybe_unused]] const SamplingJob& job) {
#ifdef WARPBOOK_HAS_FLASHINFER
  return [job](void* memory, std::size_t& bytes) {
    namespace peer = flashinfer::sampling;
    constexpr std::size_t softmax_bytes = 1 << 20;
    const std::size_t count = std::size_t{1} * job.rows * job.vocabulary;
    bytes = softmax_bytes + count * sizeof(float) + job.rows;
    if (memory == nullptr) return cudaSuccess;
    auto* const chances = reinterpret_cast<float*>(static_cast<char*>(memory) + softmax_bytes);
    auto* const valid = reinterpret_cast<bool*>(chances + count);
    const auto [temperature, top_k, top_p, min_p] = job.filters;
    WARPBOOK_CHECK(peer::OnlineSoftmax<float>(const_cast<float*>(job.logits), chances, job.rows,
                                              job.vocabulary, nullptr, temperature, memory,
                                              softmax_bytes, true, job.stream));
    if (min_p > 0) {
      return peer::MinPSamplingFromProb<float, int>(chances, nullptr, job.tokens, valid, nullptr,
                                                    job.rows, min_p, job.vocabulary, true, nullptr,
                                                    1, nullptr, 0, job.stream);
    }
    if (top_k > 0) {
      return peer::TopKTopPSamplingFromProb<float, int>(
          chances, nullptr, nullptr, job.tokens, valid, nullptr, job.rows, top_k, top_p,
          job.vocabulary, true, nullptr, 1, nullptr, 0, job.stream);
    }
    return peer::TopPSamplingFromProb<float, int>(chances, job.tokens, valid, nullptr, nullptr,
                                                  job.rows, top_p, job.vocabulary, true, nullptr, 1,
                                                  nullptr, 0, job.stream);
  };
#else
  return std::nullopt;
#endif
}

}  // namespace bench
