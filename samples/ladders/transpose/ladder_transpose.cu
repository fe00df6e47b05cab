// Transposes a matrix in steps, from scattered stores to nearly the speed of a copy.
//
// clang-format off
//   nvcc -O2 -arch=native -Icommon samples/ladders/transpose/ladder_transpose.cu -o ladder_transpose
// clang-format on

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "problem.cuh"

// The steps, in order. To add one, include its file here.
#include "1_naive.cuh"
#include "2_shared_tile.cuh"
#include "3_padding.cuh"
#include "4_packs.cuh"

// Sixteen rows at a time, because the host's caches suffer from scattered stores too.
std::vector<float> transpose_on_host(const std::vector<float>& in, std::size_t rows) {
  const std::size_t columns = in.size() / rows;
  std::vector<float> out(in.size());
  for (std::size_t top = 0; top < rows; top += 16) {
    for (std::size_t column = 0; column < columns; ++column) {
      for (std::size_t row = top; row < std::min(rows, top + 16); ++row) {
        out[column * rows + row] = in[row * columns + column];
      }
    }
  }
  return out;
}

int main(int argc, char** argv) {
  constexpr int max_extent = 1 << 20;
  int columns = 16384;
  std::optional<int> given_rows;
  test_util::Ladder<Problem> ladder(
      "Transposes a matrix in steps, each faster than the one before.");
  ladder.add_number("--size", columns, "columns of the input", 1, max_extent);
  ladder.add_number("--rows", given_rows, "rows of the input, if it is not square", 1, max_extent);

  return ladder.run(argc, argv, [&] {
    ladder.start("--size", columns, [&] {
      const double bytes = MatrixBuffer<float>::bytes(given_rows.value_or(columns) + 3, columns);
      return test_util::MemoryBytes{3 * bytes, 3 * bytes};
    });
    const int rows = given_rows.value_or(columns);
    const auto host =
        test_util::random_values<float>(std::size_t{1} * rows * columns, ladder.seed());
    const MatrixBuffer<float> in(rows, columns, host);
    const MatrixBuffer<float> expected(columns, rows, transpose_on_host(host, rows));
    MatrixBuffer<float> out(columns, rows);
    cudaStream_t stream = ladder.stream();
    const Problem problem{in.matrix, out.matrix, stream};

    const std::size_t bytes = host.size() * sizeof(float);
    const auto copy = [&] {
      WARPBOOK_CHECK(cudaMemcpyAsync(out.matrix.data, in.matrix.data, bytes,
                                     cudaMemcpyDeviceToDevice, stream));
    };
    const auto verify = [&](const std::string& step) {
      test_util::expect_on_device(step, out.memory, expected.memory);
    };
    ladder.climb(test_util::concat("the transpose of ", rows, " by ", columns, " floats"), problem,
                 test_util::Work::bytes(2.0 * bytes),
                 {"a copy", copy, test_util::Entrant::sets_the_pace},
                 {[&] { out.memory.poison(); }, verify});
  });
}
