// Counting in shared memory, which each block then adds to the totals.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <cuda/cmath>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/count.cuh"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/core/grid.cuh"
#include "warpbook/detail/core/grid_stride.cuh"
#include "warpbook/detail/core/warp.cuh"
#include "warpbook/detail/histogram/slots.cuh"

namespace warpbook::detail::histogram {

// A counter for each slot, in 2^copy_shift copies. With 32, each lane has a bank to itself. One
// more slot takes the values that are not wanted, which costs less than a branch for each.
class SharedCounts {
 public:
  static constexpr std::size_t bytes_for(unsigned slots, int copy_shift) {
    return cuda::ceil_div<std::uint64_t>((slots + 1) << copy_shift, 4) * sizeof(uint4);
  }

  __device__ __forceinline__ SharedCounts(unsigned slots, int copy_shift)
      : slots_(slots),
        copies_(1U << copy_shift),
        own_(&dynamic_shared<unsigned>() + (threadIdx.x & (copies_ - 1))) {
    uint4* const words = &dynamic_shared<uint4>();
    for (unsigned i = threadIdx.x; 4 * i < (slots + 1) * copies_; i += blockDim.x) words[i] = {};
    __syncthreads();
  }

  // The GPU adds the lanes that share a counter in one step, so equal values cost no more.
  __device__ __forceinline__ void count(unsigned slot) const {
    const unsigned index = slot * copies_;
    atomicAdd(own_ + index, 1);
  }

  // Calls use(slot, count) for each slot that is not empty.
  template <class Use>
  __device__ __forceinline__ void finish(Use use) const {
    __syncthreads();
    wait_for_previous_kernel();
    const unsigned* const counters = &dynamic_shared<unsigned>();
    for (unsigned slot = threadIdx.x; slot < slots_; slot += blockDim.x) {
      unsigned sum = 0;
      for (unsigned copy = 0; copy < copies_; ++copy) {
        sum += counters[slot * copies_ + ((copy + slot) & (copies_ - 1))];
      }
      if (sum != 0) use(slot, sum);
    }
  }

 private:
  unsigned slots_;
  unsigned copies_;
  unsigned* own_;
};

// If the slots do not fit, they are cut into parts. Neighbouring blocks read the same values at
// about the same time, and each counts those of one part. So most reads are served by L2.
struct Parts {
  unsigned count;
  unsigned slots;  // In each.
  int copy_shift;
};

inline constexpr unsigned byte_values = 256;
inline constexpr int max_copy_shift = 5;

inline namespace WARPBOOK_DETAIL_BUILD {

template <int Threads, int Loads, class Iterator, class SlotOf>
__global__ void __launch_bounds__(Threads, 1)
    count_in_shared(Iterator values, AnyCount count, SlotOf slot_of, Parts parts, Totals totals) {
  slot_of.prepare();
  const SharedCounts counts(parts.slots, parts.copy_shift);
  const unsigned first = blockIdx.x % parts.count * parts.slots;
  const Share share{blockIdx.x / parts.count, gridDim.x / parts.count};
  detail::for_each_value<Threads, Loads>(values, count.read(), share, [&](auto value) {
    counts.count(min(slot_of(value) - first, parts.slots));
  });
  counts.finish([&](unsigned slot, unsigned sum) { totals.add(first + slot, sum); });
}

// Bytes are counted as they are, and only the 256 sums are given their slots.
template <int Threads, int Loads, class Iterator, class SlotOf>
__global__ void __launch_bounds__(Threads, 1)
    count_bytes(Iterator values, AnyCount count, SlotOf slot_of, Totals totals) {
  slot_of.prepare();
  const SharedCounts counts(byte_values, max_copy_shift);
  detail::for_each_value<Threads, Loads>(
      values, count.read(), [&](auto value) { counts.count(static_cast<std::uint8_t>(value)); });
  counts.finish([&](unsigned byte, unsigned sum) {
    totals.add(slot_of(static_cast<ValueOf<Iterator>>(byte)), sum);
  });
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::histogram
