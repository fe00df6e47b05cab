// Takes the k largest or smallest keys of each segment with warpbook::segmented_top_k. They come
// out in order, with their indices, and a tie goes to the lower index.
//
//   nvcc -arch=sm_75 -Icommon samples/top_k/top_k_device.cu -o top_k_device

#include <cuda_fp16.h>

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <vector>

#include "reference/top_k.h"
#include "test_util.h"
#include "test_util/data_program.h"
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

template <class Key>
Top<Key> take_and_check(const std::vector<Key>& keys, const test_util::Division& division,
                        std::size_t k, bool smallest) {
  Top<Key> top = take_on_device(keys, division, k, smallest);

  const auto expected = reference::top_k(keys, division.offsets, k, !smallest);
  test_util::expect_equal("indices", top.indices, expected.indices);
  test_util::expect_equal("keys", reference::bits_of_each(top.keys), expected.key_bits);
  test_util::expect_equal("filled slots", top.filled, expected.filled);

  std::cout << "the " << k << (smallest ? " smallest" : " largest") << " per segment of "
            << keys.size() << ' ' << test_util::dtype_name<Key>() << " keys\n"
            << test_util::first_few("indices", top.indices)
            << test_util::first_few("filled", top.filled);
  return top;
}

// Ragged segments may be shorter than k, but equal rows may not.
void check_k(std::size_t k, const test_util::Division& division) {
  const std::size_t length = division.row_length.value_or(k);
  if (k <= length) return;
  throw test_util::UsageError(test_util::concat("--k is ", k, ", but a row has only ", length,
                                                " keys; give a --k from 0 to ", length));
}

template <class Key>
std::size_t scratch_bytes(const test_util::Input<Key>& input, std::size_t segments, std::size_t k) {
  const warpbook::RaggedSegments<std::int64_t> bounds(nullptr, segments, input.count);
  return warpbook::segmented_top_k_scratch_bytes<Key>(bounds, k);
}

int main(int argc, char** argv) {
  std::size_t k = 10;
  bool smallest = false;
  test_util::DataProgram program(
      "Takes the k best keys of each segment with warpbook's top-k.",
      {"how many random int32 keys, in one row", "a .npy of integers or floats"});
  program.add_number("--k", k, "how many keys to take from each segment", 0, 1ULL << 40U);
  program.add_switch("--smallest", smallest, "take the smallest, and not the largest");
  const auto& offsets =
      program.add_input("--offsets", "a .npy of its segments' offsets (default: the last axis)");
  const auto& output = program.add_output("--output", "save the keys as .npy, best first");
  const auto& output_order =
      program.add_output("--output-order", "save their indices, as int64; -1 is an empty slot");

  const auto take = [&](auto& input) {
    const test_util::Division division = test_util::divide(input.path, input.shape, offsets);
    check_k(k, division);
    const std::size_t segments = division.segments();
    program.start(
        input, test_util::memory_for::top_k(1.0 * segments * k, scratch_bytes(input, segments, k)));
    const auto top = take_and_check(input.values, division, k, smallest);
    std::vector<std::size_t> shape = input.shape;
    shape.back() = k;
    if (!division.row_length) shape.insert(shape.begin(), segments);
    program.save(output, shape, top.keys);
    program.save(output_order, shape, top.indices);
  };
  return program.run(argc, argv, [&] {
    program.with_input(test_util::AnyNumber{}, test_util::random_values<std::int32_t>, take,
                       test_util::Empty::allowed);
  });
}
