// The only read of all the logits. It leaves each subrange's best logit and its weight.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/sampling/weights.cuh"

namespace warpbook::detail::sampling {

inline constexpr int summary_threads = 256;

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

  const float best =
      across_subrange(best_of(logits), [](float a, float b) { return greater_of(a, b); });
  const unsigned weight = Weigher(row_temperature).subrange_weight<false>(logits, best);
  const unsigned in_row = subranges_in(rows.vocabulary);
  if (own_lane() % lanes_per_subrange == 0 && subrange < in_row) {
    summaries[std::uint64_t{row} * in_row + subrange] = {best, weight};
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::sampling
