// One-byte keys with no values, sorted by all their bits: equal keys cannot be told apart, so the
// histogram alone says what to write, and the keys are not read again.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/count.cuh"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/core/key_order.cuh"
#include "warpbook/detail/core/pack.cuh"
#include "warpbook/detail/sort/digit_starts.cuh"
#include "warpbook/detail/sort/items.cuh"

namespace warpbook::detail::sort {

inline constexpr int fill_threads = radix;

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Order>
__global__ void __launch_bounds__(fill_threads)
    fill_from_counts(std::uint8_t* keys, AnyCount counted, Order order,
                     const unsigned long long* counts) {
  wait_for_previous_kernel();
  const auto count = static_cast<std::int64_t>(counted.read());
  __shared__ std::int64_t starts[radix + 1];
  __shared__ DigitStarts scanned;
  scanned.scan(counts);
  __syncthreads();
  starts[threadIdx.x] = scanned.of(threadIdx.x);
  if (threadIdx.x == 0) starts[radix] = count;
  __syncthreads();

  int digit = 0;
  const auto key_at = [&](std::int64_t position) {
    if (position >= starts[digit + 1]) {
      digit = 0;
      for (int step = radix / 2; step > 0; step /= 2) {
        if (starts[digit + step] <= position) digit += step;
      }
    }
    return static_cast<std::uint8_t>(digit ^ order.flip);
  };

  // A thread takes 16 aligned bytes at a time, so the first of all may begin before the array.
  constexpr int size = pack_size<std::uint8_t>;
  const std::int64_t thread = std::int64_t{blockIdx.x} * fill_threads + threadIdx.x;
  const std::int64_t stride = std::int64_t{gridDim.x} * fill_threads * size;
  const std::int64_t skew = bytes_past_boundary(keys);
  for (std::int64_t first = thread * size - skew; first < count; first += stride) {
    const unsigned four_keys = key_at(first) * 0x01010101U;
    if (first >= 0 && first + size <= starts[digit + 1]) {
      *reinterpret_cast<uint4*>(keys + first) = {four_keys, four_keys, four_keys, four_keys};
      continue;
    }
    for (std::int64_t i = first < 0 ? 0 : first; i < first + size && i < count; ++i) {
      keys[i] = key_at(i);
    }
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::sort
