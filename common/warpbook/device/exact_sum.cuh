// warpbook::exact_sum: the exact sum of floats in device memory, rounded once, in a single launch.
//
// Result    The float nearest to the true sum, and of two the even one. So it is the same for every
//           order of the values, policy and GPU. Cancellation and subnormals lose nothing, with
//           --use_fast_math too, and it is infinite only if the true sum is too large for a float.
//           An infinite value decides it; both infinities, or any NaN, give NaN. Zero is +0.
// Values    Any count from 0 to 2^48, at any address that is valid for a float.
// Scratch   exact_sum_scratch_bytes() of device memory, 8-byte aligned and ZEROED before the first
//           call. Each call leaves it zeroed, so warpbook::reduce's will do. Calls that may run at
//           the same time each need their own: with shared or dirty scratch the result is wrong.
// Aliasing  The values, the result and the scratch must not overlap.
//
// It never allocates or waits for the host, so it can be captured in a graph.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "warpbook/device/detail/exact_sum/kernel.cuh"
#include "warpbook/device/detail/launcher.cuh"
#include "warpbook/device/detail/spans.h"

namespace warpbook {

// Tuned on an H100. To change a field, derive from this and call exact_sum<YourPolicy>(...).
struct ExactSumPolicy {
  static constexpr int loads_per_thread = 4;  // Of 16 bytes, issued at once.
  // 0 for as many as the GPU runs at once. More are used where exactness needs them.
  static constexpr int blocks = 0;
};

constexpr std::size_t exact_sum_scratch_bytes() { return sizeof(detail::ExactSumScratch); }

// Returns cudaErrorInvalidValue, and launches nothing, for a null or misaligned pointer, an
// overlap, too little scratch, or too many values.
template <class Policy = ExactSumPolicy>
cudaError_t exact_sum(const float* values, std::uint64_t count, float* result, void* scratch,
                      std::size_t scratch_bytes, cudaStream_t stream = nullptr) {
  constexpr int loads = Policy::loads_per_thread;
  static_assert(loads >= 1 && loads <= 64 && Policy::blocks >= 0,
                "An exact_sum policy needs 1 to 64 loads, and no negative number of blocks.");
  if (count > std::uint64_t{1} << 48U || scratch_bytes < exact_sum_scratch_bytes() ||
      !detail::are_usable({detail::span_of(values, count)},
                          {detail::span_of(result, 1), {scratch, exact_sum_scratch_bytes(), 8}})) {
    return cudaErrorInvalidValue;
  }

  constexpr int threads = detail::exact_sum_threads;
  const auto kernel = detail::sum_exactly<loads>;
  detail::Launcher launcher(stream);
  const int wanted = Policy::blocks > 0 ? Policy::blocks
                                        : launcher.attribute(cudaDevAttrMultiProcessorCount) *
                                              launcher.occupancy(kernel, threads, 0);
  const auto blocks_with = [count](std::uint64_t values_per_thread) {
    return count == 0 ? 1 : (count - 1) / (values_per_thread * threads) + 1;
  };
  const std::uint64_t blocks = std::max(std::min<std::uint64_t>(wanted, blocks_with(4 * loads)),
                                        blocks_with(detail::exact_sum_values_per_thread));

  const std::uintptr_t to_boundary = -reinterpret_cast<std::uintptr_t>(values) % sizeof(float4);
  const auto ragged = static_cast<unsigned>(std::min<std::uint64_t>(to_boundary / 4, count));
  launcher.launch(kernel, {blocks, threads}, values, count, ragged, result,
                  static_cast<detail::ExactSumScratch*>(scratch));
  return launcher.status();
}

}  // namespace warpbook
