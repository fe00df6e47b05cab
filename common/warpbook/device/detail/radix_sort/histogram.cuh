// Large inputs, first launch: counts the digits at every place, in one read of the keys.
//
// Each digit has a row of 32 counters, one in each bank of shared memory, and a lane adds only to
// its own column or a neighbour's. At any moment neighbours work on different places, and column c
// counts place c % places. So no two lanes ever meet in a bank, whatever the keys are.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <cstring>

#include "warpbook/device/detail/radix_sort/keys.cuh"
#include "warpbook/device/detail/radix_sort/plan.cuh"

namespace warpbook::detail::radix_sort {

inline constexpr int histogram_threads = 1024;
inline constexpr int histogram_loads = 2;  // Of 16 bytes, that a thread has in flight.

// Shares the keys out over the grid, in no order, and in 16-byte loads wherever they are aligned.
// Like make_plan, it is inlined by force: under -G -rdc it would outgrow the kernel's registers.
template <class Key, class Use>
__device__ __forceinline__ void for_each_key(const Key* keys, std::uint64_t count, Use use) {
  constexpr int pack_size = sizeof(uint4) / sizeof(Key);
  const std::uint64_t thread = std::uint64_t{blockIdx.x} * histogram_threads + threadIdx.x;
  const std::uint64_t threads = std::uint64_t{gridDim.x} * histogram_threads;

  const std::uint64_t unaligned = -reinterpret_cast<std::uintptr_t>(keys) / sizeof(Key) % pack_size;
  const std::uint64_t head = unaligned < count ? unaligned : count;
  const std::uint64_t pack_count = (count - head) / pack_size;
  const std::uint64_t tail = head + pack_count * pack_size;
  if (thread < head) use(keys[thread]);
  if (tail + thread < count) use(keys[tail + thread]);

  const auto* const packs = reinterpret_cast<const uint4*>(keys + head);
  for (std::uint64_t first = thread; first < pack_count; first += histogram_loads * threads) {
    uint4 loaded[histogram_loads];
#pragma unroll
    for (int i = 0; i < histogram_loads; ++i) {
      if (first + i * threads < pack_count) loaded[i] = __ldg(packs + first + i * threads);
    }
#pragma unroll
    for (int i = 0; i < histogram_loads; ++i) {
      if (first + i * threads >= pack_count) break;
      Key pack[pack_size];
      memcpy(pack, &loaded[i], sizeof(pack));
#pragma unroll
      for (const Key key : pack) use(key);
    }
  }
}

// A block may count fewer than 2^32 keys.
template <class Order>
__global__ void __launch_bounds__(histogram_threads)
    count_and_plan(const typename Order::Key* keys, std::uint64_t count, Order order, Plan* plan) {
  constexpr int places = Order::max_places;
  static_assert(digits * warp_threads >= sample_table_size);
  __shared__ unsigned counters[digits * warp_threads];
  for (int i = threadIdx.x; i < digits * warp_threads; i += histogram_threads) counters[i] = 0;
  __syncthreads();

  const unsigned lane = threadIdx.x % warp_threads;
  for_each_key(keys, count, [&](typename Order::Word key) {
    const auto field = order.field(key) >> order.begin_bit;
#pragma unroll
    for (unsigned turn = 0; turn < places; ++turn) {
      const unsigned column = lane ^ turn;
      const unsigned digit = static_cast<unsigned>(field >> column % places * digit_bits) % digits;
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

  // The last block to get here sees every block's counts.
  __syncthreads();
  bool is_last = false;
  if (threadIdx.x == 0) {
    __threadfence();
    is_last = atomicAdd(&plan->histogram_blocks_done, 1) == gridDim.x - 1;
    __threadfence();
  }
  if (__syncthreads_or(is_last)) make_plan<histogram_threads>(*plan, keys, count, order, counters);
}

}  // namespace warpbook::detail::radix_sort
