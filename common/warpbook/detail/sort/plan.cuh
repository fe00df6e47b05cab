// Large inputs, first launch: zeroes the counters, and chooses how many digits to pass over.
//
// After passes over only the top digits, the keys that share those lie together, in a bucket.
// Sorting each bucket as a segment often costs far less than the other passes would. A sample of
// the keys tells how large the buckets would be. It affects only the speed, and a wrong guess costs
// little, since buckets of any size are sorted and no pass is made twice.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/count.cuh"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/core/key_order.cuh"
#include "warpbook/detail/sort/items.cuh"
#include "warpbook/detail/sort/pass_schedule.cuh"
#include "warpbook/detail/sort/plan_costs.cuh"
#include "warpbook/detail/sort/plan_sample.cuh"
#include "warpbook/detail/sort/scratch.cuh"

namespace warpbook::detail::sort {

// The start of the scratch.
template <class Key>
struct Plan {
  Progress progress;
  ListCounters buckets;
  unsigned long long counts[sizeof(Key)][radix];
};

// For narrower items, a pass costs about as much as a digit sorted in shared memory.
template <class Key, class Value>
inline constexpr bool can_leave_buckets = sizeof(Key) >= 4 && sizeof(Key) + bytes_of<Value> >= 8;

// The stages for buckets are launched before it is known whether they have work, which costs about
// 10 microseconds. With few digits to save, only a long sort repays that.
__host__ __device__ constexpr bool may_leave_buckets(int key_digits, std::uint64_t count) {
  return key_digits >= 4 && count >= (key_digits == 4 ? 1U << 25U : 1U << 21U);
}

inline constexpr int choose_by_sample = -1;

inline namespace WARPBOOK_DETAIL_BUILD {

// One block. The histogram runs beside it.
template <class Order, class Value, class Key = typename Order::Key>
__global__ void __launch_bounds__(sample_threads)
    make_plan(Arrays<Key, Value> arrays, AnyCount counted, Order order, int lowest_digit_index,
              int multiprocessors, Plan<Key>* plan) {
  let_next_kernel_start();
  auto* const words = reinterpret_cast<uint4*>(plan);
  for (unsigned i = threadIdx.x; i < sizeof(*plan) / sizeof(uint4); i += sample_threads) {
    words[i] = {};
  }
  if constexpr (can_leave_buckets<Key, Value>) {
    const std::uint64_t count = counted.read();
    if (lowest_digit_index == 0 || count == 0) return;
    if (lowest_digit_index == choose_by_sample) {
      if (!may_leave_buckets(order.digits, count)) return;
      const Costs<Key> costs(count, bytes_of<Value>, arrays.is_in_place(), multiprocessors);
      lowest_digit_index =
          Sample<Order>(arrays.input.keys, count, order).best_lowest_digit_index(costs);
    }
    if (threadIdx.x == 0) {
      plan->progress.lowest_digit_index = lowest_digit_index;  // The thread that zeroed it.
    }
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::sort
