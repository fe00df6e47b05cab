// A block's exact sum of doubles.
//
// No type is wide enough to add doubles exactly, so each is cut into five 16-bit digits, which are
// added to 32-bit counters by atomics. A lane has a column of its own, in one bank of shared
// memory, and shares it only with that lane of the other warps. So every value costs the same, and
// none needs double-precision arithmetic.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/warp.cuh"
#include "warpbook/detail/exact_sum/accumulator.cuh"

namespace warpbook::detail {

// To be declared __shared__.
class DoubleBins {
 public:
  using Sum = LongAccumulator<double>;
  // A counter takes 2^16 digits, from 8 threads. Half allows for the input's ragged ends.
  static constexpr std::uint64_t values_per_thread = 1U << 12U;

  // The whole block calls it. It holds a barrier.
  __device__ void clear() {
    for (unsigned row = own_warp(); row < rows; row += exact_sum_threads / warp_threads) {
      counters_[row][own_lane()] = 0;
    }
    if (threadIdx.x == 0) infinities_ = 0;
    __syncthreads();
  }

  __device__ __forceinline__ void add(double value) {
    const unsigned upper = __double2hiint(value);
    const unsigned low = __double2loint(value);
    const bool is_negative = upper >> 31U != 0;
    const unsigned biased_exponent = upper >> 20U & 0x7FFU;
    const unsigned fraction = upper & 0xFFFFFU;
    if (biased_exponent == 0x7FF) {
      const unsigned own_sign = is_negative ? saw_minus_infinity : saw_plus_infinity;
      atomicOr(&infinities_,
               (fraction | low) == 0 ? own_sign : saw_plus_infinity | saw_minus_infinity);
    }

    // A subnormal has no leading 1, and the unit of the lowest normal exponent.
    const unsigned high = biased_exponent == 0 ? fraction : fraction | 0x100000U;
    const unsigned exponent = max(biased_exponent, 1U);
    const unsigned shift = exponent % exact_digit_bits;
    const unsigned words[] = {low << shift, __funnelshift_l(low, high, shift),
                              __funnelshift_l(high, 0, shift)};
    const unsigned row = (is_negative ? Sum::block_digits : 0) + exponent / exact_digit_bits;
#pragma unroll
    for (unsigned i = 0; i < 5; ++i) {
      const unsigned digit = i % 2 == 0 ? words[i / 2] & 0xFFFFU : words[i / 2] >> 16U;
      atomicAdd(&counters_[row + i][own_lane()], digit);
    }
  }

  // The whole block calls it, after a barrier. A thread totals each digit.
  __device__ __forceinline__ void add_to(Sum& sum) const {
    if (threadIdx.x == 0 && infinities_ != 0) atomicOr(&sum.infinities, infinities_);
    const unsigned digit = threadIdx.x;
    if (digit >= Sum::block_digits) return;
    std::int64_t units = 0;
#pragma unroll 8
    for (unsigned turn = 0; turn < warp_threads; ++turn) {
      const unsigned column = turn ^ own_lane();  // So that no two lanes meet in a bank.
      units +=
          std::int64_t{counters_[digit][column]} - counters_[Sum::block_digits + digit][column];
    }
    sum.add(digit, units);
  }

 private:
  // The digits of the positive values, then those of the negative ones.
  static constexpr unsigned rows = 2 * Sum::block_digits;

  unsigned counters_[rows][warp_threads];
  unsigned infinities_;
};

}  // namespace warpbook::detail
