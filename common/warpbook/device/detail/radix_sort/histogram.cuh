// Large inputs, first launch: counts the digits at every place, in one read of the keys.
//
// Each digit has a row of 32 counters, one in each bank of shared memory, and a lane adds only to
// its own column or a neighbour's. At any moment neighbours work on different places, and column c
// counts place c % places. So no two lanes ever meet in a bank, whatever the keys are.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/build.h"
#include "warpbook/detail/key_order.cuh"
#include "warpbook/detail/sweep.cuh"
#include "warpbook/device/detail/radix_sort/plan.cuh"

namespace warpbook::detail::radix_sort {

inline constexpr int histogram_threads = 1024;
inline constexpr int histogram_loads = 2;  // Of 16 bytes, that a thread has in flight.

inline namespace WARPBOOK_DETAIL_BUILD {

// A block may count fewer than 2^32 keys.
template <class Order, class Count>
__global__ void __launch_bounds__(histogram_threads)
    count_and_plan(const typename Order::Key* keys, Count counted, Order order, Plan* plan) {
  const std::uint64_t count = counted.read();
  constexpr int places = Order::max_places;
  static_assert(digits * warp_threads >= sample_table_size);
  __shared__ unsigned counters[digits * warp_threads];
  for (int i = threadIdx.x; i < digits * warp_threads; i += histogram_threads) counters[i] = 0;
  __syncthreads();

  const unsigned lane = own_lane();
  detail::for_each_value<histogram_threads, histogram_loads>(
      keys, count, [&](typename Order::Word key) {
        const auto field = order.field(key) >> order.begin_bit;
#pragma unroll
        for (unsigned turn = 0; turn < places; ++turn) {
          const unsigned column = lane ^ turn;
          const unsigned digit =
              static_cast<unsigned>(field >> column % places * digit_bits) % digits;
          atomicAdd(&counters[digit * warp_threads + column], 1);
        }
      });
  __syncthreads();

  for (int i = threadIdx.x; i < digits * places; i += histogram_threads) {
    const int digit = i / places;
    const int place = i % places;
    unsigned total = 0;
    for (int first = 0; first < warp_threads; first += places) {
      total += counters[digit * warp_threads + (i + first) % warp_threads];
    }
    if (total != 0) atomicAdd(&plan->starts[place][digit], total);
  }

  if (plan->histogram_tickets.is_last_to_finish()) {
    make_plan<histogram_threads>(*plan, keys, count, order, counters);
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::radix_sort
