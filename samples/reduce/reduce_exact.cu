// Sums floats exactly with warpbook::exact_sum, and shows an ordinary sum going wrong beside it.
//
//   nvcc -arch=sm_75 -Icommon samples/reduce/reduce_exact.cu -o reduce_exact

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include "reference/exact_sum.h"
#include "test_util.h"
#include "test_util/npy.h"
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

template <class Float>
void sum_in_two_orders(std::vector<Float> values, const std::string& output) {
  std::cout << values.size() << ' ' << test_util::dtype_name<Float>() << " values\n";
  const Float sum = sum_and_check("as given", values);
  std::rotate(values.begin(), values.begin() + values.size() / 2, values.end());
  sum_and_check("halves swapped", values);
  if (!output.empty()) test_util::save_npy<Float>(output, {}, {sum});
}

int main(int argc, char** argv) {
  std::size_t size = 1000003;
  std::uint64_t seed = 1;
  std::string input;
  std::string output;
  test_util::Program program("Sums floats exactly, and rounds once, with warpbook::exact_sum.");
  program.add_number("--size", size, "how many random values, most of which cancel");
  program.add_seed(seed);
  program.add_text("--input", input, "a .npy of float32 or float64, of any shape", "FILE");
  program.add_text("--output", output, "save the exact sum as .npy, in the values' type", "FILE");
  program.add_conflict("--input", {"--size", "--seed"});

  return program.run(argc, argv, [&] {
    test_util::check_output_path(output, {input});
    if (input.empty()) {
      test_util::select_device(program);
      const double bytes = test_util::bytes_of<float>(size);
      test_util::require_memory(bytes, bytes);
      sum_in_two_orders(make_cancelling_values(size, seed), output);
      return;
    }
    test_util::visit_npy<float, double>(input, [&](auto array) {
      test_util::select_device(program);
      sum_in_two_orders(std::move(array.values), output);
    });
  });
}
