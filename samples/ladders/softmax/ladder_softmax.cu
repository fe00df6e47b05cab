// Takes the softmax of long rows in steps, from reading each row three times to reading it once.
//
//   nvcc -O2 -arch=native -Icommon samples/ladders/softmax/ladder_softmax.cu -o ladder_softmax

#include <algorithm>
#include <cstddef>
#include <limits>
#include <string>
#include <vector>

#include "problem.cuh"
#include "reference/collectives.h"

// The steps, in order. To add one, include its file here.
#include "1_three_kernels.cuh"
#include "2_online.cuh"
#include "3_registers.cuh"
#include "4_cluster.cuh"

// A row's logits lie within 8 of its centre. The centres are as far out as 200, where a step that
// does not subtract the maximum overflows or underflows.
std::vector<float> make_logits(int rows, int columns, std::uint64_t seed) {
  test_util::Random random(seed);
  std::vector<float> logits(std::size_t{1} * rows * columns);
  for (auto row = logits.begin(); row != logits.end(); row += columns) {
    const float centre = 200 * random.value<float>();
    std::generate_n(row, columns, [&] { return centre + 8 * random.value<float>(); });
    if (row == logits.begin()) {
      row[columns - 1] = centre + 14;  // So a sum that misses it is far off.
    }
  }
  return logits;
}

// In double precision, one row at a time.
void softmax_on_host(std::vector<float>& values, int columns) {
  for (auto row = values.begin(); row != values.end(); row += columns) {
    const std::vector<double> shares = reference::softmax({row, row + columns}, columns);
    std::copy(shares.begin(), shares.end(), row);
  }
}

int main(int argc, char** argv) {
  int rows = 2048;
  int columns = 131072;
  test_util::Ladder<Problem> ladder("Takes a softmax in steps, each faster than the one before.");
  ladder.add_number("--size", columns, "how many logits a row has", 1, 1 << 24);
  ladder.add_number("--rows", rows, "how many rows", 1, 1 << 24);

  return ladder.run(argc, argv, [&] {
    ladder.start("--rows", rows, [&] {
      const double bytes = MatrixBuffer<float>::bytes(rows, columns);
      return test_util::MemoryBytes{3 * bytes + 8.0 * rows, 3 * bytes + 12.0 * columns};
    });
    std::vector<float> host = make_logits(rows, columns, ladder.seed());
    const MatrixBuffer<float> logits(rows, columns, host);
    softmax_on_host(host, columns);
    const MatrixBuffer<float> expected(rows, columns, host);
    MatrixBuffer<float> shares(rows, columns);
    test_util::DeviceBuffer<float> scratch(std::size_t{2} * rows);
    cudaStream_t stream = ladder.stream();
    const Problem problem{logits.matrix, shares.matrix, scratch.data(), stream};

    const std::size_t bytes = host.size() * sizeof(float);
    const auto copy = [&] {
      WARPBOOK_CHECK(cudaMemcpyAsync(shares.matrix.data, logits.matrix.data, bytes,
                                     cudaMemcpyDeviceToDevice, stream));
    };
    const auto poison = [&] {
      shares.memory.poison();
      scratch.poison();
    };
    // The relative error, in units of epsilon. With 256 or more threads for a row, each does up to
    // columns / 256 additions. The rest covers __expf, which is off by up to 40 here, and the
    // merges.
    const double epsilons = columns / 256.0 + 128;
    const test_util::Tolerance tolerance{0, epsilons * std::numeric_limits<float>::epsilon()};
    const auto verify = [&](const std::string& step) {
      test_util::expect_on_device(step, shares.memory, expected.memory, tolerance);
    };
    ladder.climb(test_util::concat("the softmax of ", rows, " rows of ", columns, " floats"),
                 problem, test_util::Work::bytes(2.0 * bytes),
                 {"a copy", copy, test_util::Entrant::sets_the_pace}, {poison, verify});
  });
}
