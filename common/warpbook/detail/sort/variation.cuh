// Finds the digits that a sort can leave out, from how the keys differ from the first of them.
//
// A digit that never varies tells no keys apart. Nor does one that always differs exactly as the
// digit above it does. That covers the copies of the sign in small integers, so from -1,000 to
// 1,000 three digits are left of eight. It also covers the zeros at the end of round floats.
#pragma once

#include <cuda_runtime.h>

#include "warpbook/detail/core/key_order.cuh"
#include "warpbook/detail/core/warp.cuh"

namespace warpbook::detail::sort {

// Two masks with a bit for each digit index. Those of more keys are joined by OR.
struct Variation {
  static constexpr int max_digits = 8;

  unsigned bits;  // Where a digit varies; above that, where it varies unlike the next.

  [[nodiscard]] __host__ __device__ unsigned digits_to_sort() const {
    return bits & bits >> max_digits;
  }
};

template <class Word>
class Differences {
 public:
  // Both are ordered bits, shifted down to bit 0.
  __device__ void add(Word bits, Word first_bits) {
    const Word difference = bits ^ first_bits;
    from_first_ |= difference;
    from_next_digit_ |= difference ^ difference >> digit_bits;
  }

  // The whole warp calls it.
  [[nodiscard]] __device__ __forceinline__ Variation in_warp() const {
    return {warp_or(nonzero_bytes(from_first_) | nonzero_bytes(from_next_digit_)
                                                     << Variation::max_digits)};
  }

  // The whole block calls it, and lends it a word of shared memory for each warp. It holds one
  // barrier, and needs another before the next call.
  template <int Warps>
  [[nodiscard]] __device__ __forceinline__ Variation in_block(unsigned (&of_warps)[Warps]) const {
    Variation all = in_warp();
    if (own_lane() == 0) of_warps[own_warp()] = all.bits;
    __syncthreads();
#pragma unroll
    for (const unsigned bits : of_warps) all.bits |= bits;
    return all;
  }

 private:
  __device__ static unsigned nonzero_bytes(Word word) {
    unsigned bits = 0;
#pragma unroll
    for (unsigned byte = 0; byte < sizeof(Word); ++byte) {
      if ((word >> byte * digit_bits) % radix != 0) bits |= 1U << byte;
    }
    return bits;
  }

  Word from_first_ = 0;
  Word from_next_digit_ = 0;
};

}  // namespace warpbook::detail::sort
