// Sums float32 values with one call of thrust::reduce, on a GPU or on the CPU.
//
//   nvcc -Icommon samples/reduce/reduce_thrust.cu -o reduce_thrust

#include <thrust/device_vector.h>
#include <thrust/reduce.h>

#include <iostream>
#include <vector>

#include "reference/reduce.h"
#include "test_util.h"
#include "test_util/data_program.h"
#include "test_util/reduce_input.h"

double sum_with_thrust(const std::vector<float>& values) {
  const thrust::device_vector<float> device_values(values.begin(), values.end());
  // The initial value's type is the type of the sum: 0.0 adds in double, 0.0F would add in float,
  // and a plain 0 would make it an int.
  return thrust::reduce(device_values.begin(), device_values.end(), 0.0);
}

float sum_and_check(const std::vector<float>& values) {
  const double sum = sum_with_thrust(values);

  // Each back end adds in its own order, so the bound must hold for any.
  const double expected = reference::sum(values);
  const double tolerance = reference::sum_error_bound<double>(values);
  test_util::expect_near("sum", sum, expected, tolerance);
  std::cout << "sum of " << values.size()
            << " float32 values: " << test_util::guaranteed_digits(sum, expected, tolerance)
            << '\n';
  return static_cast<float>(sum);
}

int main(int argc, char** argv) {
  test_util::DataProgram program("Sums float32 values with thrust::reduce.",
                                 {"how many random values", "sum this float32 .npy instead"},
                                 16384);
  const auto& output = program.add_output("--output", "save the sum as a float32 .npy");

  return program.run(argc, argv, [&] {
    program.with_input(test_util::Dtypes<float>{}, test_util::random_values<float>,
                       [&](auto& input) {
                         test_util::refuse_nan(input.path, input.values);
                         test_util::refuse_undefined_sum(input.path, input.values);
                         program.start(input, test_util::memory_for::reduction);
                         program.save(output, {}, std::vector{sum_and_check(input.values)});
                       });
  });
}
