// Large inputs, first launch: zeroes the counters, and chooses how many digits to pass over.
//
// After passes over only the top digits, the keys that share those lie together, in a bucket.
// Sorting each bucket as a segment often costs far less than the other passes would. A sample of
// the keys tells how large the buckets would be. It affects only the speed, and a wrong guess costs
// little, since buckets of any size are sorted and no pass is made twice.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/build.h"
#include "warpbook/detail/key_order.cuh"
#include "warpbook/detail/launcher.cuh"
#include "warpbook/detail/sorting/items.cuh"
#include "warpbook/detail/sorting/scratch.cuh"
#include "warpbook/detail/sorting/steps.cuh"
#include "warpbook/device/detail/radix_sort/costs.cuh"
#include "warpbook/device/detail/radix_sort/sample.cuh"

namespace warpbook::detail::radix_sort {

// The start of the scratch.
template <class Key>
struct Plan {
  sorting::Progress progress;
  sorting::ListCounters buckets;
  unsigned long long counts[sizeof(Key)][digits];
};

// For narrower items, a pass costs about as much as a digit sorted in shared memory.
template <class Key, class Value>
inline constexpr bool can_leave_buckets =
    sizeof(Key) >= 4 && sizeof(Key) + sorting::bytes_of<Value> >= 8;

inline constexpr int place_by_sample = -1;

inline namespace WARPBOOK_DETAIL_BUILD {

// One block. The histogram runs beside it.
template <class Order, class Value, class Key = typename Order::Key>
__global__ void __launch_bounds__(sample_threads)
    make_plan(sorting::Arrays<Key, Value> arrays, sorting::ItemCount counted, Order order,
              int lowest_place, int multiprocessors, Plan<Key>* plan) {
  let_next_kernel_start();
  auto* const words = reinterpret_cast<uint4*>(plan);
  for (unsigned i = threadIdx.x; i < sizeof(*plan) / sizeof(uint4); i += sample_threads) {
    words[i] = {};
  }
  if constexpr (can_leave_buckets<Key, Value>) {
    const std::uint64_t count = counted.read();
    if (lowest_place == 0 || count == 0) return;
    if (lowest_place == place_by_sample) {
      const Costs<Key> costs(count, sorting::bytes_of<Value>, arrays.is_in_place(),
                             multiprocessors);
      lowest_place = Sample<Order>(arrays.input.keys, count, order).best_lowest_place(costs);
    }
    if (threadIdx.x == 0) plan->progress.lowest_place = lowest_place;  // The thread that zeroed it.
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::radix_sort
