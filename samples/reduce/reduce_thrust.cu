// Sums float32 values with one call of thrust::reduce, on a GPU or on the CPU.
//
//   nvcc -Icommon samples/reduce/reduce_thrust.cu -o reduce_thrust

#include <thrust/device_vector.h>
#include <thrust/reduce.h>

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

#include "reference/reduce.h"
#include "test_util.h"
#include "test_util/npy.h"
#include "test_util/reduce_input.h"

double sum_with_thrust(const std::vector<float>& values) {
  const thrust::device_vector<float> device_values(values.begin(), values.end());
  // The initial value's type is the type of the sum: 0.0 adds in double, 0.0F would add in float,
  // and a plain 0 would make it an int.
  return thrust::reduce(device_values.begin(), device_values.end(), 0.0);
}

int main(int argc, char** argv) {
  std::size_t size = 16384;
  std::uint64_t seed = 1;
  std::string input;
  std::string output;
  test_util::Program program("Sums float32 values with thrust::reduce.");
  program.add_number("--size", size, "how many random values");
  program.add_seed(seed);
  program.add_text("--input", input, "sum this float32 .npy instead", "FILE");
  program.add_text("--output", output, "save the sum as a float32 .npy", "FILE");
  program.add_conflict("--input", {"--size", "--seed"});

  return program.run(argc, argv, [&] {
    test_util::check_output_path(output, {input});
    std::vector<float> values;
    if (!input.empty()) {
      values = test_util::load_npy<float>(input).values;
      test_util::refuse_nan(input, values);
      test_util::refuse_undefined_sum(input, values);
      size = values.size();
    }
    test_util::select_device(program);
    const double bytes = test_util::bytes_of<float>(size);
    test_util::require_memory(bytes, input.empty() ? bytes : 0);
    if (input.empty()) values = test_util::random_values<float>(size, seed);

    const double sum = sum_with_thrust(values);

    // Each back end adds in its own order, so the bound must hold for any.
    const double expected = reference::sum(values);
    const double tolerance = reference::sum_error_bound<double>(values);
    test_util::expect_near("sum", sum, expected, tolerance);
    std::cout << "sum of " << size
              << " float32 values: " << test_util::guaranteed_digits(sum, expected, tolerance)
              << '\n';
    if (!output.empty()) test_util::save_npy<float>(output, {}, {static_cast<float>(sum)});
  });
}
