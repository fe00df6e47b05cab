// A fixed-point number wide enough to hold any sum of floats or doubles exactly, and its rounding.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <cuda/atomic>
#include <cuda/std/limits>
#include <type_traits>

namespace warpbook::detail {

inline constexpr int exact_sum_threads = 256;
inline constexpr int exact_digit_bits = 16;

inline constexpr unsigned saw_plus_infinity = 1;
inline constexpr unsigned saw_minus_infinity = 2;  // A NaN counts as both.

// Digit d counts units of 2^(16 d + lowest_exponent), of which any value with a biased exponent of
// 16 d or more is a whole multiple. A digit may be negative and far wider than 16 bits: carries
// come last.
template <class Float>
struct LongAccumulator {
  static constexpr bool is_double = std::is_same_v<Float, double>;
  static constexpr int lowest_exponent = is_double ? -1075 : -150;
  // Those that a block adds to. A double's significand reaches four past the one of its exponent.
  static constexpr int block_digits =
      is_double ? 2048 / exact_digit_bits + 4 : 256 / exact_digit_bits;
  static constexpr int digit_count = block_digits + 32 / exact_digit_bits;

  // In two halves, so that no number of blocks can overflow a digit.
  __device__ void add(int digit, std::int64_t units) {
    using Digit = cuda::atomic_ref<std::int64_t, cuda::thread_scope_device>;
    if (units == 0) return;
    Digit(digits[digit]).fetch_add(units & 0xFFFFFFFF, cuda::memory_order_relaxed);
    Digit(digits[digit + 32 / exact_digit_bits])
        .fetch_add(units >> 32U, cuda::memory_order_relaxed);
  }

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

// To the nearest Float, and a tie to the even one. It overwrites the digits. Those outside
// `lowest` to `highest` are zero, and one thread would take microseconds over them.
template <class Float>
__device__ __forceinline__ Float round_once(LongAccumulator<Float>& sum, int lowest, int highest) {
  using Limits = cuda::std::numeric_limits<Float>;
  using Sum = LongAccumulator<Float>;
  if (sum.infinities == saw_plus_infinity) return Limits::infinity();
  if (sum.infinities == saw_minus_infinity) return -Limits::infinity();
  if (sum.infinities != 0) return Limits::quiet_NaN();

  // After the carries every digit is from 0 to 2^16 - 1, and `top` has the rest and the sign.
  std::int64_t top = 0;
#pragma unroll 1
  for (int d = lowest; d <= highest; ++d) {
    top += sum.digits[d];
    sum.digits[d] = top & 0xFFFF;
    top >>= exact_digit_bits;
  }

  // Takes bits from the top until it has well over a Float's. If anything nonzero is left, an odd
  // last bit says so: that is all that the rounding needs to know of it. A double needs 55 bits, so
  // `top` can take only a byte at a time.
  constexpr int step = Sum::is_double ? 8 : exact_digit_bits;
  constexpr std::int64_t enough = std::int64_t{1} << (Sum::is_double ? 55 : 32);
  int exponent = Sum::lowest_exponent + exact_digit_bits * (highest + 1);
  bool is_inexact = false;
#pragma unroll 1
  for (int d = highest; d >= lowest; --d) {
#pragma unroll
    for (int shift = exact_digit_bits - step; shift >= 0; shift -= step) {
      const int bits = static_cast<int>(sum.digits[d]) >> shift & ((1 << step) - 1);
      if (llabs(top) < enough) {
        top = top * (1 << step) + bits;
        exponent -= step;
      } else {
        is_inexact = is_inexact || bits != 0;
      }
    }
  }
  // Either the cast or narrow() rounds, never both. A subnormal sum needs no rounding at all.
  const double nearest = scalbn(static_cast<double>(is_inexact ? top | 1 : top), exponent);
  if constexpr (Sum::is_double) {
    return nearest;
  } else {
    return narrow(nearest);
  }
}

}  // namespace warpbook::detail
