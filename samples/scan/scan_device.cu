// Takes the running sums of an array, along one of its axes, or in each of its segments, in one
// pass.
//
//   nvcc -arch=sm_75 -Icommon samples/scan/scan_device.cu -o scan_device

#include <cuda_fp16.h>

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "reference/scan.h"
#include "reference/segmented.h"
#include "test_util.h"
#include "test_util/axis.h"
#include "test_util/data_program.h"
#include "test_util/offsets.h"
#include "test_util/reduce_input.h"
#include "test_util/segment_check.h"
#include "warpbook/device/scan.cuh"
#include "warpbook/device/segmented_scan.cuh"

using test_util::in_segment_order;

// The whole array, unless one of the first three says otherwise.
struct Segments {
  std::optional<warpbook::EqualRows> rows;
  std::optional<test_util::ArrayAxis> axis;
  bool is_ragged = false;
  std::vector<std::int64_t> offsets;  // One more than the segments.
};

// The sums are added up in their own type. Added as bytes, 260 ones would come to 4.
template <class Result, class T>
std::vector<Result> scan_on_device(const std::vector<T>& host_values, const Segments& segments,
                                   bool exclusive) {
  const test_util::DeviceBuffer<T> values(host_values);
  const test_util::DeviceBuffer<Result> sums(values.size());
  test_util::DeviceBuffer<std::int64_t> offsets;  // Only ragged segments need them.
  const test_util::Stream stream;
  warpbook::Workspace workspace(stream);  // Owns the scratch. Keep one for all of a stream's calls.

  const T* const in = values.data();
  Result* const out = sums.data();
  const warpbook::Sum sum;
  const auto scan = [&](const auto& shape) {
    return exclusive ? warpbook::exclusive_scan(in, shape, out, sum, /*initial=*/0, workspace)
                     : warpbook::inclusive_scan(in, shape, out, sum, workspace);
  };
  if (const auto& axis = segments.axis) {
    WARPBOOK_CHECK(scan(warpbook::Axis(axis->outer, axis->length, axis->inner)));
  } else if (segments.rows) {
    WARPBOOK_CHECK(scan(*segments.rows));
  } else if (!segments.is_ragged) {
    WARPBOOK_CHECK(scan(values.size()));
  } else {
    offsets = test_util::DeviceBuffer<std::int64_t>(segments.offsets);
    const warpbook::RaggedSegments ragged(offsets.data(), offsets.size() - 1, values.size());
    WARPBOOK_CHECK(exclusive
                       ? warpbook::segmented_exclusive_scan(in, ragged, out, sum, 0, workspace)
                       : warpbook::segmented_inclusive_scan(in, ragged, out, sum, workspace));
  }
  WARPBOOK_CHECK(cudaStreamSynchronize(stream));
  return sums.to_host();
}

Segments equal_segments(std::size_t count, std::size_t length) {
  if (count % length != 0) {
    throw test_util::UsageError(test_util::concat("--segment: ", length, " does not divide the ",
                                                  count, " values; give a length that does"));
  }
  test_util::require_host_memory(test_util::bytes_of<std::int64_t>(count / length));
  return {warpbook::EqualRows(count / length, length),
          {},
          false,
          reference::row_offsets(count / length, length)};
}

template <class T>
auto scan_and_check(const std::vector<T>& values, const Segments& segments, bool exclusive) {
  // As in numpy.cumsum, integers widen to 64 bits and floats keep their type. But float16 is added
  // up in float and rounded only when it is saved: it cannot even count past 2,048.
  using Wide = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
  using Result = std::conditional_t<std::is_integral_v<T>, Wide, reference::Widened<T>>;
  using Saved = std::conditional_t<std::is_integral_v<T>, Wide, T>;
  const auto sums = scan_on_device<Result>(values, segments, exclusive);
  const std::vector<T> terms = in_segment_order(values, segments.axis);
  const auto expected = reference::running_sums(terms, segments.offsets, exclusive);

  std::string last;
  if constexpr (std::is_integral_v<T>) {
    test_util::expect_equal("sums", in_segment_order(sums, segments.axis), expected);
    std::cout << test_util::first_few("values", values) << test_util::first_few("sums", sums);
    last = test_util::exact_digits(sums.back());
  } else {
    constexpr int most_additions = 100;  // That any value goes through, by the contract.
    const auto bounds =
        reference::running_error_bounds(std::vector<Result>(terms.begin(), terms.end()),
                                        segments.offsets, exclusive, most_additions);
    test_util::expect_near_or_nan("sums", in_segment_order(sums, segments.axis), expected, bounds);
    last = test_util::guaranteed_digits(sums.back(), expected.back(), bounds.back());
  }
  std::cout << "last of " << sums.size() << ' ' << test_util::dtype_name<Result>()
            << " sums: " << last << '\n';
  return std::vector<Saved>(sums.begin(), sums.end());
}

int main(int argc, char** argv) {
  bool exclusive = false;
  std::optional<std::size_t> length;
  std::optional<int> axis;
  test_util::DataProgram program(
      "Takes running sums in one pass with warpbook's scan.",
      {"how many random bytes", "a .npy of integers or floats, flattened unless --axis is given"},
      1000003, 1);
  program.add_switch("--exclusive", exclusive, "leave each value out of its own sum");
  program.add_number("--segment", length, "restart the sum every N values; N must divide the count",
                     1, SIZE_MAX);
  program.add_signed("--axis", axis, "sum along this axis, as NumPy does; -1 is the last");
  const auto& offsets = program.add_input("--offsets", "restart the sum at each offset in a .npy");
  const auto& output = program.add_output("--output", "save the sums as .npy, typed as by NumPy");
  program.add_conflict("--offsets", {"--segment", "--axis"});
  program.add_conflict("--axis", {"--segment"});

  return program.run(argc, argv, [&] {
    program.with_input(
        test_util::AnyNumber{}, test_util::random_values<std::uint8_t>, [&](auto& input) {
          Segments segments{{}, {}, !offsets.empty(), reference::row_offsets(1, input.count)};
          if (length) segments = equal_segments(input.count, *length);
          if (axis) {
            segments.offsets = segments.axis.emplace(input.path, input.shape, *axis).row_offsets();
          }
          if (segments.is_ragged) segments.offsets = test_util::load_offsets(offsets, input.count);
          if (!input.path.empty()) {
            test_util::refuse_undefined_scan(input.path,
                                             in_segment_order(input.values, segments.axis),
                                             segments.offsets, segments.is_ragged || axis);
          }
          program.start(input, test_util::memory_for::scan);
          program.save(output, axis ? input.shape : std::vector{input.count},
                       scan_and_check(input.values, segments, exclusive));
        });
  });
}
