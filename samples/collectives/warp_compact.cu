// Keeps the positive values of each row, in order, with cub::WarpScan. The rows are short, so each
// gets a logical warp of 8 lanes, and a real warp works on four at once.
//
//   nvcc -Icommon samples/collectives/warp_compact.cu -o warp_compact

#include <cstddef>
#include <cstdint>
#include <cub/warp/warp_scan.cuh>
#include <iostream>
#include <vector>

#include "reference/collectives.h"
#include "test_util.h"

// Only a power of two splits a warp. With any other width CUB expects one logical warp in each.
constexpr int row_lanes = 8;
constexpr int block_rows = 16;

// Packs the kept values at the front of each row of `kept`, and says how many there are.
__global__ void keep_positive(const int* values, int rows, int columns, int* kept, int* counts) {
  using WarpScan = cub::WarpScan<int, row_lanes>;
  __shared__ WarpScan::TempStorage storage[block_rows];  // One for each logical warp.
  const int logical_warp = threadIdx.x / row_lanes;
  const int lane = threadIdx.x % row_lanes;
  const int row = blockIdx.x * block_rows + logical_warp;
  const std::size_t row_start = static_cast<std::size_t>(row) * columns;

  // The usual mistake is to loop while a lane's own column is in the row. Lanes then drop out of
  // the last scan, which needs them all. Here they stay, with nothing to keep.
  int count = 0;
  for (int first = 0; first < columns; first += row_lanes) {
    const int column = first + lane;
    const int value = row < rows && column < columns ? values[row_start + column] : 0;
    const int keeps = value > 0 ? 1 : 0;

    // Unlike WarpReduce's result, the scan's total reaches every lane.
    int kept_before = 0;
    int kept_in_tile = 0;
    WarpScan(storage[logical_warp]).ExclusiveSum(keeps, kept_before, kept_in_tile);
    __syncwarp();  // Before the storage is used again.

    if (keeps == 1) kept[row_start + count + kept_before] = value;
    count += kept_in_tile;
  }
  if (row < rows && lane == 0) counts[row] = count;
}

void compact_and_check(const std::vector<int>& host_values, int rows, int columns) {
  const test_util::DeviceBuffer<int> values(host_values);
  test_util::DeviceBuffer<int> kept(values.size());
  kept.fill_bytes(0);  // No kept value is 0, so the rest of each row must stay so.
  const test_util::DeviceBuffer<int> counts(rows);
  keep_positive<<<(rows + block_rows - 1) / block_rows, block_rows * row_lanes>>>(
      values.data(), rows, columns, kept.data(), counts.data());
  WARPBOOK_CHECK(cudaGetLastError());

  const reference::KeptValues expected = reference::keep_positive(host_values, columns);
  const std::vector<int> actual = kept.to_host();
  const std::vector<int> actual_counts = counts.to_host();
  test_util::expect_equal("kept values", actual, expected.values);
  test_util::expect_equal("counts", actual_counts, expected.counts);

  const std::vector<int> row_0(host_values.begin(), host_values.begin() + columns);
  const std::vector<int> kept_of_row_0(actual.begin(), actual.begin() + actual_counts[0]);
  std::cout << test_util::first_few("row 0", row_0)
            << test_util::first_few("kept of row 0", kept_of_row_0)
            << test_util::first_few("kept, by row", actual_counts);
}

int main(int argc, char** argv) {
  int columns = 21;
  int rows = 101;
  std::uint64_t seed = 1;
  test_util::Program program(
      "Keeps the positive values of each row, in order, with cub::WarpScan.");
  program.add_number("--size", columns, "values in a row", 1, 1 << 20);
  program.add_number("--rows", rows, "how many rows", 1, 1 << 30);
  program.add_seed(seed);

  return program.run(argc, argv, [&] {
    test_util::select_device(program);
    const std::size_t count = static_cast<std::size_t>(rows) * columns;
    const double bytes = test_util::bytes_of<int>(count + rows);
    test_util::require_memory(2 * bytes, 4 * bytes);
    std::vector<int> values = test_util::random_positive_integers<int>(count, 199, seed);
    for (int& value : values) value -= 100;
    std::cout << rows << " rows of " << columns << " values\n";
    compact_and_check(values, rows, columns);
  });
}
