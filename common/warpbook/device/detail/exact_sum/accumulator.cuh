// A fixed-point number wide enough to hold any sum of floats exactly, and its rounding to a float.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <cuda/std/limits>

namespace warpbook::detail {

// Digit d counts units of 2^(16 d - 150), of which any float with an exponent field of 16 d or more
// is a whole multiple. A digit may be negative and far wider than 16 bits: carries come last.
struct LongAccumulator {
  static constexpr int digit_bits = 16;
  static constexpr int lowest_exponent = -150;
  static constexpr int float_digits = 256 / digit_bits;  // Those that an exponent field can name.
  static constexpr int digit_count = float_digits + 2;

  static constexpr unsigned saw_plus_infinity = 1;
  static constexpr unsigned saw_minus_infinity = 2;  // A NaN counts as both.

  std::int64_t digits[digit_count];
  unsigned infinities;
};

// Under --use_fast_math a cast would flush subnormal floats to zero. These two never do.
__device__ inline double widen(float value) {
  double wide = 0;
  asm("cvt.f64.f32 %0, %1;" : "=d"(wide) : "f"(value));
  return wide;
}

__device__ inline float narrow(double wide) {
  float value = 0;
  asm("cvt.rn.f32.f64 %0, %1;" : "=f"(value) : "d"(wide));
  return value;
}

// To the nearest float, and a tie to the even one.
__device__ __forceinline__ float round_to_float(const LongAccumulator& sum) {
  using Limits = cuda::std::numeric_limits<float>;
  if (sum.infinities == LongAccumulator::saw_plus_infinity) return Limits::infinity();
  if (sum.infinities == LongAccumulator::saw_minus_infinity) return -Limits::infinity();
  if (sum.infinities != 0) return Limits::quiet_NaN();

  constexpr int bits = LongAccumulator::digit_bits;
  constexpr std::int64_t base = std::int64_t{1} << bits;
  // After the carries every digit is from 0 to base - 1, and `top` has the rest and the sign.
  int digits[LongAccumulator::digit_count];
  std::int64_t top = 0;
#pragma unroll
  for (int d = 0; d < LongAccumulator::digit_count; ++d) {
    top += sum.digits[d];
    digits[d] = static_cast<int>(top & (base - 1));
    top >>= bits;
  }

  // Takes digits from the top until it has well over a float's 24 bits. If anything nonzero is
  // left, an odd last bit says so: that is all that the rounding needs to know of it.
  int exponent = LongAccumulator::lowest_exponent + bits * LongAccumulator::digit_count;
  bool is_inexact = false;
#pragma unroll
  for (int d = LongAccumulator::digit_count - 1; d >= 0; --d) {
    if (llabs(top) < std::int64_t{1} << 32U) {
      top = top * base + digits[d];
      exponent -= bits;
    } else {
      is_inexact = is_inexact || digits[d] != 0;
    }
  }
  return narrow(scalbn(static_cast<double>(is_inexact ? top | 1 : top), exponent));
}

}  // namespace warpbook::detail
