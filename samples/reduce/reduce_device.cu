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
#include "test_util/npy.h"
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

struct Settings {
  std::string op = "sum";
  std::string input;
  std::string output;

  [[nodiscard]] bool wants_index() const { return op == "argmin" || op == "argmax"; }
};

template <class Result>
void report(const Settings& settings, const std::string& line, Result result) {
  std::cout << line << '\n';
  if (!settings.output.empty()) test_util::save_npy<Result>(settings.output, {}, {result});
}

template <class T>
void reduce_and_check(const Settings& settings, const std::vector<T>& values) {
  const std::string title = test_util::concat(settings.op, " of ", values.size(), ' ',
                                              test_util::dtype_name<T>(), " values: ");
  if (settings.wants_index()) {
    const bool is_min = settings.op == "argmin";
    const std::int64_t index = find_on_device(values, is_min);
    test_util::expect_equal(settings.op, index,
                            is_min ? reference::argmin(values) : reference::argmax(values));
    report(settings, title + test_util::exact_digits(index), index);
  } else if (settings.op != "sum") {
    const bool is_min = settings.op == "min";
    const T extreme = is_min ? reduce_on_device<T>(values, warpbook::Min{})
                             : reduce_on_device<T>(values, warpbook::Max{});
    test_util::expect_equal(settings.op, extreme,
                            is_min ? reference::min(values) : reference::max(values));
    report(settings, title + test_util::exact_digits(extreme), extreme);
  } else if constexpr (std::is_integral_v<T>) {
    // In 64 bits, as NumPy sums them; past that, both wrap around.
    using Wide = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
    const auto sum = reduce_on_device<Wide>(values, warpbook::Sum{});
    test_util::expect_equal("sum", sum, reference::sum(values));
    report(settings, title + test_util::exact_digits(sum), sum);
  } else {
    // Memory sets the pace, so adding in double costs little and keeps a narrower float's digits.
    const auto sum = reduce_on_device<double>(values, warpbook::Sum{});
    const double expected = reference::sum(values);
    const double tolerance = reference::sum_error_bound<double>(values);
    test_util::expect_near("sum", sum, expected, tolerance);
    report(settings, title + test_util::guaranteed_digits(sum, expected, tolerance),
           static_cast<T>(sum));
  }
}

int main(int argc, char** argv) {
  Settings settings;
  std::size_t size = 1000003;
  std::uint64_t seed = 1;
  test_util::Program program("Reduces an array in one launch with warpbook::reduce.");
  program.add_choice("--op", settings.op, "the reduction",
                     {"sum", "min", "max", "argmin", "argmax"});
  program.add_number("--size", size, "how many random int32 values");
  program.add_seed(seed);
  program.add_text("--input", settings.input, "a .npy of floats, or 32- or 64-bit integers",
                   "FILE");
  program.add_text("--output", settings.output, "save the result as .npy, typed as by NumPy",
                   "FILE");
  program.add_conflict("--input", {"--size", "--seed"});

  return program.run(argc, argv, [&] {
    test_util::check_output_path(settings.output, {settings.input});
    if (settings.input.empty()) {
      if (size == 0 && settings.wants_index()) {
        throw test_util::UsageError("--size: " + settings.op + " needs at least one value");
      }
      test_util::select_device(program);
      const double bytes = test_util::bytes_of<std::int32_t>(size);
      test_util::require_memory(bytes, bytes);
      reduce_and_check(settings, test_util::random_values<std::int32_t>(size, seed));
      return;
    }
    test_util::visit_npy<std::int32_t, std::uint32_t, std::int64_t, std::uint64_t, __half, float,
                         double>(settings.input, [&](const auto& array) {
      if (!settings.wants_index()) test_util::refuse_nan(settings.input, array.values);
      if (settings.op == "sum") test_util::refuse_undefined_sum(settings.input, array.values);
      test_util::select_device(program);
      reduce_and_check(settings, array.values);
    });
  });
}
