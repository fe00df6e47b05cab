// One row's options, and what they mean for its weights.
#pragma once

#include <cuda_runtime.h>

#include <cfloat>
#include <cmath>
#include <cstdint>

#include "warpbook/detail/sampling/philox.cuh"
#include "warpbook/detail/sampling/weights.cuh"
#include "warpbook/sampling_options.h"

namespace warpbook::detail::sampling {

struct RowOptions {
  const SamplingOptions& all;
  unsigned row;
  float temperature = value_for(all.temperature, row);
  int top_k = value_for(all.top_k, row);
  float top_p = value_for(all.top_p, row);
  float min_p = value_for(all.min_p, row);
  std::uint64_t first_bits = generate(0);  // Made while the previous kernel still runs.

  // Each comparison fails for a NaN.
  [[nodiscard]] __device__ bool are_valid() const {
    return temperature >= 0 && temperature <= FLT_MAX && top_k >= 0 && top_p >= 0 && top_p <= 1 &&
           min_p >= 0 && min_p <= 1;
  }

  // A token is kept if the better ones weigh less than this. So the best always is.
  [[nodiscard]] __device__ __forceinline__ std::uint64_t top_p_of(std::uint64_t weight) const {
    return max(__double2ull_ru(static_cast<double>(weight) * top_p), 1ULL);
  }

  // The sum is rounded up, so that a large best logit adds no error. No masked token passes.
  [[nodiscard]] __device__ __forceinline__ Cut min_p_cut(float best) const {
    const float gap = fmaxf(temperature * logf(min_p), -FLT_MAX);
    return {fmaxf(__fadd_ru(best, fminf(gap, 0)), -FLT_MAX), ~0U};
  }

  [[nodiscard]] __device__ __forceinline__ std::uint64_t random_bits_for(unsigned attempt) const {
    return attempt == 0 ? first_bits : generate(attempt);
  }

 private:
  [[nodiscard]] __device__ __forceinline__ std::uint64_t generate(unsigned attempt) const {
    return random_bits(value_for(all.seed, row), value_for(all.step, row), attempt);
  }
};

}  // namespace warpbook::detail::sampling
