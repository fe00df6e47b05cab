// Takes the softmax of each row of a matrix, a row to a warp, with cub::WarpReduce.
//
//   nvcc -Icommon samples/collectives/warp_softmax.cu -o warp_softmax

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cub/warp/warp_reduce.cuh>
#include <iostream>
#include <limits>
#include <vector>

#include "reference/collectives.h"
#include "test_util.h"

constexpr int warp_threads = 32;
constexpr int block_warps = 4;
constexpr unsigned all_lanes = 0xFFFFFFFF;

// The usual mistake is to use WarpReduce's result in every lane. Only lane 0 has it; the others
// hold leftovers that look plausible.
__device__ float from_lane_0(float value) { return __shfl_sync(all_lanes, value, 0); }

__global__ void softmax(const float* logits, int rows, int columns, float* shares) {
  using WarpReduce = cub::WarpReduce<float>;
  __shared__ WarpReduce::TempStorage storage[block_warps];  // Each warp needs its own.
  const int warp = threadIdx.x / warp_threads;
  const int lane = threadIdx.x % warp_threads;

  const int row = blockIdx.x * block_warps + warp;
  if (row >= rows) return;  // A whole warp may leave. One lane of it may not.
  const float* const in = logits + static_cast<std::size_t>(row) * columns;
  float* const out = shares + static_cast<std::size_t>(row) * columns;

  // A lane past the end of a short row brings the operator's identity.
  float highest = -INFINITY;
  for (int i = lane; i < columns; i += warp_threads) highest = fmaxf(highest, in[i]);
  const auto higher = [](float a, float b) { return fmaxf(a, b); };
  highest = from_lane_0(WarpReduce(storage[warp]).Reduce(highest, higher));
  __syncwarp();  // Before the storage is used again.

  // Taking the highest from every logit changes no share, and keeps expf from overflowing.
  float total = 0;
  for (int i = lane; i < columns; i += warp_threads) total += expf(in[i] - highest);
  total = from_lane_0(WarpReduce(storage[warp]).Sum(total));

  for (int i = lane; i < columns; i += warp_threads) out[i] = expf(in[i] - highest) / total;
}

// The logits are within a factor of 2 of each other, so their differences are exact. expf is good
// to 2 epsilons, above and below the line; each addition and the division lose less than one.
std::vector<double> error_bounds(std::vector<double> shares, int columns) {
  const int additions = columns / warp_threads + 5;
  for (double& share : shares) {
    share *= (2 + 2 + additions + 1) * std::numeric_limits<float>::epsilon();
  }
  return shares;
}

int main(int argc, char** argv) {
  int columns = 1000;
  int rows = 37;
  std::uint64_t seed = 1;
  test_util::Program program("Takes the softmax of each row with cub::WarpReduce.");
  program.add_number("--size", columns, "logits in a row", 1, 1 << 20);
  program.add_number("--rows", rows, "how many rows", 1, 1 << 30);
  program.add_seed(seed);

  return program.run(argc, argv, [&] {
    test_util::select_device(program);
    const std::size_t count = static_cast<std::size_t>(rows) * columns;
    const double bytes = test_util::bytes_of<float>(count);
    test_util::require_memory(2 * bytes, 6 * bytes);
    std::vector<float> host_logits = test_util::random_values<float>(count, seed);
    for (float& logit : host_logits) logit = 100 + 8 * logit;  // expf(100) is infinite.

    const test_util::DeviceBuffer<float> logits(host_logits);
    const test_util::DeviceBuffer<float> shares(count);
    const int blocks = (rows + block_warps - 1) / block_warps;
    softmax<<<blocks, block_warps * warp_threads>>>(logits.data(), rows, columns, shares.data());
    WARPBOOK_CHECK(cudaGetLastError());

    const std::vector<float> actual = shares.to_host();
    const std::vector<double> expected = reference::softmax(host_logits, columns);
    const std::vector<double> bounds = error_bounds(expected, columns);
    test_util::expect_near("shares", actual, expected, bounds);

    const auto row_0 = host_logits.begin();
    const std::size_t best = std::max_element(row_0, row_0 + columns) - row_0;
    std::cout << rows << " rows of " << columns << " logits\n"
              << "row 0 gives most to column " << best << ": "
              << test_util::guaranteed_digits(actual[best], expected[best], bounds[best]) << '\n';
  });
}
