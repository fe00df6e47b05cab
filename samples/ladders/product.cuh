// The sizes and the reference of the two matrix products.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <cuda/cmath>
#include <optional>
#include <string>

#include "matrix.cuh"
#include "test_util.h"
#include "test_util/ladder.cuh"

// C has m rows and n columns, and each of its values is a sum of k products.
class ProductShape {
 public:
  explicit ProductShape(test_util::Program& program) {
    program.add_number("--size", size, "m, n and k", 1, max_extent);
    program.add_number("--m", m_, "rows of the product, in place of --size", 1, max_extent);
    program.add_number("--n", n_, "columns of the product, in place of --size", 1, max_extent);
    program.add_number("--k", k_, "terms in each sum, in place of --size", 1, max_extent);
  }

  [[nodiscard]] int m() const { return m_.value_or(size); }
  [[nodiscard]] int n() const { return n_.value_or(size); }
  [[nodiscard]] int k() const { return k_.value_or(size); }

  [[nodiscard]] std::string text() const {
    return test_util::concat("m = ", m(), ", n = ", n(), ", k = ", k());
  }

  [[nodiscard]] test_util::Work work() const {
    return test_util::Work::flops(2.0 * m() * n() * k());
  }

  // A, B, and C twice: a step's and the reference's.
  template <class T>
  [[nodiscard]] test_util::MemoryBytes memory() const {
    const double bytes =
        MatrixBuffer<T>::bytes(m() + n(), k()) + 2 * MatrixBuffer<T>::bytes(m(), n());
    return {bytes, bytes};
  }

  int size = 4096;

 private:
  static constexpr int max_extent = 32768;

  std::optional<int> m_;
  std::optional<int> n_;
  std::optional<int> k_;
};

template <class T>
MatrixBuffer<T> random_matrix(int rows, int columns, std::uint64_t seed) {
  return {rows, columns, test_util::random_values<T>(std::size_t{1} * rows * columns, seed)};
}

// The definition, in double precision. The host would need minutes for the default size.
template <class T>
__global__ void multiply_in_double(Matrix<T> a, Matrix<T> b, bool is_b_transposed, Matrix<T> c) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (!c.contains(row, column)) return;
  double sum = 0;
  for (int k = 0; k < a.columns; ++k) {
    const float factor = is_b_transposed ? b(column, k) : b(k, column);
    sum += static_cast<double>(static_cast<float>(a(row, k))) * factor;
  }
  c(row, column) = static_cast<float>(sum);
}

template <class T>
MatrixBuffer<T> reference_product(Matrix<T> a, Matrix<T> b, bool is_b_transposed) {
  MatrixBuffer<T> c(a.rows, is_b_transposed ? b.rows : b.columns);
  const dim3 blocks(cuda::ceil_div(c.matrix.columns, 16), cuda::ceil_div(c.matrix.rows, 16));
  multiply_in_double<<<blocks, dim3(16, 16)>>>(a, b, is_b_transposed, c.matrix);
  WARPBOOK_CHECK(cudaGetLastError());
  WARPBOOK_CHECK(cudaDeviceSynchronize());
  return c;
}
