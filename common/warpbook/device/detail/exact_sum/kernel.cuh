// The kernel behind warpbook::exact_sum, and its launch. Each block sums its values in bins and
// adds those to one LongAccumulator, which the last block rounds.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "warpbook/detail/build.h"
#include "warpbook/detail/count.cuh"
#include "warpbook/detail/launcher.cuh"
#include "warpbook/detail/scratch.h"
#include "warpbook/detail/sweep.cuh"
#include "warpbook/detail/tickets.cuh"
#include "warpbook/device/detail/exact_sum/double_bins.cuh"
#include "warpbook/device/detail/exact_sum/float_bins.cuh"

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

// As UnlessPlain. That overload also takes whatever converts to a pointer, such as nullptr.
template <class Count, class Iterator, class Float>
using UnlessPlainFloats =
    std::enable_if_t<std::is_same_v<Count, DeviceCount> || !std::is_same_v<Float, float> ||
                         !std::is_convertible_v<Iterator, const float*>,
                     int>;

inline namespace WARPBOOK_DETAIL_BUILD {

template <int Loads, class Iterator, class Count, class Float>
__global__ void __launch_bounds__(exact_sum_threads)
    sum_exactly(Iterator values, Count count, Float* result, ExactSumScratch<Float>* scratch) {
  __shared__ ExactBins<Float> bins;
  bins.clear();
  detail::for_each_value<exact_sum_threads, Loads>(values, count.read(),
                                                   [](Float value) { bins.add(value); });
  __syncthreads();
  wait_for_previous_kernel();  // It zeroes raw scratch.
  bins.add_to(scratch->sum);
  if (!scratch->tickets.is_last_to_finish()) return;

  __shared__ LongAccumulator<Float> sum;
  if (threadIdx.x < sum.digit_count) {
    sum.digits[threadIdx.x] = scratch->sum.digits[threadIdx.x];
    scratch->sum.digits[threadIdx.x] = 0;
  }
  if (threadIdx.x == 0) {
    sum.infinities = scratch->sum.infinities;
    scratch->sum.infinities = 0;
  }
  __syncthreads();
  if (threadIdx.x == 0) *result = round_once(sum);
}

template <class Policy, class Iterator, class Count, class Float>
cudaError_t launch_exact_sum(Iterator values, const Count& given, Float* result, Scratch scratch) {
  constexpr int loads = Policy::loads_per_thread;
  static_assert(loads >= 1 && loads <= 64 && Policy::blocks >= 0,
                "An exact_sum policy needs 1 to 64 loads, and no negative number of blocks.");
  static_assert(
      std::is_same_v<ValueOf<Iterator>, Float>,
      "warpbook::exact_sum needs values of its result's type: pass a transform iterator.");
  static_assert(sizeof(ExactSumScratch<Float>) <= zeroed_scratch_bytes);
  auto count = detail::count_from(given);
  if (count.bound > std::uint64_t{1} << 48U) return cudaErrorInvalidValue;
  const cudaError_t status = scratch.prepare({sizeof(ExactSumScratch<Float>), ScratchState::zeroed},
                                             {detail::span_of(values, count.bound), count.span()},
                                             {detail::span_of(result, 1)});
  if (status != cudaSuccess) return status;

  constexpr int threads = exact_sum_threads;
  const auto kernel = sum_exactly<loads, ReadOnly<Iterator>, decltype(count), Float>;
  Launcher launcher(scratch.stream());
  const std::uint64_t wanted =
      Policy::blocks > 0 ? Policy::blocks : launcher.resident_blocks(kernel, threads);
  const std::uint64_t tiles = divide_up(count.bound, sweep_tile_size<Float, threads, loads>);
  const std::uint64_t fewest =
      divide_up(count.bound, ExactBins<Float>::values_per_thread * threads);
  const Grid grid{std::max({std::min(wanted, tiles), fewest, std::uint64_t{1}}), threads};
  auto* const memory = static_cast<ExactSumScratch<Float>*>(scratch.memory());
  if (scratch.starts_zeroed()) {
    launcher.launch(kernel, grid, values, count, result, memory);
  } else {
    launcher.zero_and_launch(memory, sizeof(*memory), kernel, grid, values, count, result, memory);
  }
  return launcher.status();
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail
