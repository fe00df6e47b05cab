// SELECT key, SUM(value) WHERE mask GROUP BY key, as one CUDA graph. Each step takes its count from
// device memory, where the step before left it, so nothing waits for the host.
//
//   nvcc -arch=sm_75 -Icommon samples/select/group_by_device.cu -o group_by_device

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <type_traits>
#include <utility>
#include <vector>

#include "reference/select.h"
#include "test_util.h"
#include "test_util/data_program.h"
#include "test_util/mask.h"
#include "test_util/segment_check.h"
#include "test_util/table.h"
#include "test_util/wide_npy.h"
#include "warpbook/device/radix_sort.cuh"
#include "warpbook/device/runs.cuh"
#include "warpbook/device/select.cuh"

using Row = std::int64_t;
using Flags = std::vector<std::uint8_t>;
using test_util::DeviceBuffer;

// Returns the distinct keys, in ascending order, and the sum for each.
template <class Key, class T>
std::pair<std::vector<Key>, std::vector<T>> group_on_device(const std::vector<Key>& host_keys,
                                                            const std::vector<T>& host_values,
                                                            const Flags& host_flags) {
  // The host never learns how many rows pass, so every array has room for all.
  const std::size_t rows = host_keys.size();
  const DeviceBuffer<Key> keys(host_keys), kept_keys(rows), sorted_keys(rows), group_keys(rows);
  const DeviceBuffer<T> values(host_values), sums(rows);
  const DeviceBuffer<std::uint8_t> flags(host_flags);
  const DeviceBuffer<Row> kept_rows(rows), sorted_rows(rows), kept_count(1), group_count(1);
  const test_util::Stream stream;

  // A workspace cannot grow during a capture. The steps run in turn, so the largest need will do.
  warpbook::Workspace workspace(stream);
  WARPBOOK_CHECK(workspace.reserve(std::max({warpbook::select_scratch_bytes<Key>(rows),
                                             warpbook::select_scratch_bytes<Row>(rows),
                                             warpbook::radix_sort_scratch_bytes<Key, Row>(rows),
                                             warpbook::runs_scratch_bytes<Key, T>(rows)})));

  const test_util::GraphExec graph = test_util::capture_graph(stream, [&] {
    // WHERE: keep the key and the index of each row that passes.
    WARPBOOK_CHECK(warpbook::filter_flagged(keys.data(), flags.data(), rows, kept_keys.data(),
                                            kept_count.data(), workspace));
    WARPBOOK_CHECK(warpbook::filter_flagged(thrust::counting_iterator<Row>(0), flags.data(), rows,
                                            kept_rows.data(), kept_count.data(), workspace));
    const warpbook::DeviceCount kept(kept_count.data(), rows);

    // GROUP BY: the sort moves indices, so one sort would serve any number of columns.
    WARPBOOK_CHECK(warpbook::radix_sort_pairs(kept_keys.data(), kept_rows.data(), kept,
                                              sorted_keys.data(), sorted_rows.data(),
                                              warpbook::SortBy{}, workspace));

    // SUM: an iterator reads the values in the sorted order.
    const auto sorted_values = thrust::make_permutation_iterator(values.data(), sorted_rows.data());
    WARPBOOK_CHECK(warpbook::reduce_by_key(sorted_keys.data(), sorted_values, kept,
                                           group_keys.data(), sums.data(), group_count.data(),
                                           warpbook::Sum{}, workspace));
  });

  // Each launch reads the counts anew, so the next could have other keys, values and flags.
  WARPBOOK_CHECK(cudaGraphLaunch(graph, stream));
  WARPBOOK_CHECK(cudaStreamSynchronize(stream));
  const std::size_t groups = group_count.to_host().front();
  return {group_keys.to_host(groups), sums.to_host(groups)};
}

template <class Key, class T>
auto group_and_check(const test_util::WideArray<Key>& keys, const test_util::WideArray<T>& values,
                     const Flags& flags) {
  const auto [group_keys, sums] = group_on_device(keys.values, values.values, flags);

  const auto groups = reference::group_by(reference::filter_flagged(keys.values, flags),
                                          reference::filter_flagged(values.values, flags));
  constexpr int most_additions = 100;  // That any value goes through, by the contract.
  test_util::expect_equal("keys", group_keys, groups.keys);
  test_util::expect_segment_sums("sums", sums, groups.values, groups.offsets, most_additions);

  std::cout << groups.values.size() << " of " << flags.size() << " rows in " << sums.size()
            << " groups\n";
  if constexpr (std::is_integral_v<Key> && std::is_integral_v<T>) {
    std::cout << test_util::first_few("keys", group_keys) << test_util::first_few("sums", sums);
  }
  return std::pair{group_keys, sums};
}

int main(int argc, char** argv) {
  test_util::DataProgram program(
      "Filters a table's rows and sums their values by key, as one graph.",
      {"how many random rows, under a random mask", "a .npy with a value for each key"});
  const auto& keys_path = program.add_input("--input-keys", "a .npy of bools, integers or floats");
  const auto& mask_path =
      program.add_input("--mask", "a bool .npy of the rows to keep (default all)");
  const auto& output_keys = program.add_output("--output-keys", "save the distinct keys, sorted");
  const auto& output = program.add_output("--output", "save their sums, typed as by NumPy");

  const auto group = [&](const auto& keys, const auto& values, const Flags& flags) {
    const auto [found, sums] = group_and_check(keys, values, flags);
    program.save(test_util::write_npy_as(keys.dtype, output_keys, {found.size()}, found));
    program.save(test_util::write_npy_as(values.sum_dtype(), output, {sums.size()}, sums));
  };
  return program.run(argc, argv, [&] {
    const test_util::TableFiles files{keys_path, program.input_path(), mask_path};
    if (files.keys.empty() != files.values.empty() || (files.keys.empty() && !files.mask.empty())) {
      throw test_util::UsageError("--input-keys and --input go together, and --mask needs both");
    }
    if (files.keys.empty()) {
      const std::size_t size = program.size();
      program.start(size, sizeof(Row), test_util::memory_for::group_by);
      const auto column = [&](std::uint64_t seed) {
        return test_util::widen<int>(
            {{size}, test_util::random_positive_integers<int>(size, 999, seed)});
      };
      group(column(program.seed()), column(program.seed() + 1),
            test_util::random_mask(size, program.seed() + 2).flags);
      return;
    }
    test_util::visit_table(files, [&](const auto& keys, const auto& values, const Flags& flags) {
      program.start(flags.size(), sizeof(Row), test_util::memory_for::group_by);
      group(keys, values, flags);
    });
  });
}
