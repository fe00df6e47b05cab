// Counts temperatures, stored as signed bytes, in even bins and between edges with
// cub::DeviceHistogram. The comments name its traps.
//
//   nvcc -Icommon samples/histogram/histogram_cub.cu -o histogram_cub

#include <thrust/iterator/transform_iterator.h>

#include <cstddef>
#include <cstdint>
#include <cub/device/device_histogram.cuh>
#include <iostream>
#include <numeric>
#include <vector>

#include "reference/histogram.h"
#include "test_util.h"

// Trap 1: CUB gets negative bytes wrong, and narrow levels can overflow. So each value is widened
// on its way in, and the levels are int too. docs/known-defects.md has the details.
struct Widen {
  __host__ __device__ int operator()(std::int8_t value) const { return value; }
};

// Given no scratch, a call only sets `bytes`.
// Trap 2: past 256 bins, each block counts in a copy of its own in that scratch. The call then
// slows down many times, and a million bins take gigabytes.
template <class Call>
void run_with_scratch(const Call& call, cudaStream_t stream) {
  std::size_t bytes = 0;
  WARPBOOK_CHECK(call(nullptr, bytes));
  const test_util::DeviceBuffer<std::byte> scratch(bytes);
  WARPBOOK_CHECK(call(scratch.data(), bytes));
  WARPBOOK_CHECK(cudaStreamSynchronize(stream));
}

void check_and_print(const char* name, const std::vector<int>& counts,
                     const reference::Histogram& expected, int values) {
  test_util::expect_equal<std::int64_t>(name, {counts.begin(), counts.end()}, expected.counts);

  // Trap 3: a value outside the bins is dropped without a word. That includes one equal to the last
  // level, which NumPy puts in the last bin.
  const int dropped = values - std::accumulate(counts.begin(), counts.end(), 0);
  std::cout << test_util::first_few(name, counts) << dropped << " values were in no bin\n";
}

void count_and_check(const std::vector<std::int8_t>& host_temperatures) {
  const int count = host_temperatures.size();
  const test_util::DeviceBuffer<std::int8_t> temperatures(host_temperatures);
  const auto widened = thrust::make_transform_iterator(temperatures.data(), Widen{});
  const test_util::Stream stream;
  constexpr auto half_open = reference::LastEdge::excluded;

  // Trap 4: CUB asks for the number of levels, or edges, which is one more than the bins.
  constexpr int bins = 8;
  constexpr int low = -40;
  constexpr int high = 40;
  const test_util::DeviceBuffer<int> even_counts(bins);
  run_with_scratch(
      [&](void* scratch, std::size_t& bytes) {
        return cub::DeviceHistogram::HistogramEven(scratch, bytes, widened, even_counts.data(),
                                                   bins + 1, low, high, count, stream);
      },
      stream);
  check_and_print("even bins", even_counts.to_host(),
                  reference::histogram(host_temperatures, bins, low, high, half_open), count);

  // Trap 5: a value is converted to the levels' type. With floats and int levels, -0.5 counts as 0.
  const std::vector<int> host_levels{-50, -10, 0, 15, 25, 51};
  const test_util::DeviceBuffer<int> levels(host_levels);
  const test_util::DeviceBuffer<int> range_counts(levels.size() - 1);
  run_with_scratch(
      [&](void* scratch, std::size_t& bytes) {
        return cub::DeviceHistogram::HistogramRange(scratch, bytes, widened, range_counts.data(),
                                                    levels.size(), levels.data(), count, stream);
      },
      stream);
  check_and_print("between edges", range_counts.to_host(),
                  reference::histogram(host_temperatures, host_levels, half_open), count);
}

int main(int argc, char** argv) {
  int size = 100003;
  std::uint64_t seed = 1;
  test_util::Program program("Counts signed bytes in bins with cub::DeviceHistogram.");
  program.add_number("--size", size, "how many random temperatures, from -50 to 50", 1, 1 << 30);
  program.add_seed(seed);

  return program.run(argc, argv, [&] {
    test_util::select_device(program);
    test_util::require_memory(size, size);
    test_util::Random random(seed);
    std::vector<std::int8_t> temperatures(size);
    for (std::int8_t& each : temperatures) {
      const int warmth = random.below(51);
      each = warmth - random.below(51);
    }
    count_and_check(temperatures);
  });
}
