// Takes the sum, minimum or maximum of each segment of an array, whether the segments lie along
// one of its axes or are of any lengths.
//
// clang-format off
//   nvcc -arch=sm_75 -Icommon samples/segmented/segmented_reduce_device.cu -o segmented_reduce_device
// clang-format on

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "reference/reduce.h"
#include "reference/segmented.h"
#include "test_util.h"
#include "test_util/axis.h"
#include "test_util/data_program.h"
#include "test_util/offsets.h"
#include "test_util/reduce_input.h"
#include "test_util/segment_check.h"
#include "test_util/wide_npy.h"
#include "warpbook/device/segmented_reduce.cuh"

using test_util::in_segment_order;

struct Division {
  std::optional<test_util::ArrayAxis> axis;  // Without one, the segments are ragged.
  std::vector<std::int64_t> offsets;         // One more than the segments.
};

// An empty segment's result is the identity.
template <class T, class Op>
std::vector<T> reduce_on_device(const std::vector<T>& host_values, const Division& division, Op op,
                                T identity) {
  const test_util::DeviceBuffer<T> values(host_values);
  const test_util::DeviceBuffer<T> results(division.offsets.size() - 1);
  test_util::DeviceBuffer<std::int64_t> offsets;  // An axis needs none.
  const test_util::Stream stream;
  warpbook::Workspace workspace(stream);  // Owns the scratch. Keep one for all of a stream's calls.

  if (const auto& sizes = division.axis) {
    const warpbook::Axis axis(sizes->outer, sizes->length, sizes->inner);
    WARPBOOK_CHECK(
        warpbook::segmented_reduce(values.data(), axis, results.data(), op, identity, workspace));
  } else {
    offsets = test_util::DeviceBuffer<std::int64_t>(division.offsets);
    // The host never reads the offsets, so it is told how many values they may reach.
    const warpbook::RaggedSegments ragged(offsets.data(), results.size(), values.size());
    WARPBOOK_CHECK(
        warpbook::segmented_reduce(values.data(), ragged, results.data(), op, identity, workspace));
  }
  WARPBOOK_CHECK(cudaStreamSynchronize(stream));
  return results.to_host();
}

template <class T>
std::vector<T> reduce_and_check(const std::string& op, const test_util::WideArray<T>& array,
                                const Division& division) {
  const std::vector<T> values = in_segment_order(array.values, division.axis);
  std::vector<T> results;
  if (op == "sum") {
    results = reduce_on_device(array.values, division, warpbook::Sum{}, T{0});
    // The header promises 64, and one more for every 2^18 values. The last 1 rounds that up.
    const std::uint64_t most_additions = 64 + (values.size() >> 18U) + 1;
    test_util::expect_segment_sums("sum", results, values, division.offsets, most_additions);
  } else {
    const bool is_min = op == "min";
    const T identity = is_min ? array.greatest : array.least;
    results = is_min ? reduce_on_device(array.values, division, warpbook::Min{}, identity)
                     : reduce_on_device(array.values, division, warpbook::Max{}, identity);
    const auto extreme = [&](const std::vector<T>& segment) {
      if (segment.empty()) return identity;
      return segment[is_min ? reference::argmin(segment) : reference::argmax(segment)];
    };
    test_util::expect_equal_or_nan(op, results,
                                   reference::per_segment(values, division.offsets, extreme));
  }

  std::cout << values.size() << ' ' << array.dtype << " values in " << results.size()
            << " segments\n"
            << test_util::first_few("offsets", division.offsets);
  if constexpr (std::is_integral_v<T>) std::cout << test_util::first_few(op, results);
  return results;
}

int main(int argc, char** argv) {
  std::string op = "sum";
  std::optional<int> axis;
  test_util::DataProgram program(
      "Reduces each segment of an array with warpbook::segmented_reduce.",
      {"how many random bytes, in segments of random lengths",
       "a .npy of bools, integers or floats"});
  program.add_choice("--op", op, "the reduction", {"sum", "min", "max"});
  program.add_signed("--axis", axis,
                     "reduce along this axis, as NumPy does (default -1, the last)");
  const auto& offsets = program.add_input("--offsets", "a .npy of its segments' offsets");
  const auto& output = program.add_output("--output", "save the results, typed as by NumPy");
  program.add_conflict("--offsets", {"--axis"});

  const auto reduce = [&](const auto& array, const Division& division) {
    const auto results = reduce_and_check(op, array, division);
    const auto shape = division.axis ? division.axis->other_sizes : std::vector{results.size()};
    program.save(test_util::write_npy_as(op == "sum" ? array.sum_dtype() : array.dtype, output,
                                         shape, results));
  };
  return program.run(argc, argv, [&] {
    const std::string& path = program.input_path();
    if (path.empty()) {
      const std::size_t size = program.size();
      if (!offsets.empty()) throw test_util::UsageError("--offsets needs --input");
      if (axis) throw test_util::UsageError("--axis needs --input");
      program.start(size, sizeof(std::uint64_t), test_util::memory_for::segmented_reduction);
      reduce(test_util::widen<std::uint8_t>(
                 {{size}, test_util::random_values<std::uint8_t>(size, program.seed())}),
             {{}, test_util::skewed_offsets(size, program.seed() + 1)});
      return;
    }
    test_util::visit_wide_npy(path, [&](const auto& array) {
      Division division;
      division.offsets =
          offsets.empty()
              ? division.axis.emplace(path, array.shape, axis.value_or(-1)).row_offsets()
              : test_util::divide(path, array.shape, offsets).offsets;
      if (op == "sum") {
        test_util::refuse_overflow(path, in_segment_order(array.values, division.axis),
                                   division.offsets);
      }
      program.start(array.values.size(), sizeof(array.least),
                    test_util::memory_for::segmented_reduction);
      reduce(array, division);
    });
  });
}
