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
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "reference/select.h"
#include "test_util.h"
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

struct Files : test_util::TableFiles {
  std::string output_keys, output;
};

template <class Key, class T>
void group_and_check(const Files& files, const test_util::WideArray<Key>& keys,
                     const test_util::WideArray<T>& values, const Flags& flags) {
  const auto [group_keys, sums] = group_on_device(keys.values, values.values, flags);

  const auto groups = reference::group_by(reference::filter_flagged(keys.values, flags),
                                          reference::filter_flagged(values.values, flags));
  constexpr int most_additions = 100;  // That any value goes through, as runs.cuh promises.
  test_util::expect_equal("keys", group_keys, groups.keys);
  test_util::expect_segment_sums("sums", sums, groups.values, groups.offsets, most_additions);

  std::cout << groups.values.size() << " of " << flags.size() << " rows in " << sums.size()
            << " groups\n";
  if constexpr (std::is_integral_v<Key> && std::is_integral_v<T>) {
    std::cout << test_util::first_few("keys", group_keys) << test_util::first_few("sums", sums);
  }
  // Neither file appears unless both could be written.
  auto keys_file =
      test_util::write_npy_as(keys.dtype, files.output_keys, {sums.size()}, group_keys);
  auto sums_file = test_util::write_npy_as(values.sum_dtype(), files.output, {sums.size()}, sums);
  keys_file.commit();
  sums_file.commit();
}

int main(int argc, char** argv) {
  Files files;
  std::size_t size = 1000003;
  std::uint64_t seed = 1;
  test_util::Program program("Filters a table's rows and sums their values by key, as one graph.");
  program.add_number("--size", size, "how many random rows, under a random mask");
  program.add_seed(seed);
  program.add_text("--input-keys", files.keys, "a .npy of bools, integers or floats", "FILE");
  program.add_text("--input", files.values, "a .npy with a value for each key", "FILE");
  program.add_text("--mask", files.mask, "a bool .npy of the rows to keep (default all)", "FILE");
  program.add_text("--output-keys", files.output_keys, "save the distinct keys, sorted", "FILE");
  program.add_text("--output", files.output, "save their sums, typed as by NumPy", "FILE");
  program.add_conflict("--input", {"--size", "--seed"});

  return program.run(argc, argv, [&] {
    if (files.keys.empty() != files.values.empty() || (files.keys.empty() && !files.mask.empty())) {
      throw test_util::UsageError("--input-keys and --input go together, and --mask needs both");
    }
    test_util::check_output_path(files.output_keys, {files.keys, files.values, files.mask});
    test_util::check_output_path(files.output, {files.keys, files.values, files.mask});
    test_util::check_outputs_differ(files.output_keys, files.output);
    const auto prepare_for = [&](std::size_t rows) {
      test_util::select_device(program);
      test_util::require_memory(test_util::bytes_of<Row[11]>(rows),
                                test_util::bytes_of<Row[9]>(rows));
    };
    if (files.keys.empty()) {
      prepare_for(size);
      const auto column = [&](std::uint64_t column_seed) {
        return test_util::widen<int>(
            {{size}, test_util::random_positive_integers<int>(size, 999, column_seed)});
      };
      group_and_check(files, column(seed), column(seed + 1),
                      test_util::random_mask(size, seed + 2).flags);
      return;
    }
    test_util::visit_table(files, [&](const auto& keys, const auto& values, const Flags& flags) {
      prepare_for(flags.size());
      group_and_check(files, keys, values, flags);
    });
  });
}
