// Takes the k largest or smallest keys of each segment with warpbook::segmented_top_k. They come
// out in order, with their indices, and a tie goes to the lower index.
//
//   nvcc -arch=sm_75 -Icommon samples/top_k/top_k_device.cu -o top_k_device

#include <cuda_fp16.h>

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

#include "reference/top_k.h"
#include "test_util.h"
#include "test_util/npy.h"
#include "test_util/offsets.h"
#include "warpbook/device/top_k.cuh"

using Index = std::int64_t;

template <class Key>
struct Top {
  std::vector<Key> keys;       // k for each segment.
  std::vector<Index> indices;  // Counted from the start of the segment, or -1 in an empty slot.
  std::vector<Index> filled;   // How many of its k slots each segment filled.
};

template <class Key>
Top<Key> take_on_device(const std::vector<Key>& host_keys, const test_util::Division& division,
                        std::size_t k, bool smallest) {
  const test_util::DeviceBuffer<Key> keys(host_keys);
  const test_util::DeviceBuffer<Key> top(division.segments() * k);
  const test_util::DeviceBuffer<Index> indices(top.size());
  const test_util::DeviceBuffer<Index> filled(division.segments());
  test_util::DeviceBuffer<std::int64_t> offsets;  // Equal rows need none.
  const test_util::Stream stream;
  warpbook::Workspace workspace(stream);  // Owns the scratch. Keep one for all of a stream's calls.

  const auto take = [&](const auto& segments) {
    WARPBOOK_CHECK(warpbook::segmented_top_k(
        keys.data(), segments, k, top.data(), indices.data(), filled.data(),
        smallest ? warpbook::TopK::smallest : warpbook::TopK::largest, workspace));
  };
  if (division.row_length) {
    take(warpbook::EqualRows(division.segments(), *division.row_length));
  } else {
    offsets = test_util::DeviceBuffer<std::int64_t>(division.offsets);
    take(warpbook::RaggedSegments(offsets.data(), division.segments(), keys.size()));
  }
  WARPBOOK_CHECK(cudaStreamSynchronize(stream));
  return {top.to_host(), indices.to_host(), filled.to_host()};
}

struct Settings {
  std::size_t k = 10;
  bool smallest = false;
  std::string input;
  std::string offsets;
  std::string output;
  std::string output_order;
};

// The host's check takes 16 bytes for each key, and 48 for each slot.
template <class Key>
void select_device_for(const test_util::Program& program, std::size_t count, double slots) {
  test_util::select_device(program);
  const double bytes = test_util::bytes_of<Key>(count);
  test_util::require_memory(1.1 * bytes + slots * (sizeof(Key) + sizeof(Index)),
                            bytes + 16.0 * count + 48 * slots);
}

void check_k(std::size_t k, std::size_t row_length) {
  if (k <= row_length) return;
  throw test_util::UsageError(test_util::concat("--k is ", k, ", but a row has only ", row_length,
                                                " keys; give a --k from 0 to ", row_length));
}

template <class Key>
void take_and_check(const Settings& settings, const test_util::Array<Key>& array,
                    const test_util::Division& division) {
  const Top<Key> top = take_on_device(array.values, division, settings.k, settings.smallest);

  const auto expected =
      reference::top_k(array.values, division.offsets, settings.k, !settings.smallest);
  test_util::expect_equal("indices", top.indices, expected.indices);
  test_util::expect_equal("keys", reference::bits_of_each(top.keys), expected.key_bits);
  test_util::expect_equal("filled slots", top.filled, expected.filled);

  std::cout << "the " << settings.k << (settings.smallest ? " smallest" : " largest")
            << " per segment of " << array.values.size() << ' ' << test_util::dtype_name<Key>()
            << " keys\n"
            << test_util::first_few("indices", top.indices)
            << test_util::first_few("filled", top.filled);
  std::vector<std::size_t> shape = array.shape;
  shape.back() = settings.k;
  if (!division.row_length) shape.insert(shape.begin(), division.segments());
  auto keys_file = test_util::write_npy(settings.output, shape, top.keys);
  auto order_file = test_util::write_npy(settings.output_order, shape, top.indices);
  keys_file.commit();
  order_file.commit();
}

int main(int argc, char** argv) {
  Settings settings;
  std::size_t size = 1000003;
  std::uint64_t seed = 1;
  test_util::Program program("Takes the k best keys of each segment with warpbook's top-k.");
  program.add_number("--size", size, "how many random int32 keys, in one row");
  program.add_seed(seed);
  program.add_number("--k", settings.k, "how many keys to take from each segment", 0, 1ULL << 40U);
  program.add_switch("--smallest", settings.smallest, "take the smallest, and not the largest");
  program.add_text("--input", settings.input, "a .npy of integers or floats", "FILE");
  program.add_text("--offsets", settings.offsets,
                   "a .npy of its segments' offsets (default: the last axis)", "FILE");
  program.add_text("--output", settings.output, "save the keys as .npy, best first", "FILE");
  program.add_text("--output-order", settings.output_order,
                   "save their indices in their segments, as int64; -1 is an empty slot", "FILE");
  program.add_conflict("--input", {"--size", "--seed"});

  return program.run(argc, argv, [&] {
    test_util::check_output_path(settings.output, {settings.input, settings.offsets});
    test_util::check_output_path(settings.output_order, {settings.input, settings.offsets});
    test_util::check_outputs_differ(settings.output, settings.output_order);
    if (settings.input.empty()) {
      if (!settings.offsets.empty()) throw test_util::UsageError("--offsets needs --input");
      check_k(settings.k, size);
      select_device_for<std::int32_t>(program, size, settings.k);
      take_and_check<std::int32_t>(settings,
                                   {{size}, test_util::random_values<std::int32_t>(size, seed)},
                                   {reference::row_offsets(1, size), size});
      return;
    }
    const auto take_from = [&](const auto& array) {
      using Key = typename decltype(array.values)::value_type;
      const auto division = test_util::divide(settings.input, array.shape, settings.offsets);
      if (division.row_length) check_k(settings.k, *division.row_length);
      select_device_for<Key>(program, array.values.size(), 1.0 * division.segments() * settings.k);
      take_and_check(settings, array, division);
    };
    test_util::visit_npy<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                         std::uint32_t, std::int64_t, std::uint64_t, __half, float, double>(
        settings.input, take_from, test_util::Empty::allowed);
  });
}
