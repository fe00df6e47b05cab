// Sums an array of floats in steps, from one atomic for each value to the speed of memory.
//
//   nvcc -O2 -arch=native -Icommon samples/ladders/reduce/ladder_reduce.cu -o ladder_reduce

#include <cstddef>
#include <cstdint>
#include <cub/device/device_reduce.cuh>
#include <string>
#include <vector>

#include "problem.cuh"
#include "reference/reduce.h"

// The steps, in order. To add one, include its file here.
#include "1_atomics.cuh"
#include "2_shared_tree.cuh"
#include "3_shuffles.cuh"
#include "4_grid_stride.cuh"
#include "5_wide_loads.cuh"

// Whole numbers from -4 to 4, but never 0. Their signs are random, so every partial sum stays far
// below 2^24. Floats then add exactly in any order, and the check needs no tolerance.
std::vector<float> make_values(std::size_t count, std::uint64_t seed) {
  constexpr float choices[] = {-4, -3, -2, -1, 1, 2, 3, 4};
  test_util::Random random(seed);
  std::vector<float> values(count);
  for (float& value : values) value = choices[random.bits() % 8];
  return values;
}

int main(int argc, char** argv) {
  std::size_t count = 1U << 28U;
  test_util::Ladder<Problem> ladder("Sums floats in steps, each faster than the one before.");
  ladder.add_number("--size", count, "how many floats", 1, std::size_t{1} << 36U);

  return ladder.run(argc, argv, [&] {
    ladder.start("--size", count, [&] { return test_util::MemoryBytes{4.0 * count, 4.0 * count}; });
    const std::vector<float> host_values = make_values(count, ladder.seed());
    const double expected = reference::sum(host_values);
    const test_util::DeviceBuffer<float> values(host_values);
    test_util::DeviceBuffer<float> sum(1);
    cudaStream_t stream = ladder.stream();
    const Problem problem{values.data(), count, sum.data(), ladder.gpu().multiProcessorCount,
                          stream};

    std::size_t cub_bytes = 0;
    const auto call_cub = [&](void* memory) {
      WARPBOOK_CHECK(
          cub::DeviceReduce::Sum(memory, cub_bytes, values.data(), sum.data(), count, stream));
    };
    call_cub(nullptr);  // Given no scratch, CUB only says how much it needs.
    const test_util::DeviceBuffer<std::byte> cub_scratch(cub_bytes);

    const auto verify = [&](const std::string& step) {
      test_util::expect_equal<double>(step, sum.to_host()[0], expected);
    };
    ladder.climb(test_util::concat("the sum of ", count, " floats"), problem,
                 test_util::Work::bytes(values.bytes()),
                 {"cub::DeviceReduce", [&] { call_cub(cub_scratch.data()); }},
                 {[&] { sum.poison(); }, verify});
  });
}
