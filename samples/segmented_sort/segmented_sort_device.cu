// Sorts each segment of an array with warpbook::segmented_argsort, whether the segments are the
// rows of a matrix or of any lengths. The order is that of numpy.argsort(axis=-1, kind="stable"),
// except that NaNs go by their bits.
//
// clang-format off
//   nvcc -arch=sm_75 -Icommon samples/segmented_sort/segmented_sort_device.cu -o segmented_sort_device
// clang-format on

#include <cuda_fp16.h>

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

#include "reference/radix_sort.h"
#include "test_util.h"
#include "test_util/npy.h"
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

struct Settings {
  bool descending = false;
  std::string input;
  std::string offsets;
  std::string output;
  std::string output_order;
};

// The device holds the keys three times and the order twice, and the host's check a few times more.
template <class Key>
void select_device_for(const test_util::Program& program, std::size_t count) {
  test_util::select_device(program);
  const double bytes = test_util::bytes_of<Key>(count) + test_util::bytes_of<Index>(count);
  test_util::require_memory(2.1 * bytes + test_util::bytes_of<Key>(count),
                            2 * bytes + test_util::bytes_of<Index[6]>(count));
}

template <class Key>
void sort_and_check(const Settings& settings, const test_util::Array<Key>& array,
                    const test_util::Division& division) {
  const std::vector<Key>& keys = array.values;
  const Sorted<Key> sorted = sort_on_device(keys, division, settings.descending);

  // Being in order is not enough: equal keys must also have kept their places, and their bits.
  const auto expected = reference::sort_segments(keys, division.offsets, settings.descending);
  test_util::expect_equal("order", sorted.order, expected.order);
  test_util::expect_equal("sorted keys", reference::bits_of_each(sorted.keys), expected.key_bits);

  std::cout << keys.size() << ' ' << test_util::dtype_name<Key>() << " keys in "
            << division.segments() << " segments, "
            << (settings.descending ? "descending" : "ascending") << '\n'
            << test_util::first_few("offsets", division.offsets)
            << test_util::first_few("order", sorted.order);
  auto keys_file = test_util::write_npy(settings.output, array.shape, sorted.keys);
  auto order_file = test_util::write_npy(settings.output_order, array.shape, sorted.order);
  keys_file.commit();
  order_file.commit();
}

int main(int argc, char** argv) {
  Settings settings;
  std::size_t size = 1000003;
  std::uint64_t seed = 1;
  test_util::Program program("Sorts each segment of an array with warpbook::segmented_argsort.");
  program.add_number("--size", size, "how many random int32 keys, in segments of random lengths");
  program.add_seed(seed);
  program.add_switch("--descending", settings.descending, "largest first; ties keep their order");
  program.add_text("--input", settings.input, "a .npy of integers or floats", "FILE");
  program.add_text("--offsets", settings.offsets,
                   "a .npy of its segments' offsets (default: the last axis)", "FILE");
  program.add_text("--output", settings.output, "save the sorted keys as .npy", "FILE");
  program.add_text("--output-order", settings.output_order,
                   "save their indices in their segments, as int64", "FILE");
  program.add_conflict("--input", {"--size", "--seed"});

  return program.run(argc, argv, [&] {
    test_util::check_output_path(settings.output, {settings.input, settings.offsets});
    test_util::check_output_path(settings.output_order, {settings.input, settings.offsets});
    test_util::check_outputs_differ(settings.output, settings.output_order);
    if (settings.input.empty()) {
      if (!settings.offsets.empty()) throw test_util::UsageError("--offsets needs --input");
      select_device_for<std::int32_t>(program, size);
      sort_and_check<std::int32_t>(settings,
                                   {{size}, test_util::random_values<std::int32_t>(size, seed)},
                                   {test_util::skewed_offsets(size, seed + 1)});
      return;
    }
    const auto sort_array = [&](const auto& array) {
      using Key = typename decltype(array.values)::value_type;
      const auto division = test_util::divide(settings.input, array.shape, settings.offsets);
      select_device_for<Key>(program, array.values.size());
      sort_and_check(settings, array, division);
    };
    test_util::visit_npy<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                         std::uint32_t, std::int64_t, std::uint64_t, __half, float, double>(
        settings.input, sort_array, test_util::Empty::allowed);
  });
}
