// The only read of all the logits. It leaves each subrange's best logit and its weight.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/radix_select/thread_groups.cuh"
#include "warpbook/detail/sampling/weights.cuh"

namespace warpbook::detail::sampling {

inline constexpr int summary_threads = 256;

// Each lane has 64 bytes in flight.
template <class Logit>
inline constexpr unsigned subranges_per_warp = 16 / sizeof(Logit);

// A NaN wins.
__device__ __forceinline__ float greater_of(float a, float b) {
#if __CUDA_ARCH__ >= 800
  asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
#else
  return a > b || a != a ? a : b;
#endif
}

__device__ __forceinline__ float warp_best(const LaneLogits& logits, const Order& order) {
  const float own = greater_of(greater_of(logits[0], logits[1]), greater_of(logits[2], logits[3]));
  unsigned bits = order.ordered_bits(__float_as_uint(own));
  bits = radix_select::warp_extremes(radix_select::Extremes<unsigned>{bits, 0}).least;
  return __uint_as_float(order.key_with(bits));
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Iterator>
__global__ void __launch_bounds__(summary_threads)
    summarise(LogitRows<Iterator> rows, Order order, PerRow<float> temperature,
              unsigned warps_per_row, Summary* summaries) {
  constexpr unsigned count = subranges_per_warp<ValueOf<Iterator>>;
  let_next_kernel_start();
  const unsigned warp = blockIdx.x * (summary_threads / warp_threads) + own_warp();
  const unsigned row = warp / warps_per_row;
  if (row >= rows.rows) return;
  const unsigned first = warp % warps_per_row * count;

  unsigned subranges[count];
#pragma unroll
  for (unsigned i = 0; i < count; ++i) subranges[i] = first + i;
  LaneLogits logits[count];
  const float row_temperature = value_for(temperature, row);
  rows[row].load(subranges, logits);
  __syncwarp();

  const Weigher weigher(row_temperature);
  Summary own{};
#pragma unroll
  for (unsigned i = 0; i < count; ++i) {
    const float best = warp_best(logits[i], order);
    const unsigned weight = weigher.subrange_weight(logits[i], best, [](unsigned) { return true; });
    if (own_lane() == i) own = {best, weight};
  }
  const unsigned in_row = subranges_in(rows.vocabulary);
  if (own_lane() < count && first + own_lane() < in_row) {
    summaries[std::uint64_t{row} * in_row + first + own_lane()] = own;
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::sampling
