// Takes an array's sum, minimum or maximum, or finds where those extremes are, in one launch.
//
//   nvcc -arch=sm_75 -Icommon samples/reduce/reduce_device.cu -o reduce_device

#include <cuda_fp16.h>

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <string>
#include <type_traits>
#include <vector>

#include "reference/reduce.h"
#include "test_util.h"
#include "test_util/data_program.h"
#include "test_util/reduce_input.h"
#include "warpbook/device/arg_extremes.cuh"
#include "warpbook/device/reduce.cuh"

// Result is the type in which the values are combined, and may be wider than theirs.
template <class Result, class T, class Op>
Result reduce_on_device(const std::vector<T>& host_values, Op op) {
  const test_util::DeviceBuffer<T> values(host_values);
  const test_util::DeviceBuffer<Result> result(1);
  const test_util::Stream stream;
  warpbook::Workspace workspace(stream);  // Owns the scratch. Keep one for all of a stream's calls.

  WARPBOOK_CHECK(warpbook::reduce(values.data(), values.size(), result.data(), op, workspace));
  WARPBOOK_CHECK(cudaStreamSynchronize(stream));
  return result.to_host().front();
}

template <class T>
std::int64_t find_on_device(const std::vector<T>& host_values, bool wants_least) {
  const test_util::DeviceBuffer<T> values(host_values);
  const test_util::DeviceBuffer<std::int64_t> index(1);
  const test_util::Stream stream;
  warpbook::Workspace workspace(stream);

  WARPBOOK_CHECK(wants_least
                     ? warpbook::argmin(values.data(), values.size(), index.data(), workspace)
                     : warpbook::argmax(values.data(), values.size(), index.data(), workspace));
  WARPBOOK_CHECK(cudaStreamSynchronize(stream));
  return index.to_host().front();
}

// Calls report(text, result) once the result is checked.
template <class T, class Report>
void reduce_and_check(const std::string& op, const std::vector<T>& values, Report report) {
  if (op == "argmin" || op == "argmax") {
    const bool is_min = op == "argmin";
    const std::int64_t index = find_on_device(values, is_min);
    test_util::expect_equal(op, index,
                            is_min ? reference::argmin(values) : reference::argmax(values));
    report(test_util::exact_digits(index), index);
  } else if (op != "sum") {
    const bool is_min = op == "min";
    const T extreme = is_min ? reduce_on_device<T>(values, warpbook::Min{})
                             : reduce_on_device<T>(values, warpbook::Max{});
    test_util::expect_equal(op, extreme, is_min ? reference::min(values) : reference::max(values));
    report(test_util::exact_digits(extreme), extreme);
  } else if constexpr (std::is_integral_v<T>) {
    // In 64 bits, as NumPy sums them; past that, both wrap around.
    using Wide = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
    const auto sum = reduce_on_device<Wide>(values, warpbook::Sum{});
    test_util::expect_equal("sum", sum, reference::sum(values));
    report(test_util::exact_digits(sum), sum);
  } else {
    // Memory sets the pace, so adding in double costs little and keeps a narrower float's digits.
    const auto sum = reduce_on_device<double>(values, warpbook::Sum{});
    const double expected = reference::sum(values);
    const double tolerance = reference::sum_error_bound<double>(values);
    test_util::expect_near("sum", sum, expected, tolerance);
    report(test_util::guaranteed_digits(sum, expected, tolerance), static_cast<T>(sum));
  }
}

int main(int argc, char** argv) {
  std::string op = "sum";
  test_util::DataProgram program(
      "Reduces an array in one launch with warpbook::reduce.",
      {"how many random int32 values", "a .npy of floats, or 32- or 64-bit integers"});
  program.add_choice("--op", op, "the reduction", {"sum", "min", "max", "argmin", "argmax"});
  const auto& output = program.add_output("--output", "save the result as .npy, typed as by NumPy");

  const auto reduce = [&](auto& input) {
    if (op != "argmin" && op != "argmax") {
      test_util::refuse_nan(input.path, input.values);
    } else if (input.count == 0) {
      throw test_util::UsageError("--size: " + op + " needs at least one value");
    }
    if (op == "sum") test_util::refuse_undefined_sum(input.path, input.values);
    program.start(input, test_util::memory_for::reduction);
    reduce_and_check(op, input.values, [&](const std::string& text, auto result) {
      std::cout << op << " of " << input.count << ' ' << input.dtype() << " values: " << text
                << '\n';
      program.save(output, {}, std::vector{result});
    });
  };
  using Types = test_util::Dtypes<std::int32_t, std::uint32_t, std::int64_t, std::uint64_t, __half,
                                  float, double>;
  return program.run(argc, argv, [&] {
    program.with_input(Types{}, test_util::random_values<std::int32_t>, reduce);
  });
}
