// Keeps the compiler from combining our code with the user's code that made a value.
//
// Older versions of ptxas lose a negation that feeds two 32-bit minima or maxima, and compare and
// widen a negated 8- or 16-bit value wrongly: known defects 44 and 45 in docs/known-defects.md.
// Their reproducers pass from CUDA 13.4 on, but only 13.5 has been searched for variants.
#pragma once

#include <cuda/std/type_traits>

namespace warpbook::detail {

// The same value. In those compilers, an integer of up to 32 bits costs one instruction.
template <class T>
__host__ __device__ __forceinline__ T opaque(T value) {
#if defined(__CUDA_ARCH__) && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < 1305
  if constexpr (cuda::std::is_integral_v<T> && sizeof(T) <= 4 && !cuda::std::is_same_v<T, bool>) {
    unsigned bits = static_cast<cuda::std::make_unsigned_t<T>>(value);
    // ptxas sees through an empty asm, but it cannot tell that this is an exclusive or with 0.
    asm("{ .reg .u32 zero; mov.u32 zero, %%dynamic_smem_size; shr.u32 zero, zero, 31;"
        "  xor.b32 %0, %0, zero; }"
        : "+r"(bits));
    return static_cast<T>(bits);
  }
#endif
  return value;
}

}  // namespace warpbook::detail
