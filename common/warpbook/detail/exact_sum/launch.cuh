// The host's side of the exact sum: checks the call, chooses the grid, and enqueues the kernel.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <cuda/cmath>
#include <type_traits>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/count.cuh"
#include "warpbook/detail/core/launcher.cuh"
#include "warpbook/detail/core/scratch.h"
#include "warpbook/detail/exact_sum/kernel.cuh"

namespace warpbook::detail {

// A float needs less, but one size for both types leaves no wrong one to choose.
inline constexpr std::size_t exact_sum_bytes = sizeof(ExactSumScratch<double>);
static_assert(exact_sum_bytes <= zeroed_scratch_bytes);

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy, class Iterator, class Count, class Float>
cudaError_t launch_exact_sum(Iterator values, const Count& given, Float* result, Scratch scratch) {
  constexpr int loads = Policy::loads_per_thread;
  static_assert(loads >= 1 && loads <= 64 && Policy::blocks >= 0,
                "An exact_sum policy needs 1 to 64 loads, and no negative number of blocks.");
  static_assert(
      std::is_same_v<ValueOf<Iterator>, Float>,
      "warpbook::exact_sum needs values of its result's type: pass a transform iterator.");

  auto count = detail::count_from(given);
  if (count.bound > std::uint64_t{1} << 48U) return cudaErrorInvalidValue;
  const cudaError_t status = scratch.prepare({exact_sum_bytes, ScratchState::zeroed},
                                             {detail::span_of(values, count.bound), count.span()},
                                             {detail::span_of(result, 1)});
  if (status != cudaSuccess) return status;

  constexpr int threads = exact_sum_threads;
  const auto kernel = sum_exactly<loads, ReadOnly<Iterator>, decltype(count), Float>;
  Launcher launcher(scratch.stream());
  const std::uint64_t wanted =
      Policy::blocks > 0 ? Policy::blocks : launcher.resident_blocks(kernel, threads);
  const std::uint64_t tiles =
      cuda::ceil_div<std::uint64_t>(count.bound, grid_stride_tile_size<Float, threads, loads>);
  const std::uint64_t min_blocks =
      cuda::ceil_div<std::uint64_t>(count.bound, ExactBins<Float>::values_per_thread * threads);
  const Grid grid{std::max({std::min(wanted, tiles), min_blocks, std::uint64_t{1}}), threads};
  auto* const memory = static_cast<ExactSumScratch<Float>*>(scratch.memory());
  if (scratch.starts_zeroed() || grid.blocks == 1) {
    launcher.launch(kernel, grid, values, count, result, memory);
  } else {
    launcher.zero_and_launch(memory, sizeof(*memory), kernel, grid, values, count, result, memory);
  }
  return launcher.status();
}

}  // namespace WARPBOOK_DETAIL_BUILD

}  // namespace warpbook::detail
