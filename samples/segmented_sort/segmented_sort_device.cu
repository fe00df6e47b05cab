// Sorts each segment of an array with warpbook::segmented_argsort, whether the segments are the
// rows of a matrix or of any lengths. The order is that of numpy.argsort(axis=-1, kind="stable").
//
// clang-format off
//   nvcc -arch=sm_75 -Icommon samples/segmented_sort/segmented_sort_device.cu -o segmented_sort_device
// clang-format on

#include <cuda_fp16.h>

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <vector>

#include "reference/radix_sort.h"
#include "test_util.h"
#include "test_util/data_program.h"
#include "test_util/offsets.h"
#include "warpbook/device/segmented_sort.cuh"

using Index = std::int64_t;

template <class Key>
struct Sorted {
  std::vector<Key> keys;
  std::vector<Index> order;  // Where each key was, counted from the start of its segment.
};

template <class Key>
Sorted<Key> sort_on_device(const std::vector<Key>& host_keys, const test_util::Division& division,
                           bool descending) {
  const std::size_t count = host_keys.size();
  const test_util::DeviceBuffer<Key> keys(host_keys);
  const test_util::DeviceBuffer<Key> sorted(count);
  const test_util::DeviceBuffer<Index> order(count);
  test_util::DeviceBuffer<std::int64_t> offsets;  // Equal rows need none.
  const test_util::Stream stream;
  warpbook::Workspace workspace(stream);  // Owns the scratch. Keep one for all of a stream's calls.
  const warpbook::SortBy by{descending ? warpbook::SortOrder::descending
                                       : warpbook::SortOrder::ascending};

  if (division.row_length) {
    const warpbook::EqualRows rows(division.segments(), *division.row_length);
    WARPBOOK_CHECK(
        warpbook::segmented_argsort(keys.data(), rows, sorted.data(), order.data(), by, workspace));
  } else {
    offsets = test_util::DeviceBuffer<std::int64_t>(division.offsets);
    // The host never reads the offsets, so it is told how many keys they may reach.
    const warpbook::RaggedSegments ragged(offsets.data(), division.segments(), count);
    WARPBOOK_CHECK(warpbook::segmented_argsort(keys.data(), ragged, sorted.data(), order.data(), by,
                                               workspace));
  }
  WARPBOOK_CHECK(cudaStreamSynchronize(stream));
  return {sorted.to_host(), order.to_host()};
}

template <class Key>
Sorted<Key> sort_and_check(const std::vector<Key>& keys, const test_util::Division& division,
                           bool descending) {
  Sorted<Key> sorted = sort_on_device(keys, division, descending);

  // Being in order is not enough: equal keys must also have kept their places, and their bits.
  const auto expected = reference::sort_segments(keys, division.offsets, descending);
  test_util::expect_equal("order", sorted.order, expected.order);
  test_util::expect_equal("sorted keys", reference::bits_of_each(sorted.keys), expected.key_bits);

  std::cout << keys.size() << ' ' << test_util::dtype_name<Key>() << " keys in "
            << division.segments() << " segments, " << (descending ? "descending" : "ascending")
            << '\n'
            << test_util::first_few("offsets", division.offsets)
            << test_util::first_few("order", sorted.order);
  return sorted;
}

int main(int argc, char** argv) {
  bool descending = false;
  test_util::DataProgram program("Sorts each segment of an array with warpbook::segmented_argsort.",
                                 {"how many random int32 keys, in segments of random lengths",
                                  "a .npy of integers or floats"});
  program.add_switch("--descending", descending, "largest first; ties keep their order");
  const auto& offsets =
      program.add_input("--offsets", "a .npy of its segments' offsets (default: the last axis)");
  const auto& output = program.add_output("--output", "save the sorted keys as .npy");
  const auto& output_order =
      program.add_output("--output-order", "save their indices in their segments, as int64");

  const auto sort = [&](auto& input) {
    test_util::Division division = test_util::divide(input.path, input.shape, offsets);
    program.start(input, test_util::memory_for::argsort);
    if (input.path.empty()) division = {test_util::skewed_offsets(input.count, program.seed() + 1)};
    const auto sorted = sort_and_check(input.values, division, descending);
    program.save(output, input.shape, sorted.keys);
    program.save(output_order, input.shape, sorted.order);
  };
  return program.run(argc, argv, [&] {
    program.with_input(test_util::AnyNumber{}, test_util::random_values<std::int32_t>, sort,
                       test_util::Empty::allowed);
  });
}
