// Takes the mean and the median of groups of any sizes, empty ones too, with
// cub::DeviceSegmentedReduce and cub::DeviceSegmentedSort.
//
//   nvcc -Icommon samples/collectives/segmented_statistics.cu -o segmented_statistics

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <iostream>
#include <vector>

#include "reference/collectives.h"
#include "test_util.h"

constexpr int block_threads = 128;

// An empty group has neither a mean nor a middle value to read. It gets zeros.
__global__ void summarise(const std::int64_t* sums, const int* sorted, const int* offsets,
                          int groups, double* means, double* medians) {
  const int group = blockIdx.x * blockDim.x + threadIdx.x;
  if (group >= groups) return;
  const int* const values = sorted + offsets[group];
  const int count = offsets[group + 1] - offsets[group];
  means[group] = count == 0 ? 0 : static_cast<double>(sums[group]) / count;
  const int lower = (count - 1) / 2;
  const int upper = count / 2;  // The same, if the count is odd.
  medians[group] = count == 0 ? 0 : 0.5 * values[lower] + 0.5 * values[upper];
}

// Group g is from offsets[g] to offsets[g + 1], so there is one more offset than groups.
reference::GroupStatistics statistics_on_device(const std::vector<int>& host_values,
                                                const std::vector<int>& host_offsets) {
  const int groups = host_offsets.size() - 1;
  const test_util::DeviceBuffer<int> values(host_values);
  const test_util::DeviceBuffer<int> offsets(host_offsets);
  const int* const begins = offsets.data();
  const int* const ends = begins + 1;
  const test_util::DeviceBuffer<std::int64_t> sums(groups);  // CUB adds in the output's type.
  const test_util::DeviceBuffer<int> sorted(values.size());

  // Each algorithm is called twice, with the same arguments. Given no scratch, it only sets
  // `bytes`.
  const auto sum = [&](void* scratch, std::size_t& bytes) {
    WARPBOOK_CHECK(cub::DeviceSegmentedReduce::Sum(scratch, bytes, values.data(), sums.data(),
                                                   groups, begins, ends));
  };
  // Given hundreds of groups, this waits for the stream, so a graph cannot capture it.
  // DeviceSegmentedRadixSort never waits.
  const auto sort = [&](void* scratch, std::size_t& bytes) {
    WARPBOOK_CHECK(cub::DeviceSegmentedSort::SortKeys(scratch, bytes, values.data(), sorted.data(),
                                                      values.size(), groups, begins, ends));
  };
  std::size_t sum_bytes = 0;
  std::size_t sort_bytes = 0;
  sum(nullptr, sum_bytes);
  sort(nullptr, sort_bytes);

  // The usual mistake is a second call whose scratch is still null. It does nothing, and reports
  // success. These two run one after the other on the stream, so they can share theirs.
  const test_util::DeviceBuffer<std::byte> scratch(std::max(sum_bytes, sort_bytes));
  sum(scratch.data(), sum_bytes);
  sort(scratch.data(), sort_bytes);

  const test_util::DeviceBuffer<double> means(groups);
  const test_util::DeviceBuffer<double> medians(groups);
  summarise<<<(groups + block_threads - 1) / block_threads, block_threads>>>(
      sums.data(), sorted.data(), offsets.data(), groups, means.data(), medians.data());
  WARPBOOK_CHECK(cudaGetLastError());
  return {means.to_host(), medians.to_host()};
}

// Cuts at random places. Every fifth cut is made twice, which leaves an empty group.
std::vector<int> random_offsets(int size, int groups, test_util::Random& random) {
  std::vector<int> offsets(groups + 1);
  for (int& offset : offsets) offset = random.below(size + 1);
  std::sort(offsets.begin(), offsets.end());
  offsets.front() = 0;
  for (int cut = 3; cut < groups; cut += 5) offsets[cut] = offsets[cut - 1];
  offsets.back() = size;
  return offsets;
}

int main(int argc, char** argv) {
  int size = 100003;
  int groups = 1000;
  std::uint64_t seed = 1;
  test_util::Program program("Takes each group's mean and median with CUB's segmented algorithms.");
  program.add_number("--size", size, "how many values in all", 0, 1 << 28);
  program.add_number("--groups", groups, "how many groups", 1, 1 << 28);
  program.add_seed(seed);

  return program.run(argc, argv, [&] {
    test_util::select_device(program);
    const double bytes =
        3 * test_util::bytes_of<int>(size) + 6 * test_util::bytes_of<double>(groups);
    test_util::require_memory(bytes, bytes);
    // A group's sum may pass 32 bits. It stays exact in a double, so the results must be equal.
    test_util::Random random(seed);
    const auto values = test_util::random_positive_integers<int>(size, 1 << 25, random.bits());
    const std::vector<int> offsets = random_offsets(size, groups, random);

    const reference::GroupStatistics actual = statistics_on_device(values, offsets);
    const reference::GroupStatistics expected = reference::group_statistics(values, offsets);
    test_util::expect_equal("means", actual.means, expected.means);
    test_util::expect_equal("medians", actual.medians, expected.medians);

    std::cout << size << " values in " << groups << " groups\n";
    for (int group = 0; group < std::min(groups, 5); ++group) {
      const int count = offsets[group + 1] - offsets[group];
      std::cout << "group " << group << ": " << count << " values";
      if (count > 0) {
        std::cout << ", mean " << test_util::exact_digits(actual.means[group]) << ", median "
                  << test_util::exact_digits(actual.medians[group]);
      }
      std::cout << '\n';
    }
  });
}
