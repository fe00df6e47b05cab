// Long segments, first launch: counts the digits at every place, in one read of the keys.
//
// Each digit has a row of 32 counters, one in each bank of shared memory, and a lane adds only to
// its own column or a neighbour's. At any moment neighbours work on different places, and column c
// counts place c % places. So no two lanes ever meet in a bank, whatever the keys are.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/build.h"
#include "warpbook/detail/key_order.cuh"
#include "warpbook/detail/launcher.cuh"
#include "warpbook/detail/pack.cuh"
#include "warpbook/detail/scratch.h"
#include "warpbook/detail/sorting/long_segments.cuh"
#include "warpbook/detail/sorting/steps.cuh"
#include "warpbook/detail/warp.cuh"

namespace warpbook::detail::sorting {

inline constexpr int histogram_threads = 1024;

// The block calls use(key) once for each. Several loads of 16 bytes a thread are in flight.
template <class Key, class Use>
__device__ __forceinline__ void for_each_key(const Key* keys, unsigned count, Use use) {
  const auto [head, tail] = detail::packed_part(keys, count);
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

// Counts each digit of a field. A dot product of bytes picks a digit and makes its counter's
// address in one instruction.
template <int Places, class Word>
__device__ __forceinline__ void count_field(unsigned* counters, Word field) {
  constexpr unsigned row_bytes = warp_threads * sizeof(unsigned);
#pragma unroll
  for (unsigned turn = 0; turn < Places; ++turn) {
    const unsigned column = own_lane() ^ turn;
    const unsigned half = column % Places < 4 ? field : std::uint64_t{field} >> 32U;
    const unsigned weights = row_bytes << column % Places % 4 * digit_bits;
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
  constexpr int places = Order::max_places;
  if (segments.is_listed()) wait_for_previous_kernel();  // A whole array can be read at once.
  __shared__ unsigned counters[digits * warp_threads];

  const std::uint64_t tiles = segments.tile_count();
  const std::uint64_t slots = tiles * segments.tile_size;
  const std::uint64_t share = divide_up(slots, gridDim.x * line_bytes) * line_bytes;
  const std::uint64_t end = min((blockIdx.x + 1) * share, slots);
  Differences<Word> differences;
  for (std::uint64_t slot = blockIdx.x * share; slot < end;) {
    const unsigned number =
        segments.is_listed() ? segments.tile(slot / segments.tile_size).segment : 0;
    const LongSegment segment = segments.segment(number);
    const std::uint64_t first_slot = std::uint64_t{segment.first_tile} * segments.tile_size;
    const std::uint64_t offset = min(slot - first_slot, segment.length);
    const unsigned count = min(end - first_slot, segment.length) - offset;
    slot = first_slot + divide_up(segment.length, segments.tile_size) * segments.tile_size;

    const Key first_key = keys[segment.begin];
    __syncthreads();
    for (int i = threadIdx.x; i < digits * warp_threads; i += histogram_threads) counters[i] = 0;
    __syncthreads();
    const Word first_field = order.field(first_key) >> order.begin_bit;
    sorting::for_each_key(keys + segment.begin + offset, count, [&](Word key) {
      const Word field = order.field(key) >> order.begin_bit;
      differences.add(field, first_field);
      count_field<places>(counters, field);
    });
    __syncthreads();

    wait_for_previous_kernel();
    for (int i = threadIdx.x; i < digits * places; i += histogram_threads) {
      const int digit = i / places;
      unsigned total = 0;
      for (int first = 0; first < warp_threads; first += places) {
        total += counters[digit * warp_threads + (i + first) % warp_threads];
      }
      if (total != 0) atomicAdd(segments.counts_of(number, i % places) + digit, total);
    }
  }

  wait_for_previous_kernel();
  __shared__ unsigned of_warps[histogram_threads / warp_threads];
  const Variation variation = differences.in_block(of_warps);
  if (threadIdx.x == 0) atomicOr(&progress->variation.bits, variation.bits);
  if (look_back_words == nullptr) return;
  for (std::uint64_t i = blockIdx.x * histogram_threads + threadIdx.x; i < tiles * digits;
       i += std::uint64_t{gridDim.x} * histogram_threads) {
    look_back_words[i] = 0;
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::sorting
