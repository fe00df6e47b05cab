// Counting straight into the totals, for far more slots than shared memory holds.
//
// Atomic additions to one address in global memory go one at a time, so a common value would stall
// the whole GPU. Each block therefore samples its chunk of the values, and counts the slots that it
// saw in shared memory. The clock salts the sample and the hash, so that a common slot is nearly
// always among them, whatever the input. The counts do not depend on it.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/count.cuh"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/core/grid.cuh"
#include "warpbook/detail/core/grid_stride.cuh"
#include "warpbook/detail/histogram/slots.cuh"

namespace warpbook::detail::histogram {

inline constexpr unsigned golden_ratio =
    0x9E3779B9U;  // Its multiples spread evenly, as Knuth shows.

// A hash table in which a slot has two entries to choose from.
struct Cache {
  static constexpr int index_bits = 12;
  static constexpr unsigned size = 1U << index_bits;
  static constexpr unsigned samples = size / 2;
  static constexpr unsigned longest_chunk = 1U << 17U;
  static constexpr unsigned unclaimed = ~0U;

  unsigned slots[size];
  unsigned counts[size];
  unsigned salt;

  __device__ static unsigned entry_for(unsigned salted_slot, int choice) {
    return salted_slot * golden_ratio << (choice * index_bits) >> (32 - index_bits);
  }

  __device__ __forceinline__ void claim(unsigned slot) {
    const unsigned owner = atomicCAS(&slots[entry_for(slot ^ salt, 0)], unclaimed, slot);
    if (owner == unclaimed || owner == slot) return;
    atomicCAS(&slots[entry_for(slot ^ salt, 1)], unclaimed, slot);
  }

  // Whether the slot has an entry.
  __device__ __forceinline__ bool count(unsigned slot, unsigned own_salt) {
    const unsigned salted = slot ^ own_salt;
    const unsigned entry = entry_for(salted, slots[entry_for(salted, 0)] == slot ? 0 : 1);
    if (slots[entry] != slot) return false;
    atomicAdd(&counts[entry], 1);
    return true;
  }
};

inline namespace WARPBOOK_DETAIL_BUILD {

template <int Threads, class Iterator, class SlotOf>
__global__ void __launch_bounds__(Threads, 1)
    count_through_cache(Iterator values, AnyCount count, SlotOf slot_of, unsigned chunk_size,
                        Totals totals) {
  wait_for_previous_kernel();
  const std::uint64_t first = std::uint64_t{blockIdx.x} * chunk_size;
  if (first >= count.read()) return;
  const auto size = static_cast<unsigned>(min(count.read() - first, std::uint64_t{chunk_size}));
  const Iterator chunk = detail::advanced(values, first);

  auto& cache = dynamic_shared<Cache>();
  slot_of.prepare();
  for (unsigned i = threadIdx.x; i < Cache::size; i += Threads) {
    cache.slots[i] = Cache::unclaimed;
    cache.counts[i] = 0;
  }
  if (threadIdx.x == 0) cache.salt = (static_cast<unsigned>(clock()) + blockIdx.x) * golden_ratio;
  __syncthreads();
  const unsigned salt = cache.salt;
  for (unsigned i = threadIdx.x; i < Cache::samples; i += Threads) {
    cache.claim(slot_of(detail::value_at(chunk, __umulhi(i * golden_ratio + salt, size))));
  }
  __syncthreads();
  detail::for_each_value<Threads, 1>(chunk, size, Share{0, 1}, [&](auto value) {
    const unsigned slot = slot_of(value);
    if (!cache.count(slot, salt)) totals.add(slot, 1);
  });
  __syncthreads();
  for (unsigned i = threadIdx.x; i < Cache::size; i += Threads) {
    if (cache.counts[i] != 0) totals.add(cache.slots[i], cache.counts[i]);
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::histogram
