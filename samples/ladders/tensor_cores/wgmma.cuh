// wgmma: four warps, called a warpgroup, multiply tiles straight from shared memory. It exists only
// in machine code for sm_90a.
#pragma once

#include <cstdint>

#include "problem.cuh"

namespace wgmma {

// For another GPU the functions below are empty, and the ladder never launches their kernels.
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
inline constexpr bool is_present = true;
#else
inline constexpr bool is_present = false;
#endif

// A thread's share of 64 by 256 sums. Each warp has 16 of the rows, laid out as mma::store expects.
using Sums = float[128];

// Tells the instruction where a tile is, and that it is laid out as the TMA leaves it.
__device__ inline std::uint64_t describe(const Bf16* tile) {
  const std::uint64_t address = __cvta_generic_to_shared(tile) % (1U << 18U) / 16;
  const std::uint64_t eight_rows = 8 * 128 / 16;  // Both are in units of 16 bytes.
  const std::uint64_t swizzle_128_bytes = 1;
  return address | eight_rows << 32U | swizzle_128_bytes << 62U;
}

#define EIGHT_SUMS(i)                                                             \
  "+f"(sums[(i)]), "+f"(sums[(i) + 1]), "+f"(sums[(i) + 2]), "+f"(sums[(i) + 3]), \
      "+f"(sums[(i) + 4]), "+f"(sums[(i) + 5]), "+f"(sums[(i) + 6]), "+f"(sums[(i) + 7])

// Starts to add the product of 64 by 16 values of A and 256 by 16 of B. The last five operands say:
// add to the sums, negate neither factor, and transpose neither.
__device__ __forceinline__ void start(std::uint64_t a, std::uint64_t b, Sums& sums) {
  if constexpr (is_present) {
    asm volatile(
        "wgmma.mma_async.sync.aligned.m64n256k16.f32.bf16.bf16 {"
        "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, "
        "%12, %13, %14, %15, %16, %17, %18, %19, %20, %21, %22, %23, "
        "%24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, "
        "%36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, "
        "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, "
        "%60, %61, %62, %63, %64, %65, %66, %67, %68, %69, %70, %71, "
        "%72, %73, %74, %75, %76, %77, %78, %79, %80, %81, %82, %83, "
        "%84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95, "
        "%96, %97, %98, %99, %100, %101, %102, %103, %104, %105, %106, %107, "
        "%108, %109, %110, %111, %112, %113, %114, %115, %116, %117, %118, %119, "
        "%120, %121, %122, %123, %124, %125, %126, %127"
        "}, %128, %129, 1, 1, 1, 0, 0;"
        : EIGHT_SUMS(0), EIGHT_SUMS(8), EIGHT_SUMS(16), EIGHT_SUMS(24), EIGHT_SUMS(32),
          EIGHT_SUMS(40), EIGHT_SUMS(48), EIGHT_SUMS(56), EIGHT_SUMS(64), EIGHT_SUMS(72),
          EIGHT_SUMS(80), EIGHT_SUMS(88), EIGHT_SUMS(96), EIGHT_SUMS(104), EIGHT_SUMS(112),
          EIGHT_SUMS(120)
        : "l"(a), "l"(b)
        : "memory");
  }
}

#undef EIGHT_SUMS

// Adds the product of 64 rows of A and 256 of B, each of 64 values, and waits until that is done.
__device__ __forceinline__ void multiply_add(const Bf16* a, const Bf16* b, Sums& sums) {
  if constexpr (is_present) {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");  // Orders earlier uses of the sums.
#pragma unroll
    for (int k = 0; k < 64; k += 16) start(describe(a + k), describe(b + k), sums);
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
    asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
#pragma unroll
    for (float& sum : sums) asm volatile("" : "+f"(sum));  // The compiler must not read one sooner.
  }
}

}  // namespace wgmma
