// Long segments, first launch: counts the digits at every digit index, in one read of the keys.
//
// Each digit has 32 counters, one in each bank of shared memory, and a lane adds only to its own
// column or a neighbour's. At any moment neighbours work on different digit indices, and column c
// counts index c % key_digits. So no two lanes ever meet in a bank, whatever the keys are.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <cuda/cmath>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/core/key_order.cuh"
#include "warpbook/detail/core/pack.cuh"
#include "warpbook/detail/core/scratch.h"
#include "warpbook/detail/core/warp.cuh"
#include "warpbook/detail/sort/long_segments.cuh"
#include "warpbook/detail/sort/pass_schedule.cuh"

namespace warpbook::detail::sort {

inline constexpr int histogram_threads = 1024;

// The block calls use(key) once for each. Several loads of 16 bytes a thread are in flight.
template <class Key, class Use>
__device__ __forceinline__ void for_each_key(const Key* keys, unsigned count, Use use) {
  const auto [head, tail] = detail::packed_range(keys, count);
  const auto* const packs = reinterpret_cast<const uint4*>(keys + head);
  const unsigned pack_count = (tail - head) / pack_size<Key>;
  constexpr int loads = 4;
#pragma unroll 1
  for (unsigned first = threadIdx.x; first < pack_count; first += loads * histogram_threads) {
    const unsigned left = pack_count - first;
    uint4 loaded[loads]{};
#pragma unroll
    for (unsigned i = 0; i < loads; ++i) {
      if (i * histogram_threads < left) {
        loaded[i] = (packs + first)[std::size_t{i} * histogram_threads];
      }
    }
#pragma unroll
    for (unsigned i = 0; i < loads; ++i) {
      if (i * histogram_threads >= left) break;
      const auto pack = detail::same_bits<Pack<Key>>(loaded[i]);
#pragma unroll
      for (const Key key : pack.values) use(key);
    }
  }
  if (threadIdx.x < head) use(keys[threadIdx.x]);
  if (tail + threadIdx.x < count) use(keys[tail + threadIdx.x]);
}

// Counts each digit of a key's ordered bits. A dot product of bytes picks a digit and makes its
// counter's address in one instruction.
template <int KeyDigits, class Word>
__device__ __forceinline__ void count_key_digits(unsigned* counters, Word bits) {
  constexpr unsigned digit_bytes = warp_threads * sizeof(unsigned);
#pragma unroll
  for (unsigned turn = 0; turn < KeyDigits; ++turn) {
    const unsigned column = own_lane() ^ turn;
    const unsigned half = column % KeyDigits < 4 ? bits : std::uint64_t{bits} >> 32U;
    const unsigned weights = digit_bytes << column % KeyDigits % 4 * digit_bits;
    const unsigned offset = __dp4a(half, weights, column * unsigned{sizeof(unsigned)});
    atomicAdd(reinterpret_cast<unsigned*>(reinterpret_cast<char*>(counters) + offset), 1);
  }
}

inline namespace WARPBOOK_DETAIL_BUILD {

// Each block takes an equal share of the tiles' slots, and a share must be under 2^32. The blocks
// also zero the look-back's words.
template <class Order, class Key = typename Order::Key>
__global__ void __launch_bounds__(histogram_threads, 1)
    count_digits(const Key* keys, LongSegments segments, Order order, Progress* progress,
                 std::uint64_t* look_back_words) {
  using Word = typename Order::Word;
  constexpr int key_digits = Order::max_digits;
  segments.fit_tiles_to_count();
  if (segments.is_listed()) wait_for_previous_kernel();  // A whole array can be read at once.
  __shared__ unsigned counters[radix * warp_threads];

  const std::uint64_t tiles = segments.tile_count();
  const std::uint64_t slots = tiles * segments.tile_size;
  const std::uint64_t share =
      cuda::ceil_div<std::uint64_t>(slots, gridDim.x * line_bytes) * line_bytes;
  const std::uint64_t end = min((blockIdx.x + 1) * share, slots);
  Differences<Word> differences;
  for (std::uint64_t slot = blockIdx.x * share; slot < end;) {
    const unsigned number =
        segments.is_listed() ? segments.tile(slot / segments.tile_size).segment : 0;
    const LongSegment segment = segments.segment(number);
    const std::uint64_t first_slot = std::uint64_t{segment.first_tile} * segments.tile_size;
    const std::uint64_t offset = min(slot - first_slot, segment.length);
    const unsigned count = min(end - first_slot, segment.length) - offset;
    slot = first_slot +
           cuda::ceil_div<std::uint64_t>(segment.length, segments.tile_size) * segments.tile_size;

    const Key first_key = keys[segment.begin];
    __syncthreads();
    for (int i = threadIdx.x; i < radix * warp_threads; i += histogram_threads) counters[i] = 0;
    __syncthreads();
    const Word first_bits = order.ordered_bits(first_key) >> order.begin_bit;
    for_each_key(keys + segment.begin + offset, count, [&](Word key) {
      const Word bits = order.ordered_bits(key) >> order.begin_bit;
      differences.add(bits, first_bits);
      count_key_digits<key_digits>(counters, bits);
    });
    __syncthreads();

    wait_for_previous_kernel();
    for (int i = threadIdx.x; i < radix * key_digits; i += histogram_threads) {
      const int digit = i / key_digits;
      unsigned total = 0;
      for (int first = 0; first < warp_threads; first += key_digits) {
        total += counters[digit * warp_threads + (i + first) % warp_threads];
      }
      if (total != 0) atomicAdd(segments.counts_of(number, i % key_digits) + digit, total);
    }
  }

  wait_for_previous_kernel();
  __shared__ unsigned of_warps[histogram_threads / warp_threads];
  const Variation variation = differences.in_block(of_warps);
  if (threadIdx.x == 0) atomicOr(&progress->variation.bits, variation.bits);
  if (look_back_words == nullptr) return;
  for (std::uint64_t i = blockIdx.x * histogram_threads + threadIdx.x; i < tiles * radix;
       i += std::uint64_t{gridDim.x} * histogram_threads) {
    look_back_words[i] = 0;
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::sort
