// cub::DeviceSegmentedReduce and cub::DeviceSegmentedSort on empty, tiny and long segments, few and
// many, with gaps between them that must be neither read into a sum nor written.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <numeric>
#include <string>
#include <vector>

#include "support/guarded.h"
#include "support/suite.h"
#include "test_util.h"

namespace {

struct Segments {
  std::vector<int> begins;
  std::vector<int> ends;
  int count = 0;
  int values = 0;

  Segments(const std::vector<int>& lengths, int gap) : count(lengths.size()) {
    for (const int length : lengths) {
      begins.push_back(values);
      ends.push_back(values + length);
      values += length + gap;
    }
  }
};

// Calls `algorithm` for the size of its scratch, and then with dirty scratch of just that size.
template <class Algorithm>
void run_in_two_steps(const Algorithm& algorithm) {
  std::size_t bytes = 0;
  WARPBOOK_CHECK(algorithm(nullptr, bytes));
  const support::GuardedBytes scratch = support::guarded_scratch(bytes, 0);
  WARPBOOK_CHECK(algorithm(scratch.data(), bytes));
  support::finish_kernels();
  scratch.expect_guards_unchanged("the scratch");
}

void check_sums(const Segments& segments, std::uint64_t seed) {
  const auto host_values = test_util::random_values<int>(segments.values, seed);
  const test_util::DeviceBuffer<int> values(host_values);
  const test_util::DeviceBuffer<int> begins(segments.begins);
  const test_util::DeviceBuffer<int> ends(segments.ends);
  const support::Guarded<std::int64_t> sums(segments.count, 0);
  run_in_two_steps([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSegmentedReduce::Sum(scratch, bytes, values.data(), sums.data(),
                                           segments.count, begins.data(), ends.data());
  });

  std::vector<std::int64_t> expected(segments.count);
  for (int s = 0; s < segments.count; ++s) {
    expected[s] = std::accumulate(host_values.begin() + segments.begins[s],
                                  host_values.begin() + segments.ends[s], std::int64_t{0});
  }
  test_util::expect_equal("sums", sums.to_host(), expected);
}

// Descending and with values, which shows whether ties keep their order.
void check_sort(const Segments& segments, std::uint64_t seed) {
  const auto host_keys = test_util::random_positive_integers<int>(segments.values, 300, seed);
  std::vector<int> order(segments.values);
  std::iota(order.begin(), order.end(), 0);
  const test_util::DeviceBuffer<int> keys(host_keys);
  const test_util::DeviceBuffer<int> indices(order);
  const test_util::DeviceBuffer<int> begins(segments.begins);
  const test_util::DeviceBuffer<int> ends(segments.ends);
  const support::Guarded<int> sorted_keys(segments.values, 0);
  const support::Guarded<int> sorted_indices(segments.values, 0);
  std::vector<int> expected_keys(segments.values, support::poison<int>());
  std::vector<int> expected_indices = expected_keys;
  run_in_two_steps([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSegmentedSort::StableSortPairsDescending(
        scratch, bytes, keys.data(), sorted_keys.data(), indices.data(), sorted_indices.data(),
        segments.values, segments.count, begins.data(), ends.data());
  });

  for (int s = 0; s < segments.count; ++s) {
    std::stable_sort(order.begin() + segments.begins[s], order.begin() + segments.ends[s],
                     [&](int a, int b) { return host_keys[a] > host_keys[b]; });
    for (int i = segments.begins[s]; i < segments.ends[s]; ++i) {
      expected_keys[i] = host_keys[order[i]];
      expected_indices[i] = order[i];
    }
  }
  test_util::expect_equal("sorted keys", sorted_keys.to_host(), expected_keys);
  test_util::expect_equal("their indices", sorted_indices.to_host(), expected_indices);
}

void add_lengths(support::Suite& suite, const std::string& name, const std::vector<int>& lengths) {
  for (const int gap : {0, 3}) {
    const Segments segments(lengths, gap);
    const std::string suffix = test_util::concat('/', name, "/gap=", gap);
    suite.add("sum" + suffix, segments.values, [=, &suite] { check_sums(segments, suite.seed()); });
    suite.add("sort" + suffix, segments.values,
              [=, &suite] { check_sort(segments, suite.seed()); });
  }
}

std::vector<int> each_length_below(int limit) {
  std::vector<int> lengths(limit);
  std::iota(lengths.begin(), lengths.end(), 0);
  return lengths;
}

}  // namespace

// Past 500 segments, the sort first parts them by length, and gives each part its own kernel.
int main(int argc, char** argv) {
  support::Suite suite("Checks CUB's segmented sum and sort against the host's.");
  add_lengths(suite, "few_empty", {0, 0, 0});
  add_lengths(suite, "many_empty", std::vector<int>(1000, 0));
  add_lengths(suite, "few_short", each_length_below(200));
  add_lengths(suite, "many_short", each_length_below(1100));
  std::vector<int> lengths = {0, 16385, 1, 4097, 300, 0};
  add_lengths(suite, "few_long", lengths);
  lengths.resize(600, 2);
  add_lengths(suite, "many_and_long", lengths);
  return suite.run(argc, argv);
}
