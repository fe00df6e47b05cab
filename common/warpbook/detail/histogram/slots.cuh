// Every value is counted in one slot: its bin, or one of the four that follow the bins.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/dependent_launch.cuh"

namespace warpbook::detail::histogram {

// Past the last bin. Arithmetic puts a value on the last edge just there, so it gets a slot, which
// is added to the last bin. The other three are in the order of Unbinned's members.
inline constexpr unsigned slot_last_edge = 0;
inline constexpr unsigned slot_below = 1;
inline constexpr unsigned slot_above = 2;
inline constexpr unsigned slot_nan = 3;
inline constexpr unsigned extra_slots = 4;

// The outputs. The counters' width is a run-time value, so that both share their kernels.
struct Totals {
  void* counts;
  void* unbinned;  // May be null.
  unsigned bins;
  bool is_wide;

  [[nodiscard]] __host__ __device__ unsigned slots() const { return bins + extra_slots; }

  __device__ __forceinline__ void add(unsigned slot, unsigned count) const {
    with_counter(slot, [=](auto* counter) { atomicAdd(counter, count); });
  }

  template <class Use>
  __device__ __forceinline__ void with_counter(unsigned slot, Use use) const {
    const unsigned first_unbinned = bins + slot_below;
    void* const array = slot < first_unbinned ? counts : unbinned;
    const unsigned index = slot < first_unbinned ? min(slot, bins - 1) : slot - first_unbinned;
    if (array == nullptr) return;
    __builtin_assume(__isGlobal(array));
    if (is_wide) {
      use(static_cast<unsigned long long*>(array) + index);
    } else {
      use(static_cast<unsigned*>(array) + index);
    }
  }
};

inline constexpr int clear_threads = 256;

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Outputs>
__global__ void clear_totals(Outputs totals) {
  let_next_kernel_start();
  for (unsigned slot = blockIdx.x * clear_threads + threadIdx.x; slot < totals.slots();
       slot += gridDim.x * clear_threads) {
    totals.with_counter(slot, [](auto* counter) { *counter = 0; });
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::histogram
