// Sums floats exactly with warpbook::exact_sum, and shows an ordinary sum going wrong beside it.
//
//   nvcc -arch=sm_75 -Icommon samples/reduce/reduce_exact.cu -o reduce_exact

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

#include "reference/exact_sum.h"
#include "test_util.h"
#include "test_util/data_program.h"
#include "warpbook/device/exact_sum.cuh"
#include "warpbook/device/reduce.cuh"

// Values below 1, among large ones that cancel in pairs. A float that holds a large partial sum has
// no bits left for the small ones, which are all that the true sum is made of.
std::vector<float> make_cancelling_values(std::size_t count, std::uint64_t seed) {
  std::vector<float> values = test_util::random_values<float>(count, seed);
  for (std::size_t i = 0; i < count / 3; ++i) {
    values[i] *= 1e9F;
    values[count - 1 - i] = -values[i];
  }
  return values;
}

template <class Float>
struct Sums {
  Float exact;
  Float ordinary;
};

template <class Float>
Sums<Float> sum_on_device(const std::vector<Float>& host_values) {
  const test_util::DeviceBuffer<Float> values(host_values);
  const test_util::DeviceBuffer<Float> exact(1);
  const test_util::DeviceBuffer<Float> ordinary(1);
  const test_util::Stream stream;
  warpbook::Workspace workspace(stream);  // Owns the scratch of both calls.

  WARPBOOK_CHECK(warpbook::exact_sum(values.data(), values.size(), exact.data(), workspace));
  WARPBOOK_CHECK(
      warpbook::reduce(values.data(), values.size(), ordinary.data(), warpbook::Sum{}, workspace));
  WARPBOOK_CHECK(cudaStreamSynchronize(stream));
  return {exact.to_host().front(), ordinary.to_host().front()};
}

// Each value has its own shortest text, so comparing these compares bits. Every NaN is "nan".
template <class Float>
std::string text_of(Float value) {
  return std::isnan(value) ? "nan" : test_util::exact_digits(value);
}

// Returns the exact sum.
template <class Float>
Float sum_and_check(const std::string& order, const std::vector<Float>& values) {
  const Sums<Float> sums = sum_on_device(values);
  test_util::expect_equal("exact sum", text_of(sums.exact), text_of(reference::exact_sum(values)));
  // The ordinary sum is the same on every GPU too, as warpbook::reduce adds in a fixed order.
  std::cout << order << ": exact sum " << text_of(sums.exact) << ", ordinary sum "
            << text_of(sums.ordinary) << '\n';
  return sums.exact;
}

int main(int argc, char** argv) {
  test_util::DataProgram program("Sums floats exactly, and rounds once, with warpbook::exact_sum.",
                                 {"how many random values, most of which cancel",
                                  "a .npy of float32 or float64, of any shape"});
  const auto& output =
      program.add_output("--output", "save the exact sum as .npy, in the values' type");

  return program.run(argc, argv, [&] {
    program.with_input(
        test_util::Dtypes<float, double>{}, make_cancelling_values, [&](auto& input) {
          program.start(input, test_util::memory_for::reduction);
          auto& values = input.values;
          std::cout << values.size() << ' ' << input.dtype() << " values\n";
          program.save(output, {}, std::vector{sum_and_check("as given", values)});
          std::rotate(values.begin(), values.begin() + values.size() / 2, values.end());
          sum_and_check("halves swapped", values);
        });
  });
}
