// Sorts an array with warpbook::radix_argsort, which also gives the permutation. That is the one
// of numpy.argsort(kind="stable").
//
//   nvcc -arch=sm_75 -Icommon samples/radix_rank/radix_sort_device.cu -o radix_sort_device

#include <cuda_fp16.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <vector>

#include "reference/radix_sort.h"
#include "test_util.h"
#include "test_util/data_program.h"
#include "test_util/offsets.h"
#include "warpbook/device/radix_sort.cuh"

using Index = std::int64_t;

template <class Key>
struct Sorted {
  std::vector<Key> keys;
  std::vector<Index> order;  // Where each key was in the input.
};

template <class Key>
Sorted<Key> sort_on_device(const std::vector<Key>& host_keys, const warpbook::SortBy& by) {
  const std::size_t count = host_keys.size();
  const test_util::DeviceBuffer<Key> keys(host_keys);
  const test_util::DeviceBuffer<Key> sorted(count);
  const test_util::DeviceBuffer<Index> order(count);
  const test_util::Stream stream;
  warpbook::Workspace workspace(stream);  // Owns the scratch. Keep one for all of a stream's calls.

  WARPBOOK_CHECK(
      warpbook::radix_argsort(keys.data(), count, sorted.data(), order.data(), by, workspace));
  WARPBOOK_CHECK(cudaStreamSynchronize(stream));
  return {sorted.to_host(), order.to_host()};
}

template <class Key>
Sorted<Key> sort_and_check(const std::vector<Key>& keys, const warpbook::SortBy& by) {
  Sorted<Key> sorted = sort_on_device(keys, by);

  // Being in order is not enough: equal keys must also have kept their places, and their bits.
  const bool descending = by.order == warpbook::SortOrder::descending;
  const int end_bit = by.end_bit.value_or(8 * sizeof(Key));
  const auto order = reference::sort_order(keys, descending, by.begin_bit, end_bit);
  test_util::expect_equal("order", sorted.order, order);
  test_util::expect_equal("sorted keys", reference::bits_of_each(sorted.keys),
                          reference::bits_in_order(keys, order));

  std::cout << keys.size() << ' ' << test_util::dtype_name<Key>() << " keys, "
            << (descending ? "descending" : "ascending") << " by bits [" << by.begin_bit << ", "
            << end_bit << ")\n";
  for (std::size_t i = 0; i < std::min<std::size_t>(keys.size(), 4); ++i) {
    std::cout << "  " << test_util::exact_digits(+sorted.keys[i]) << ", from index "
              << sorted.order[i] << '\n';
  }
  return sorted;
}

template <class Key>
void check_input(const test_util::Input<Key>& input, const warpbook::SortBy& by) {
  test_util::require_one_dimension(input.path, input.shape);
  constexpr int key_bits = 8 * sizeof(Key);
  const int end_bit = by.end_bit.value_or(key_bits);
  if (by.begin_bit <= end_bit && end_bit <= key_bits) return;
  throw test_util::UsageError(test_util::concat(
      "--begin-bit ", by.begin_bit, " and --end-bit ", end_bit, " are not a range of bits in ",
      test_util::dtype_name<Key>(), " keys; they need begin <= end <= ", key_bits));
}

int main(int argc, char** argv) {
  bool descending = false;
  warpbook::SortBy by;
  test_util::DataProgram program(
      "Sorts an array, stably, with warpbook::radix_argsort.",
      {"how many random int32 keys", "a 1-D .npy of integers or floats"});
  program.add_switch("--descending", descending, "largest first; ties keep their order");
  program.add_number("--begin-bit", by.begin_bit, "the lowest bit that counts", 0, 64);
  program.add_number("--end-bit", by.end_bit, "one past the highest (default all)", 0, 64);
  const auto& output = program.add_output("--output", "save the sorted keys as .npy");
  const auto& output_order = program.add_output("--output-order", "save their indices, as int64");

  return program.run(argc, argv, [&] {
    if (descending) by.order = warpbook::SortOrder::descending;
    program.with_input(test_util::AnyNumber{}, test_util::random_values<std::int32_t>,
                       [&](auto& input) {
                         check_input(input, by);
                         program.start(input, test_util::memory_for::argsort);
                         const auto sorted = sort_and_check(input.values, by);
                         program.save(output, input.shape, sorted.keys);
                         program.save(output_order, input.shape, sorted.order);
                       });
  });
}
