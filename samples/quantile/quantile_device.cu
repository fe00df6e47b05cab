// Takes exact quantiles of each row or segment with warpbook::segmented_quantile, which reads the
// values about once and sorts nothing in memory. The results are those of numpy.quantile.
//
//   nvcc -arch=sm_75 -Icommon samples/quantile/quantile_device.cu -o quantile_device

#include <cuda_fp16.h>

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

#include "reference/quantile.h"
#include "reference/radix_sort.h"
#include "test_util.h"
#include "test_util/data_program.h"
#include "test_util/offsets.h"
#include "warpbook/device/quantile.cuh"

struct Flags {
  std::vector<double> levels{0.25, 0.5, 0.75};
  std::string method = "linear";
  bool skips_nans = false;
};

warpbook::QuantileMethod method_named(const std::string& name) {
  if (name == "lower") return warpbook::QuantileMethod::lower;
  if (name == "higher") return warpbook::QuantileMethod::higher;
  return name == "nearest" ? warpbook::QuantileMethod::nearest : warpbook::QuantileMethod::linear;
}

// As in NumPy, the results of the first level come first, one for each segment.
template <class T>
std::vector<double> take_on_device(const std::vector<T>& host_values,
                                   const test_util::Division& division, const Flags& flags) {
  const test_util::DeviceBuffer<T> values(host_values);
  const test_util::DeviceBuffer<double> results(flags.levels.size() * division.segments());
  test_util::DeviceBuffer<std::int64_t> offsets;  // Equal rows need none.
  const test_util::Stream stream;
  warpbook::Workspace workspace(stream);  // Owns the scratch. Keep one for all of a stream's calls.

  // The levels stay on the host. For a median, this is just warpbook::Quantiles{{0.5}}.
  const warpbook::Quantiles quantiles{
      {flags.levels.data(), flags.levels.size()},
      method_named(flags.method),
      flags.skips_nans ? warpbook::Nans::skip : warpbook::Nans::propagate};
  const auto take = [&](const auto& segments) {
    WARPBOOK_CHECK(warpbook::segmented_quantile(values.data(), segments, quantiles, results.data(),
                                                workspace));
  };
  if (division.row_length) {
    take(warpbook::EqualRows(division.segments(), *division.row_length));
  } else {
    offsets = test_util::DeviceBuffer<std::int64_t>(division.offsets);
    take(warpbook::RaggedSegments(offsets.data(), division.segments(), values.size()));
  }
  WARPBOOK_CHECK(cudaStreamSynchronize(stream));
  return results.to_host();
}

template <class T>
std::vector<double> take_and_check(const std::vector<T>& values,
                                   const test_util::Division& division, const Flags& flags) {
  std::vector<double> results = take_on_device(values, division, flags);

  // They are exact, so there is no tolerance. As ordered bits, a NaN equals a NaN.
  const auto expected =
      reference::quantiles(values, division.offsets, flags.levels, flags.method, flags.skips_nans);
  test_util::expect_equal("quantiles", reference::ordered_bits_of_each(results),
                          reference::ordered_bits_of_each(expected));

  std::cout << flags.method << " quantiles per segment of " << values.size() << ' '
            << test_util::dtype_name<T>() << " values\n";
  for (std::size_t level = 0; level < flags.levels.size(); ++level) {
    const auto first = results.begin() + level * division.segments();
    std::cout << test_util::first_few(test_util::concat("at ", flags.levels[level]),
                                      std::vector<double>(first, first + division.segments()));
  }
  return results;
}

void check_levels(const std::vector<double>& levels) {
  if (levels.size() > warpbook::Ranks::max_size) {
    throw test_util::UsageError(test_util::concat(
        "--quantiles has ", levels.size(), " numbers; give at most ", warpbook::Ranks::max_size));
  }
  for (const double level : levels) {
    if (level >= 0 && level <= 1) continue;
    throw test_util::UsageError(test_util::concat(
        "--quantiles: ", level, " is not from 0 to 1; the 90th percentile is written 0.9"));
  }
}

int main(int argc, char** argv) {
  Flags flags;
  test_util::DataProgram program(
      "Takes exact quantiles of each segment with warpbook's selection.",
      {"how many random int32 values, in one row", "a .npy of integers or floats"});
  program.add_reals("--quantiles", flags.levels, "up to 16, from 0 to 1 (default 0.25,0.5,0.75)");
  program.add_choice("--method", flags.method, "for a quantile between two values, as in NumPy",
                     {"linear", "lower", "higher", "nearest"});
  program.add_switch("--skip-nans", flags.skips_nans, "leave NaNs out, as numpy.nanquantile does");
  const auto& offsets =
      program.add_input("--offsets", "a .npy of its segments' offsets (default: the last axis)");
  const auto& output =
      program.add_output("--output", "save them as float64; the first axis is the quantiles'");

  const auto take = [&](auto& input) {
    using T = typename decltype(input.values)::value_type;
    const test_util::Division division = test_util::divide(input.path, input.shape, offsets);
    const std::size_t segments = division.segments();
    const std::size_t levels = flags.levels.size();
    const warpbook::RaggedSegments<std::int64_t> bounds(nullptr, segments, input.count);
    program.start(input, test_util::memory_for::quantiles(
                             1.0 * segments * levels,
                             warpbook::segmented_quantile_scratch_bytes<T>(bounds, levels)));
    std::vector<std::size_t> shape{levels};
    shape.insert(shape.end(), input.shape.begin(), input.shape.end() - 1);
    if (!division.row_length) shape.push_back(segments);
    program.save(output, shape, take_and_check(input.values, division, flags));
  };
  return program.run(argc, argv, [&] {
    check_levels(flags.levels);
    program.with_input(test_util::AnyNumber{}, test_util::random_values<std::int32_t>, take,
                       test_util::Empty::allowed);
  });
}
