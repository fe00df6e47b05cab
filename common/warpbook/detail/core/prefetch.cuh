// Fetching values into L2 ahead of their loads.
#pragma once

#include <cuda_runtime.h>

#include <type_traits>

#include "warpbook/detail/core/pack.cuh"

namespace warpbook::detail {

// The first `threads` of the block start `count` values on their way to L2. An iterator's cannot be
// found.
template <class Iterator>
__device__ __forceinline__ void prefetch_to_l2([[maybe_unused]] Iterator values,
                                               [[maybe_unused]] unsigned count,
                                               [[maybe_unused]] unsigned threads = blockDim.x) {
  if constexpr (std::is_pointer_v<Iterator>) {
#if __CUDA_ARCH__ >= 900
    // One instruction of the Tensor Memory Accelerator, which takes only whole packs.
    const auto* const bytes = reinterpret_cast<const char*>(values);
    const auto [head, tail] = detail::packed_range(bytes, count * unsigned{sizeof(*values)});
    if (threadIdx.x == 0 && head < tail) {
      asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(bytes + head),
                   "r"(tail - head));
    }
#else
    constexpr unsigned per_line = 128 / sizeof(*values);
    for (unsigned i = threadIdx.x * per_line; i < count; i += threads * per_line) {
      asm volatile("prefetch.global.L2 [%0];" ::"l"(values + i));
    }
#endif
  }
}

}  // namespace warpbook::detail
