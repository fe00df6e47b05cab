// The only read of all the logits. It leaves each subrange's best logit and its weight.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/sampling/weights.cuh"

namespace warpbook::detail::sampling {

inline constexpr int summary_threads = 256;

// A NaN wins.
__device__ __forceinline__ float greater_of(float a, float b) {
#if __CUDA_ARCH__ >= 800
  asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
#else
  return a > b || a != a ? a : b;
#endif
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Iterator>
__global__ void __launch_bounds__(summary_threads)
    summarise(LogitRows<Iterator> rows, PerRow<float> temperature, unsigned warps_per_row,
              Summary* summaries) {
  let_next_kernel_start();
  const unsigned warp = blockIdx.x * (summary_threads / warp_threads) + own_warp();
  const unsigned row = warp / warps_per_row;
  if (row >= rows.rows) return;
  const unsigned subrange =
      warp % warps_per_row * subranges_per_warp + own_lane() / lanes_per_subrange;
  const float row_temperature = value_for(temperature, row);
  LaneLogits logits;
  rows[row].load(subrange, logits);

  float best = logits[0];
#pragma unroll
  for (unsigned j = 1; j < tokens_per_lane; ++j) best = greater_of(best, logits[j]);
  best = across_subrange(best, [](float a, float b) { return greater_of(a, b); });
  const unsigned weight = Weigher(row_temperature).subrange_weight<false>(logits, best);
  const unsigned in_row = subranges_in(rows.vocabulary);
  if (own_lane() % lanes_per_subrange == 0 && subrange < in_row) {
    summaries[std::uint64_t{row} * in_row + subrange] = {best, weight};
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::sampling
