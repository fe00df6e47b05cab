// Computes running sums in steps, from a launch for each doubling to a single pass.
//
//   nvcc -O2 -arch=native -Icommon samples/ladders/scan/ladder_scan.cu -o ladder_scan

#include <cstddef>
#include <cub/device/device_scan.cuh>
#include <numeric>
#include <string>
#include <vector>

#include "problem.cuh"

// The steps, in order. To add one, include its file here.
#include "1_doubling.cuh"
#include "2_reduce_then_scan.cuh"
#include "3_look_back.cuh"
#include "4_packs.cuh"
#include "5_back_off.cuh"

int main(int argc, char** argv) {
  std::size_t count = 1U << 28U;
  test_util::Ladder<Problem> ladder("Scans integers in steps, each faster than the one before.");
  ladder.add_number("--size", count, "how many integers", 1, std::size_t{1} << 36U);

  return ladder.run(argc, argv, [&] {
    ladder.start("--size", count,
                 [&] { return test_util::MemoryBytes{16.0 * count, 12.0 * count}; });
    std::vector<unsigned> host = test_util::random_values<unsigned>(count, ladder.seed());
    const test_util::DeviceBuffer<unsigned> values(host);
    std::partial_sum(host.begin(), host.end(), host.begin());
    const test_util::DeviceBuffer<unsigned> expected(host);
    test_util::DeviceBuffer<unsigned> sums(count);
    test_util::DeviceBuffer<unsigned> scratch(count + 4);
    cudaStream_t stream = ladder.stream();
    const Problem problem{values.data(), count, sums.data(), scratch.data(), stream};

    std::size_t cub_bytes = 0;
    const auto call_cub = [&](void* memory) {
      WARPBOOK_CHECK(cub::DeviceScan::InclusiveSum(memory, cub_bytes, values.data(), sums.data(),
                                                   count, stream));
    };
    call_cub(nullptr);  // Given no scratch, CUB only says how much it needs.
    const test_util::DeviceBuffer<std::byte> cub_scratch(cub_bytes);

    const auto poison = [&] {
      sums.poison();
      scratch.poison();
    };
    const auto verify = [&](const std::string& step) {
      test_util::expect_on_device(step, sums, expected);
    };
    ladder.climb(test_util::concat("the running sums of ", count, " integers"), problem,
                 test_util::Work::bytes(2.0 * values.bytes()),
                 {"cub::DeviceScan", [&] { call_cub(cub_scratch.data()); }}, {poison, verify});
  });
}
