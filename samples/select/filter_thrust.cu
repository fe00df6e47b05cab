// Keeps the even values of an array with Thrust: into a copy, in place, and beside the odd ones.
//
//   nvcc -Icommon samples/select/filter_thrust.cu -o filter_thrust

#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/partition.h>
#include <thrust/remove.h>

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <vector>

#include "reference/select.h"
#include "test_util.h"
#include "test_util/thrust.h"

struct HasParity {
  int parity;

  __host__ __device__ bool operator()(int value) const { return value % 2 == parity; }
};

constexpr HasParity is_even{0};
constexpr HasParity is_odd{1};

// Each call returns the end of what it wrote. To learn that, the host waits for the GPU.
void filter_and_check(const std::vector<int>& host_values) {
  const auto expected = reference::partition(host_values, [](int value) { return value % 2 == 0; });
  thrust::device_vector<int> values(host_values.begin(), host_values.end());

  // Any value may pass, so the output starts with room for all.
  thrust::device_vector<int> kept(values.size());
  kept.erase(thrust::copy_if(values.begin(), values.end(), kept.begin(), is_even), kept.end());
  test_util::expect_equal("copy_if", test_util::to_host(kept), expected.selected);

  // Without `stable_`, Thrust does not promise to keep the order.
  thrust::device_vector<int> even(values.size());
  thrust::device_vector<int> odd(values.size());
  const auto ends = thrust::stable_partition_copy(values.begin(), values.end(), even.begin(),
                                                  odd.begin(), is_even);
  even.erase(ends.first, even.end());
  odd.erase(ends.second, odd.end());
  test_util::expect_equal("even part", test_util::to_host(even), expected.selected);
  test_util::expect_equal("odd part", test_util::to_host(odd), expected.rejected);

  // copy_if's output must not overlap its input. To filter in place, say what to remove.
  values.erase(thrust::remove_if(values.begin(), values.end(), is_odd), values.end());
  test_util::expect_equal("remove_if", test_util::to_host(values), expected.selected);

  std::cout << test_util::first_few("values", host_values)
            << test_util::first_few("even", test_util::to_host(even))
            << test_util::first_few("odd", test_util::to_host(odd)) << "kept " << kept.size()
            << " of " << host_values.size() << " values\n";
}

int main(int argc, char** argv) {
  std::size_t size = 100003;
  std::uint64_t seed = 1;
  test_util::Program program("Keeps the even values of an array with Thrust.");
  program.add_number("--size", size, "how many random integers");
  program.add_seed(seed);

  return program.run(argc, argv, [&] {
    test_util::select_device(program);
    const double bytes = test_util::bytes_of<int>(size);
    test_util::require_memory(5 * bytes, 4 * bytes);
    filter_and_check(test_util::random_positive_integers<int>(size, 999, seed));
  });
}
