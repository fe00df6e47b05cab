// A block's exact sum of floats.
//
// A thread keeps a double for each bin of 16 exponents. The floats in one bin are whole multiples
// of one unit, each below 2^39 units, so a double's 53 bits add 2^14 of them with no rounding. That
// costs the same few instructions for any value.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/exact_sum/accumulator.cuh"

namespace warpbook::detail {

// To be declared __shared__. The bins fill 32 KiB, and one bin's sum over a block stays below 2^61.
class FloatBins {
 public:
  using Sum = LongAccumulator<float>;
  // Half of what a bin can take, which allows for the input's ragged ends.
  static constexpr std::uint64_t values_per_thread = 1U << 13U;

  __device__ void clear() {
#pragma unroll
    for (auto& bin : bins_) bin[threadIdx.x] = 0;
  }

  __device__ void add(float value) {
    const unsigned exponent = __float_as_uint(value) >> 23U & 0xFFU;
    bins_[exponent / exact_digit_bits][threadIdx.x] += widen(value);
  }

  // The whole block calls it, after a barrier. Half a warp totals each bin.
  __device__ __forceinline__ void add_to(Sum& sum) const {
    constexpr unsigned sharing = exact_sum_threads / Sum::block_digits;
    const int bin = threadIdx.x / sharing;
    const double per_unit = scalbn(1.0, -Sum::lowest_exponent - exact_digit_bits * bin);
    std::int64_t units = 0;
    unsigned infinities = 0;
#pragma unroll 4
    for (unsigned column = threadIdx.x % sharing; column < exact_sum_threads; column += sharing) {
      const double partial = bins_[bin][column];
      if (isfinite(partial)) {
        units += static_cast<std::int64_t>(partial * per_unit);
      } else {
        if (!(partial < 0)) infinities |= saw_plus_infinity;
        if (!(partial > 0)) infinities |= saw_minus_infinity;
      }
    }
    if (infinities != 0) atomicOr(&sum.infinities, infinities);
#pragma unroll
    for (unsigned step = 1; step < sharing; step *= 2) units += __shfl_xor_sync(~0U, units, step);
    if (threadIdx.x % sharing == 0) sum.add(bin, units);
  }

 private:
  double bins_[Sum::block_digits][exact_sum_threads];  // A thread's column stays in its own banks.
};

}  // namespace warpbook::detail
