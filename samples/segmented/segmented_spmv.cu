// Multiplies a sparse matrix by a vector in one call of warpbook::segmented_reduce. An iterator
// makes each product as it is read, so the products are never stored.
//
//   nvcc -arch=sm_75 -Icommon samples/segmented/segmented_spmv.cu -o segmented_spmv

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <vector>

#include "reference/reduce.h"
#include "reference/segmented.h"
#include "test_util.h"
#include "test_util/offsets.h"
#include "warpbook/device/segmented_reduce.cuh"

// Compressed sparse rows. Row r has the entries from row_offsets[r] up to row_offsets[r + 1].
struct CsrMatrix {
  std::vector<int> row_offsets;
  std::vector<int> columns;
  std::vector<float> entries;
};

struct Product {
  const float* entries;
  const int* columns;
  const float* x;

  __host__ __device__ float operator()(int i) const { return entries[i] * x[columns[i]]; }
};

std::vector<float> multiply_on_device(const CsrMatrix& matrix, const std::vector<float>& host_x) {
  const test_util::DeviceBuffer<int> row_offsets(matrix.row_offsets);
  const test_util::DeviceBuffer<int> columns(matrix.columns);
  const test_util::DeviceBuffer<float> entries(matrix.entries);
  const test_util::DeviceBuffer<float> x(host_x);
  const test_util::DeviceBuffer<float> y(row_offsets.size() - 1);
  const test_util::Stream stream;
  warpbook::Workspace workspace(stream);  // Owns the scratch. Keep one for all of a stream's calls.

  // Blocks take equal shares of the work, however unevenly the rows divide it.
  const auto products = thrust::make_transform_iterator(
      thrust::counting_iterator<int>(0), Product{entries.data(), columns.data(), x.data()});
  const warpbook::RaggedSegments rows(row_offsets.data(), y.size(), entries.size());
  WARPBOOK_CHECK(warpbook::segmented_reduce(products, rows, y.data(), warpbook::Sum{}, workspace));
  WARPBOOK_CHECK(cudaStreamSynchronize(stream));
  return y.to_host();
}

void multiply_and_check(const CsrMatrix& matrix, const std::vector<float>& x) {
  const std::vector<float> y = multiply_on_device(matrix, x);

  std::vector<double> products(matrix.entries.size());  // Of two floats, so they are exact.
  for (std::size_t i = 0; i < products.size(); ++i) {
    products[i] = static_cast<double>(matrix.entries[i]) * x[matrix.columns[i]];
  }
  // On the GPU each is rounded once, and then by the additions that segmented_reduce.cuh allows.
  const auto error_bound = [](const std::vector<double>& row) {
    return reference::sum_error_bound<float>(row, 1 + 65 + (row.size() >> 18U));
  };
  const std::vector<int>& offsets = matrix.row_offsets;
  const auto expected = reference::per_segment(products, offsets, reference::sum<double>);
  const auto bounds = reference::per_segment(products, offsets, error_bound);
  test_util::expect_near("y", y, expected, bounds);

  int longest = 0;
  for (std::size_t row = 0; row < y.size(); ++row) {
    longest = std::max(longest, offsets[row + 1] - offsets[row]);
  }
  std::cout << y.size() << " x " << x.size() << " matrix with " << products.size()
            << " entries, up to " << longest << " in a row\n";
  for (std::size_t row = 0; row < std::min<std::size_t>(y.size(), 6); ++row) {
    std::cout << "y[" << row
              << "] = " << test_util::guaranteed_digits(y[row], expected[row], bounds[row])
              << ", from a row of " << offsets[row + 1] - offsets[row] << '\n';
  }
}

int main(int argc, char** argv) {
  int size = 1000003;
  int columns = 100000;
  std::uint64_t seed = 1;
  test_util::Program program(
      "Multiplies a CSR matrix by a vector with warpbook::segmented_reduce.");
  program.add_number("--size", size, "how many entries, in rows of random lengths");
  program.add_number("--columns", columns, "how many columns", 1);
  program.add_seed(seed);

  return program.run(argc, argv, [&] {
    test_util::select_device(program);
    const double bytes =
        2.2 * test_util::bytes_of<float>(size) + test_util::bytes_of<float>(columns);
    test_util::require_memory(bytes, 2.2 * bytes);

    test_util::Random random(seed);
    CsrMatrix matrix;
    matrix.row_offsets = test_util::skewed_offsets<int>(size, random.bits());
    matrix.entries = test_util::random_values<float>(size, random.bits());
    matrix.columns.resize(size);
    for (int& column : matrix.columns) column = random.below(columns);
    multiply_and_check(matrix, test_util::random_values<float>(columns, random.bits()));
  });
}
