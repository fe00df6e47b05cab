// Multiplies two float matrices in steps, from a thread for each value to nearly cuBLAS's speed.
//
// clang-format off
//   nvcc -O2 -arch=native -Icommon samples/ladders/matmul/ladder_matmul.cu -lcublas -o ladder_matmul
// clang-format on

#include <cublas_v2.h>

#include <string>

#include "../product.cuh"
#include "problem.cuh"
#include "test_util/cublas.h"

// The steps, in order. To add one, include its file here.
#include "1_naive.cuh"
#include "2_coalesced.cuh"
#include "3_shared_tiles.cuh"
#include "4_register_tiles.cuh"
#include "5_async_copies.cuh"
#include "6_taller_tiles.cuh"
#include "7_edges_once.cuh"

// cuBLAS stores matrices by columns, so it sees each of ours transposed. Ask it for C' = B' A'.
void call_cublas(cublasHandle_t blas, const Problem& problem) {
  const auto& [a, b, c, stream] = problem;
  const float one = 1;
  const float zero = 0;
  WARPBOOK_CHECK(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, c.columns, c.rows, a.columns, &one,
                             b.data, b.pitch, a.data, a.pitch, &zero, c.data, c.pitch));
}

int main(int argc, char** argv) {
  test_util::Ladder<Problem> ladder(
      "Multiplies float matrices in steps, each faster than the one before.");
  ProductShape shape(ladder);

  return ladder.run(argc, argv, [&] {
    ladder.start("--size", shape.size, [&] { return shape.memory<float>(); });
    const auto a = random_matrix<float>(shape.m(), shape.k(), ladder.seed());
    const auto b = random_matrix<float>(shape.k(), shape.n(), ~ladder.seed());
    const auto expected = reference_product(a.matrix, b.matrix, /*is_b_transposed=*/false);
    MatrixBuffer<float> c(shape.m(), shape.n());
    cudaStream_t stream = ladder.stream();
    const Problem problem{a.matrix, b.matrix, c.matrix, stream};

    test_util::CublasHandle blas;
    WARPBOOK_CHECK(cublasCreate(blas.out()));
    WARPBOOK_CHECK(cublasSetStream(blas, stream));

    // The products have random signs, so a partial sum stays below 3 sqrt(k). Each rounding is off
    // by at most 2^-24 of that. Their signs are random too, so k of them stay below 5 sqrt(k) times
    // one. A step that rounds its inputs to TF32 is outside this bound.
    const test_util::Tolerance tolerance{15 * 0x1p-24 * shape.k()};
    const auto verify = [&](const std::string& step) {
      test_util::expect_on_device(step, c.memory, expected.memory, tolerance);
    };
    ladder.climb("a product of floats, with " + shape.text(), problem, shape.work(),
                 {"cuBLAS", [&] { call_cublas(blas, problem); }},
                 {[&] { c.memory.poison(); }, verify});
  });
}
