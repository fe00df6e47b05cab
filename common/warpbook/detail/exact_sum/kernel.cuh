// The kernel behind warpbook::exact_sum. Each block sums its values in bins and
// adds those to one LongAccumulator, which the last block rounds.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/core/grid_stride.cuh"
#include "warpbook/detail/core/tickets.cuh"
#include "warpbook/detail/exact_sum/double_bins.cuh"
#include "warpbook/detail/exact_sum/float_bins.cuh"

namespace warpbook::detail {

template <class Float>
struct ExactSumScratch {
  static_assert(std::is_same_v<Float, float> || std::is_same_v<Float, double>,
                "warpbook::exact_sum gives a float or a double.");
  LongAccumulator<Float> sum;
  Tickets tickets;
};

template <class Float>
using ExactBins = std::conditional_t<std::is_same_v<Float, double>, DoubleBins, FloatBins>;

inline namespace WARPBOOK_DETAIL_BUILD {

template <int Loads, class Iterator, class Count, class Float>
__global__ void __launch_bounds__(exact_sum_threads)
    sum_exactly(Iterator values, Count count, Float* result, ExactSumScratch<Float>* scratch) {
  __shared__ ExactBins<Float> bins;
  __shared__ LongAccumulator<Float> sum;
  __shared__ int lowest;
  __shared__ int highest;
  const bool has_digit = threadIdx.x < sum.digit_count;
  if (has_digit) sum.digits[threadIdx.x] = 0;
  if (threadIdx.x == 0) {
    sum.infinities = 0;
    lowest = sum.digit_count;
    highest = -1;
  }
  bins.clear();
  detail::for_each_value<exact_sum_threads, Loads>(values, count.read(),
                                                   [](Float value) { bins.add(value); });
  __syncthreads();
  wait_for_previous_kernel();  // It zeroes raw scratch.
  bins.add_to(gridDim.x == 1 ? sum : scratch->sum);

  if (gridDim.x > 1) {
    if (!scratch->tickets.is_last_to_finish()) return;
    if (has_digit) {
      sum.digits[threadIdx.x] = scratch->sum.digits[threadIdx.x];
      scratch->sum.digits[threadIdx.x] = 0;
    }
    if (threadIdx.x == 0) {
      sum.infinities = scratch->sum.infinities;
      scratch->sum.infinities = 0;
    }
  }
  __syncthreads();
  if (has_digit && sum.digits[threadIdx.x] != 0) {
    atomicMin(&lowest, static_cast<int>(threadIdx.x));
    atomicMax(&highest, static_cast<int>(threadIdx.x));
  }
  __syncthreads();
  if (threadIdx.x == 0) *result = round_once(sum, lowest, highest);
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail
