// Turns the lengths of strings into their places in one buffer, with Thrust's scans.
//
//   nvcc -Icommon samples/scan/scan_thrust.cu -o scan_thrust

#include <thrust/device_vector.h>
#include <thrust/scan.h>

#include <cstddef>
#include <cstdint>
#include <cuda/std/functional>
#include <iostream>
#include <vector>

#include "reference/scan.h"
#include "test_util.h"
#include "test_util/thrust.h"

void scan_and_check(const std::vector<std::uint8_t>& host_lengths) {
  const std::size_t count = host_lengths.size();
  const thrust::device_vector<std::uint8_t> lengths(host_lengths.begin(), host_lengths.end());

  // An exclusive scan leaves each length out of its own sum, and so gives where each string starts.
  // The sums have the type of the initial value.
  thrust::device_vector<std::uint64_t> starts(count);
  thrust::exclusive_scan(lengths.begin(), lengths.end(), starts.begin(), std::uint64_t{0});

  // An inclusive scan gives where each ends. The usual mistake is to give it no initial value. It
  // then adds in the input's type, however wide the output is, and bytes wrap around at 256.
  thrust::device_vector<std::uint64_t> ends(count);
  thrust::inclusive_scan(lengths.begin(), lengths.end(), ends.begin(), std::uint64_t{0},
                         cuda::std::plus<std::uint64_t>{});

  test_util::expect_equal("starts", test_util::to_host(starts),
                          reference::running_sums(host_lengths, count, /*exclusive=*/true));
  test_util::expect_equal("ends", test_util::to_host(ends),
                          reference::running_sums(host_lengths, count, /*exclusive=*/false));
  std::cout << test_util::first_few("lengths", host_lengths)
            << test_util::first_few("starts", test_util::to_host(starts))
            << test_util::first_few("ends", test_util::to_host(ends)) << "the buffer needs "
            << test_util::to_host(ends).back() << " bytes\n";
}

int main(int argc, char** argv) {
  std::size_t size = 100003;
  std::uint64_t seed = 1;
  test_util::Program program("Takes exclusive and inclusive sums with Thrust.");
  program.add_number("--size", size, "how many random lengths, from 0 to 255", 1);
  program.add_seed(seed);

  return program.run(argc, argv, [&] {
    test_util::select_device(program);
    const double bytes = test_util::bytes_of<std::uint64_t>(size);
    test_util::require_memory(3 * bytes, 3 * bytes);
    scan_and_check(test_util::random_values<std::uint8_t>(size, seed));
  });
}
