// The end of the shortcut for 64-bit keys. They are in order by their top digits, so a key is out
// of place only among the few neighbours that tie with it there, and comparing with those is far
// cheaper than five more passes.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <cuda/atomic>

#include "warpbook/detail/build.h"
#include "warpbook/detail/key_order.cuh"
#include "warpbook/device/detail/radix_sort/items.cuh"
#include "warpbook/device/detail/radix_sort/plan.cuh"

namespace warpbook::detail::radix_sort {

inline constexpr int tie_threads = 256;
inline constexpr int tie_tile_size = 2048;

// The work grows as the square of a tie's length. Past this the shortcut fails, and the full sort
// runs after all.
inline constexpr int longest_tie = 256;
static_assert(longest_tie % tie_threads == 0 && tie_tile_size % tie_threads == 0);

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Order, class Value, class Count, class Key = typename Order::Key>
__global__ void __launch_bounds__(tie_threads)
    break_ties(Arrays<Key, Value> arrays, Count counted, Order order, Plan* plan) {
  const int shift = plan->tie_shift;
  if (shift == 0) return;
  const std::uint64_t count = counted.read();
  const std::uint64_t low_bits = (std::uint64_t{1} << shift) - 1;
  const cuda::atomic_ref<unsigned, cuda::thread_scope_device> has_failed(plan->needs_full_sort);

  // The tile's fields, with those of the neighbours that its ties can reach.
  __shared__ std::uint64_t window[longest_tie + tie_tile_size + longest_tie];
  std::uint64_t* const fields = window + longest_tie;

  for (std::uint64_t start = std::uint64_t{blockIdx.x} * tie_tile_size; start < count;
       start += std::uint64_t{gridDim.x} * tie_tile_size) {
    const std::uint64_t left = count - start;
    const int begin = start == 0 ? 0 : -longest_tie;
    const int end = left < tie_tile_size + longest_tie ? left : tie_tile_size + longest_tie;
    const Key* const keys = arrays.spare.keys + start;
    const bool should_stop = threadIdx.x == 0 && has_failed.load(cuda::memory_order_relaxed) != 0;
#pragma unroll
    for (int first = -longest_tie; first < tie_tile_size + longest_tie; first += tie_threads) {
      const int i = first + static_cast<int>(threadIdx.x);
      const std::uint64_t in_order = i < 0 ? 0 : ~std::uint64_t{0};  // Past the array's ends.
      fields[i] = i >= begin && i < end ? order.field(__ldg(keys + i)) : in_order;
    }
    if (__syncthreads_or(should_stop)) return;

#pragma unroll 1
    for (int i = threadIdx.x; i < min(tie_tile_size, end); i += tie_threads) {
      const Key key = __ldg(keys + i);
      Value value;
      if constexpr (is_value<Value>) value = __ldg(arrays.spare.values + start + i);

      // A neighbour outside the tie is in order with the key, so looking too far does no harm.
      const std::uint64_t field = fields[i];
      int position = i;
      bool tie_goes_on = true;
#pragma unroll 1
      for (int reach = 0; tie_goes_on && reach < longest_tie;) {
#pragma unroll
        for (int turn = 0; turn < 4; ++turn) {
          ++reach;
          if (fields[i - reach] > field) --position;
          if (fields[i + reach] < field) ++position;
        }
        const bool ties_below = (fields[i - reach] ^ field) <= low_bits;
        const bool ties_above = (fields[i + reach] ^ field) <= low_bits;
        tie_goes_on = (ties_below && i - reach >= begin) || (ties_above && i + reach < end);
      }
      if (tie_goes_on) {
        has_failed.store(1, cuda::memory_order_relaxed);
        break;
      }
      arrays.output.keys[start + position] = key;
      if constexpr (is_value<Value>) arrays.output.values[start + position] = value;
    }
    __syncthreads();
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::radix_sort
