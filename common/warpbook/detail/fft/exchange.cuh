// Moves complex values between the threads of a block, through shared memory.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <type_traits>

namespace warpbook::detail {

// A thread's values are at first, first + Stride, and so on, among those of the whole block.
template <unsigned Stride>
struct Positions {
  unsigned first;
};

// To be declared __shared__. Two moves need a barrier between them.
template <unsigned Threads, unsigned PerThread>
class ComplexExchange {
 public:
  // A stride is a multiple of PerThread; or it divides it, and first % PerThread is below it.
  // Then the padding costs no division for each value.
  template <unsigned FromStride, unsigned ToStride>
  __device__ __forceinline__ void move(float2 (&values)[PerThread], Positions<FromStride> from,
                                       Positions<ToStride> to) {
    Slot* const source = slots_ + padded(from.first);
    const Slot* const target = slots_ + padded(to.first);
    const auto move_component = [&](auto component_of) {
#pragma unroll
      for (unsigned i = 0; i < PerThread; ++i) {
        source[padded(i * FromStride)] = component_of(values[i]);
      }
      __syncthreads();
#pragma unroll
      for (unsigned i = 0; i < PerThread; ++i) {
        component_of(values[i]) = target[padded(i * ToStride)];
      }
    };
    if constexpr (in_halves) {
      move_component([](float2& value) -> float& { return value.x; });
      __syncthreads();
      move_component([](float2& value) -> float& { return value.y; });
    } else {
      move_component([](float2& value) -> float2& { return value; });
    }
  }

 private:
  // An empty slot after each thread's worth spreads a stride of PerThread over all the banks.
  __host__ __device__ static constexpr unsigned padded(unsigned position) {
    return position + position / PerThread;
  }

  static constexpr unsigned slot_count = Threads * (PerThread + 1);
  // The real parts and then the imaginary ones, where whole values would not fit in 48 KiB.
  static constexpr bool in_halves = slot_count * sizeof(float2) > std::size_t{47} << 10U;
  using Slot = std::conditional_t<in_halves, float, float2>;

  Slot slots_[slot_count];
};

}  // namespace warpbook::detail
