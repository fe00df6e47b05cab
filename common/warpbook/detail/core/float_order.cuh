// Maps a float's bits to an unsigned number with NumPy's order. Both zeros give the number of +0,
// and every NaN gives all ones, which is above +inf.
//
// A sort keeps the integer units busy and the float units idle, so those find the NaNs.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

#include "warpbook/detail/core/float16.h"
#include "warpbook/detail/core/pack.cuh"

namespace warpbook::detail {

template <class Float>
inline constexpr std::uint64_t infinity_bits = std::is_same_v<Float, double>   ? 0x7FF0000000000000
                                               : std::is_same_v<Float, float>  ? 0x7F800000
                                               : std::is_same_v<Float, __half> ? 0x7C00
                                                                               : 0x7F80;

// Adding +0 turns -0 into +0. CUDA's float addition and its 16-bit maximum turn any NaN into the
// canonical one, which has every bit set but the sign.
template <class Float>
__device__ __forceinline__ std::uint32_t canonical_bits(std::uint32_t bits, std::uint32_t zero) {
  if constexpr (is_float16<Float>) {
#if __CUDA_ARCH__ < 800  // These GPUs would emulate that maximum.
    const std::uint32_t magnitude = (bits | zero) & 0x7FFFU;
    return magnitude > infinity_bits<Float> ? 0x7FFF : magnitude == 0 ? 0 : bits;
#else
    // As a pair whose other half is +0, since the result then needs no widening.
    using Pair = std::conditional_t<std::is_same_v<Float, __half>, __half2, __nv_bfloat162>;
    const Pair sum = __hadd2(same_bits<Pair>(bits), same_bits<Pair>(zero));
    return same_bits<std::uint32_t>(__hmax2(sum, sum));
#endif
  } else {
    float sum = 0;  // Under --use_fast_math, a plain + would flush subnormals to zero.
    asm("add.rn.f32 %0, %1, %2;"
        : "=f"(sum)
        : "f"(__uint_as_float(bits)), "f"(__uint_as_float(zero)));
    return __float_as_uint(sum);
  }
}

// All of a float's bits if its sign bit is set, or else none.
template <class Float>
__device__ __forceinline__ std::uint32_t sign_mask(std::uint32_t bits) {
  std::uint32_t mask = static_cast<std::int32_t>(bits) >> 31;
  // A selector of 9 fills its byte with the top bit of byte 1, which __byte_perm cannot do.
  if constexpr (is_float16<Float>) asm("prmt.b32 %0, %1, 0, 0x4499;" : "=r"(mask) : "r"(bits));
  return mask;
}

// A negative float falls as its bits rise, so those are inverted. Any other gets its sign bit set.
// `zero` is 0, which a caller may hide from the compiler. The bits of `flip` are inverted in the
// result, which costs less here than afterwards.
template <class Float, class Word>
__device__ __forceinline__ Word ordered_float_bits(Word bits, Word zero, Word flip = 0) {
  constexpr Word sign = Word{1} << (8 * sizeof(Float) - 1);
  if constexpr (std::is_same_v<Float, double>) {
    // A double's NaN keeps its payload through arithmetic, so it needs a test.
    const bool is_negative = same_bits<double>(bits) < same_bits<double>(zero);
    const bool is_number = is_negative || same_bits<double>(bits) >= same_bits<double>(zero);
    return is_number ? (bits | sign) ^ (is_negative ? ~flip : flip) : ~flip;
  } else {
    const Word canonical = canonical_bits<Float>(bits, zero);
    return canonical ^ (sign_mask<Float>(canonical) | sign) ^ flip;
  }
}

}  // namespace warpbook::detail
