// Keeps the even values of an array with cub::DeviceSelect, and keeps the odd ones too with
// cub::DevicePartition.
//
//   nvcc -Icommon samples/select/filter_cub.cu -o filter_cub

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cub/device/device_partition.cuh>
#include <cub/device/device_select.cuh>
#include <iostream>
#include <vector>

#include "reference/select.h"
#include "test_util.h"

struct IsEven {
  __device__ bool operator()(int value) const { return value % 2 == 0; }
};

void filter_and_check(const std::vector<int>& host_values) {
  const int count = host_values.size();
  const test_util::DeviceBuffer<int> values(host_values);
  const test_util::DeviceBuffer<int> kept(count);  // Any value may pass.
  const test_util::DeviceBuffer<int> kept_count(1);
  const test_util::DeviceBuffer<int> parts(count);
  const test_util::DeviceBuffer<int> first_part_count(1);
  const test_util::Stream stream;

  // Each algorithm is called twice, with the same arguments. Given no scratch, it only sets
  // `bytes`. Unlike Thrust, it leaves its count in device memory, and the host does not wait.
  const auto select = [&](void* scratch, std::size_t& bytes) {
    WARPBOOK_CHECK(cub::DeviceSelect::If(scratch, bytes, values.data(), kept.data(),
                                         kept_count.data(), count, IsEven{}, stream));
  };
  const auto partition = [&](void* scratch, std::size_t& bytes) {
    WARPBOOK_CHECK(cub::DevicePartition::If(scratch, bytes, values.data(), parts.data(),
                                            first_part_count.data(), count, IsEven{}, stream));
  };
  std::size_t select_bytes = 0;
  std::size_t partition_bytes = 0;
  select(nullptr, select_bytes);
  partition(nullptr, partition_bytes);

  // The two run one after the other on the stream, so they can share their scratch.
  const test_util::DeviceBuffer<std::byte> scratch(std::max(select_bytes, partition_bytes));
  select(scratch.data(), select_bytes);
  partition(scratch.data(), partition_bytes);
  WARPBOOK_CHECK(cudaStreamSynchronize(stream));

  const auto expected = reference::partition(host_values, [](int value) { return value % 2 == 0; });
  const std::vector<int> even = kept.to_host(kept_count.to_host().front());
  test_util::expect_equal("selected", even, expected.selected);

  // A partition has one output. The rejected values fill it from the back, so they are reversed.
  const std::vector<int> front = parts.to_host(first_part_count.to_host().front());
  std::vector<int> odd = parts.to_host();
  std::reverse(odd.begin(), odd.end());
  odd.resize(odd.size() - front.size());
  test_util::expect_equal("even part", front, expected.selected);
  test_util::expect_equal("odd part", odd, expected.rejected);

  std::cout << test_util::first_few("values", host_values) << test_util::first_few("even", even)
            << test_util::first_few("odd", odd) << "kept " << even.size() << " of " << count
            << " values\n";
}

int main(int argc, char** argv) {
  int size = 100003;
  std::uint64_t seed = 1;
  test_util::Program program("Keeps the even values of an array with CUB.");
  program.add_number("--size", size, "how many random integers", 1, 1 << 30);
  program.add_seed(seed);

  return program.run(argc, argv, [&] {
    test_util::select_device(program);
    const double bytes = test_util::bytes_of<int>(size);
    test_util::require_memory(3.1 * bytes, 5 * bytes);
    filter_and_check(test_util::random_positive_integers<int>(size, 999, seed));
  });
}
