// The instructions with which one warp uses the tensor cores.
#pragma once

#include "problem.cuh"

namespace mma {

// For an older GPU the functions below are empty, and the ladder never launches their kernels.
#if __CUDA_ARCH__ >= 800
inline constexpr bool is_present = true;
#else
inline constexpr bool is_present = false;
#endif

// A lane's share of 16 by 16 values: a pair from each quarter of 8 by 8.
struct Fragment {
  unsigned pairs[4];
};

// ldmatrix. Lane l names the pack in row l % 16 and column l / 16, in shared memory.
__device__ inline Fragment load(const Pack<Bf16>& pack) {
  Fragment fragment{};
  auto& pairs = fragment.pairs;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(pairs[0]), "=r"(pairs[1]), "=r"(pairs[2]), "=r"(pairs[3])
               : "r"(static_cast<unsigned>(__cvta_generic_to_shared(&pack)))
               : "memory");
  return fragment;
}

// Adds the product of a and the transpose of b to 16 by 16 sums. An instruction does 8 columns.
__device__ inline void multiply_add(const Fragment& a, const Fragment& b, float (&sums)[8]) {
  if constexpr (is_present) {
    for (int half = 0; half < 2; ++half) {
      float* const four = sums + 4 * half;
      asm("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 "
          "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
          : "+f"(four[0]), "+f"(four[1]), "+f"(four[2]), "+f"(four[3])
          : "r"(a.pairs[0]), "r"(a.pairs[1]), "r"(a.pairs[2]), "r"(a.pairs[3]), "r"(b.pairs[half]),
            "r"(b.pairs[half + 2]));
    }
  }
}

// Stores a warp's 16 rows of sums. In each 8 columns, lane l holds columns 2 (l % 4) and the next,
// first of row l / 4 and then of the row 8 below it.
template <int Count>
__device__ void store(const float (&sums)[Count], Matrix<Bf16> c, int top, int left) {
  const int lane = threadIdx.x % 32;
#pragma unroll
  for (int i = 0; i < Count; i += 2) {
    const int row = top + i % 4 / 2 * 8 + lane / 4;
    const int column = left + i / 4 * 8 + 2 * (lane % 4);
    if (c.contains(row, column + 1)) {
      reinterpret_cast<__nv_bfloat162&>(c(row, column)) =
          __floats2bfloat162_rn(sums[i], sums[i + 1]);
    } else if (c.contains(row, column)) {
      c(row, column) = sums[i];
    }
  }
}

}  // namespace mma
