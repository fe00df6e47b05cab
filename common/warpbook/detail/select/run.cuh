// One thread's consecutive items in a selection. It holds them in registers, so that its warp can
// close up the chosen ones in the shared memory that they came from.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "warpbook/detail/pack.cuh"
#include "warpbook/detail/warp.cuh"

namespace warpbook::detail {

// How many items of `item_bytes` fit in `bytes`, if a run of Widest must be read in wide accesses
// that start in different banks of shared memory.
template <class Widest>
constexpr unsigned select_run_size(std::size_t bytes, std::size_t item_bytes) {
  constexpr unsigned least = std::min(pack_size<Widest>, 2U);
  unsigned size = std::clamp<std::size_t>(bytes / item_bytes, least, 60);
  while (size % least != 0 || size % (2 * pack_size<Widest>) == 0) --size;
  return size;
}

// A bit for each item of a run.
template <unsigned Size>
using RunMask = std::conditional_t < Size<32, std::uint32_t, std::uint64_t>;

__device__ inline unsigned count_bits(std::uint32_t mask) { return __popc(mask); }
__device__ inline unsigned count_bits(std::uint64_t mask) { return __popcll(mask); }

// A warp's stretch of the input.
struct StripItems {
  std::uint64_t first;
  unsigned count;  // At least 1. Only the last strip is not full.
  bool is_last;

  template <unsigned Size>
  [[nodiscard]] __device__ unsigned in_run() const {
    return min(count - min(count, own_lane() * Size), Size);
  }

  template <unsigned Size>
  [[nodiscard]] __device__ RunMask<Size> run_mask() const {
    return (RunMask<Size>{1} << in_run<Size>()) - 1;
  }
};

// A whole warp learns how its lanes' counts add up.
struct LaneSums {
  unsigned before;
  unsigned total;

  __device__ explicit LaneSums(unsigned own) {
    const unsigned through = sum_up_to_lane<warp_threads>(own, own_lane());
    before = through - own;
    total = from_lane(through, warp_threads - 1);
  }
};

template <class T, unsigned Size>
struct HeldRun {
  T items[Size];

  // A __syncwarp() must follow before any lane writes the strip.
  __device__ __forceinline__ explicit HeldRun(const T* strip) {
    constexpr unsigned aligned = Size & (0 - Size);
    using Packed = Pack<T, (aligned < pack_size<T> ? aligned : pack_size<T>)>;
    const auto* const packs = reinterpret_cast<const Packed*>(strip + own_lane() * Size);
#pragma unroll
    for (unsigned first = 0; first < Size; first += Packed::size) {
      const Packed pack = packs[first / Packed::size];
#pragma unroll
      for (unsigned i = 0; i < Packed::size; ++i) items[first + i] = pack.values[i];
    }
  }

  __device__ __forceinline__ void write(RunMask<Size> chosen, T* to) const {
    if (chosen == 0) return;
#pragma unroll
    for (unsigned i = 0; i < Size; ++i) {
      if ((chosen >> i & 1U) != 0) *to++ = items[i];
    }
  }
};

}  // namespace warpbook::detail
