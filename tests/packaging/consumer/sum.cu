// Sums 1 to 100,000 with Warpbook's primitive and harness, in a project that is not Warpbook.

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <numeric>
#include <vector>

#include "test_util.h"
#include "warpbook/device/reduce.cuh"

int main(int argc, char** argv) {
  test_util::Program program("Sums the numbers from 1 to 100,000.");
  return program.run(argc, argv, [&] {
    test_util::select_device(program);
    std::vector<int> numbers(100000);
    std::iota(numbers.begin(), numbers.end(), 1);

    const test_util::DeviceBuffer<int> values(numbers);
    const test_util::DeviceBuffer<std::int64_t> sum(1);
    test_util::DeviceBuffer<std::byte> scratch(warpbook::reduce_scratch_bytes());
    scratch.fill_bytes(0);
    WARPBOOK_CHECK(warpbook::reduce(values.data(), values.size(), sum.data(), warpbook::Sum{},
                                    scratch.data(), scratch.bytes()));
    std::cout << "1 + ... + " << numbers.back() << " = " << sum.to_host().front() << '\n';
  });
}
