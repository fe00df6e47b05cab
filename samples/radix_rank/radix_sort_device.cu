// Sorts an array with warpbook::radix_argsort, which also gives the permutation. That is the one
// of numpy.argsort(kind="stable"), except that NaNs go by their bits.
//
//   nvcc -arch=sm_75 -Icommon samples/radix_rank/radix_sort_device.cu -o radix_sort_device

#include <cuda_fp16.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include "reference/radix_sort.h"
#include "test_util.h"
#include "test_util/npy.h"
#include "warpbook/device/radix_sort.cuh"

using Index = std::int64_t;
using test_util::concat;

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

struct Settings {
  bool descending = false;
  int begin_bit = 0;
  std::optional<int> end_bit;
  std::string input;
  std::string output;
  std::string output_order;
};

template <class Key>
warpbook::SortBy sort_by(const Settings& settings) {
  constexpr int key_bits = 8 * sizeof(Key);
  const int end_bit = settings.end_bit.value_or(key_bits);
  if (settings.begin_bit > end_bit || end_bit > key_bits) {
    throw test_util::UsageError(concat("--begin-bit ", settings.begin_bit, " and --end-bit ",
                                       end_bit, " are no range of ", test_util::dtype_name<Key>(),
                                       " keys; they need begin <= end <= ", key_bits));
  }
  return {settings.descending ? warpbook::SortOrder::descending : warpbook::SortOrder::ascending,
          settings.begin_bit, end_bit};
}

// Calls `make_keys` only once the flags, the GPU and its memory are known to be fit.
template <class Key, class MakeKeys>
void sort_and_check(const test_util::Program& program, const Settings& settings, std::size_t count,
                    MakeKeys make_keys) {
  const warpbook::SortBy by = sort_by<Key>(settings);
  const int end_bit = by.end_bit.value_or(8 * sizeof(Key));
  test_util::select_device(program);
  const double bytes = test_util::bytes_of<Key>(count) + test_util::bytes_of<Index>(count);
  test_util::require_memory(2.1 * bytes + test_util::bytes_of<Key>(count),
                            2 * bytes + test_util::bytes_of<Index[6]>(count));

  const std::vector<Key> keys = make_keys();
  const Sorted<Key> sorted = sort_on_device(keys, by);

  // Being in order is not enough: equal keys must also have kept their places, and their bits.
  const auto order = reference::sort_order(keys, settings.descending, by.begin_bit, end_bit);
  test_util::expect_equal("order", sorted.order, order);
  test_util::expect_equal("sorted keys", reference::bits_of_each(sorted.keys),
                          reference::bits_in_order(keys, order));

  std::cout << count << ' ' << test_util::dtype_name<Key>() << " keys, "
            << (settings.descending ? "descending" : "ascending") << " by bits [" << by.begin_bit
            << ", " << end_bit << ")\n";
  for (std::size_t i = 0; i < std::min<std::size_t>(count, 4); ++i) {
    std::cout << "  " << test_util::exact_digits(+sorted.keys[i]) << ", from index "
              << sorted.order[i] << '\n';
  }
  auto keys_file = test_util::write_npy(settings.output, {count}, sorted.keys);
  auto order_file = test_util::write_npy(settings.output_order, {count}, sorted.order);
  keys_file.commit();
  order_file.commit();
}

int main(int argc, char** argv) {
  Settings settings;
  std::size_t size = 1000003;
  std::uint64_t seed = 1;
  test_util::Program program("Sorts an array, stably, with warpbook::radix_argsort.");
  program.add_number("--size", size, "how many random int32 keys");
  program.add_seed(seed);
  program.add_switch("--descending", settings.descending, "largest first; ties keep their order");
  program.add_number("--begin-bit", settings.begin_bit, "the lowest bit that counts", 0, 64);
  program.add_number("--end-bit", settings.end_bit, "one past the highest (default all)", 0, 64);
  program.add_text("--input", settings.input, "a 1-D .npy of integers or floats", "FILE");
  program.add_text("--output", settings.output, "save the sorted keys as .npy", "FILE");
  program.add_text("--output-order", settings.output_order, "save their indices, as int64", "FILE");
  program.add_conflict("--input", {"--size", "--seed"});

  return program.run(argc, argv, [&] {
    test_util::check_output_path(settings.output, {settings.input});
    test_util::check_output_path(settings.output_order, {settings.input});
    test_util::check_outputs_differ(settings.output, settings.output_order);
    if (settings.input.empty()) {
      sort_and_check<std::int32_t>(program, settings, size, [&] {
        return test_util::random_values<std::int32_t>(size, seed);
      });
      return;
    }
    test_util::visit_npy<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                         std::uint32_t, std::int64_t, std::uint64_t, __half, float, double>(
        settings.input, [&](auto array) {
          if (array.shape.size() != 1) {
            throw test_util::UsageError(concat(settings.input, " has ", array.shape.size(),
                                               " dimensions, not one; save a.ravel() instead"));
          }
          using Key = typename decltype(array.values)::value_type;
          sort_and_check<Key>(program, settings, array.values.size(),
                              [&] { return std::move(array.values); });
        });
  });
}
