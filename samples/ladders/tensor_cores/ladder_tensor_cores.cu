// Multiplies two bfloat16 matrices in steps, from ordinary multiply-adds to Hopper's wgmma. That
// instruction needs sm_90a, which -arch=native does not give.
//
// clang-format off
//   nvcc -O2 -arch=native -gencode=arch=compute_90a,code=sm_90a -Icommon samples/ladders/tensor_cores/ladder_tensor_cores.cu -lcublas -o ladder_tensor_cores
// clang-format on

#include <cublas_v2.h>

#include <string>

#include "../product.cuh"
#include "problem.cuh"
#include "test_util/cublas.h"

// The steps, in order. To add one, include its file here.
#include "1_cuda_cores.cuh"
#include "2_with_wmma.cuh"
#include "3_pipeline.cuh"
#include "4_ldmatrix.cuh"
#include "5_warpgroups.cuh"
#include "6_specialised.cuh"
#include "7_bands.cuh"
#include "8_persistent.cuh"
#include "9_async_stores.cuh"

// cuBLAS stores matrices by columns, so it sees each of ours transposed. Ask it for C' = B A'.
void call_cublas(cublasHandle_t blas, const Problem& problem) {
  const auto& [a, b, c, multiprocessors, stream] = problem;
  const float one = 1;
  const float zero = 0;
  WARPBOOK_CHECK(cublasGemmEx(blas, CUBLAS_OP_T, CUBLAS_OP_N, c.columns, c.rows, a.columns, &one,
                              b.data, CUDA_R_16BF, b.pitch, a.data, CUDA_R_16BF, a.pitch, &zero,
                              c.data, CUDA_R_16BF, c.pitch, CUBLAS_COMPUTE_32F,
                              CUBLAS_GEMM_DEFAULT));
}

int main(int argc, char** argv) {
  test_util::Ladder<Problem> ladder(
      "Multiplies bfloat16 matrices in steps, each faster than the one before.");
  ProductShape shape(ladder);

  return ladder.run(argc, argv, [&] {
    ladder.start("--size", shape.size, [&] { return shape.memory<Bf16>(); });
    const auto a = random_matrix<Bf16>(shape.m(), shape.k(), ladder.seed());
    const auto b = random_matrix<Bf16>(shape.n(), shape.k(), ~ladder.seed());
    const auto expected = reference_product(a.matrix, b.matrix, /*is_b_transposed=*/true);
    MatrixBuffer<Bf16> c(shape.m(), shape.n());
    cudaStream_t stream = ladder.stream();
    const Problem problem{a.matrix, b.matrix, c.matrix, ladder.gpu().multiProcessorCount, stream};

    test_util::CublasHandle blas;
    WARPBOOK_CHECK(cublasCreate(blas.out()));
    WARPBOOK_CHECK(cublasSetStream(blas, stream));
    // Otherwise cuBLAS may round partial sums to bfloat16.
    WARPBOOK_CHECK(cublasSetMathMode(blas, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));

    // The inputs are multiples of 2^-7 with random signs, so every partial sum is a multiple of
    // 2^-14 and far below 2^10. A float holds it exactly, and the check needs no tolerance.
    const auto verify = [&](const std::string& step) {
      test_util::expect_on_device(step, c.memory, expected.memory);
    };
    const test_util::Entrant peer{"cuBLAS", [&] { call_cublas(blas, problem); },
                                  test_util::Entrant::solves_the_problem,
                                  test_util::Architecture::sm_80};
    ladder.climb("a product of bfloat16 values, with " + shape.text(), problem, shape.work(), peer,
                 {[&] { c.memory.poison(); }, verify});
  });
}
