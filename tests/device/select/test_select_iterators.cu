// Filters and the calls on runs read and write any random-access iterator, and touch nothing past a
// count on the device.

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/iterator/zip_iterator.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "device/select/fixtures.cuh"
#include "support/watched.cuh"

namespace {

using namespace select_test;
using support::Tally;
using support::watched;
using warpbook::Sum;

// The trial's count is the bound. This is at most that, and now and then 0.
int some_of(Trial& trial) {
  const int half = trial.count / 2;
  return trial.pick({trial.count, half + trial.random_below(half + 1)}, {0, 1});
}

warpbook::DeviceCount on_device(Trial& trial, int count) {
  return {trial.input<int>({count}), static_cast<std::uint64_t>(trial.count)};
}

struct IsThird {
  __host__ __device__ bool operator()(int index) const { return index % 3 == 0; }
};

// The values are their indices plus 1. Any other, such as padding, counts as a call for 0.
struct CountCalls {
  unsigned* calls;
  int most;

  __device__ bool operator()(int value) const {
    atomicAdd(calls + (value >= 1 && value <= most ? value : 0), 1);
    return IsThird{}(value);
  }
};

template <class Policy>
void check_calls(Trial& trial, const std::string& /*pattern*/) {
  const int count = some_of(trial);
  std::vector<int> values = support::indices(trial.count);
  for (int& value : values) ++value;
  const auto expected =
      reference::partition(std::vector<int>(values.begin(), values.begin() + count), IsThird{});
  const Compacted<int> array(trial, values, expected.selected);
  auto* const rejected = shifted(trial).output<int>(expected.rejected.size());
  unsigned* const calls = trial.in_place(std::vector<unsigned>(trial.count + 1));
  const Number<> number(trial);
  warpbook::Workspace workspace;
  WARPBOOK_CHECK(warpbook::partition<Policy>(array.from(), on_device(trial, count), array.to(),
                                             rejected, number.data(),
                                             CountCalls{calls, trial.count}, workspace));
  std::vector<unsigned> once(trial.count + 1);
  std::fill_n(once.begin() + 1, count, 1);
  trial.expect("calls of the predicate", calls, once);
  number.expect(expected.selected.size());
  array.verify("selected values");
  trial.expect("rejected values", rejected, expected.rejected);
}

void check_watched_partition(Trial& trial, const std::string& pattern) {
  const int count = some_of(trial);
  std::vector<std::uint8_t> flags = keys_in_runs<std::uint8_t>(trial, pattern);
  const Tally strays(trial);
  const auto values_at = watched(trial.input(support::indices(trial.count)), 0, count, strays);
  const auto flags_at = watched(trial.input(flags), 0, count, strays);
  const auto expected = reference::partition_flagged(support::indices(count), flags);
  auto* const selected = trial.output<int>(expected.selected.size());
  auto* const rejected = trial.output<int>(expected.rejected.size());
  const Number<> number(trial);
  warpbook::Workspace workspace;
  WARPBOOK_CHECK(warpbook::partition_flagged(values_at, flags_at, on_device(trial, count),
                                             watched(selected, 0, expected.selected.size(), strays),
                                             watched(rejected, 0, expected.rejected.size(), strays),
                                             number.data(), workspace));
  strays.expect_none("stray accesses");
  number.expect(expected.selected.size());
  trial.expect("selected values", selected, expected.selected);
  trial.expect("rejected values", rejected, expected.rejected);
}

// The results' type is the iterator's, so these bytes are counted in 64 bits.
void check_watched_sums(Trial& trial, const std::string& pattern) {
  const int count = some_of(trial);
  std::vector<int> keys = keys_in_runs<int>(trial, pattern);
  const auto values = test_util::random_values<std::uint8_t>(trial.count, trial.random_bits());
  const Tally strays(trial);
  const auto keys_at = watched(trial.input(keys), 0, count, strays);
  const auto values_at = watched(trial.input(values), 0, count, strays);
  keys.resize(count);
  const auto expected = reference::reduce_by_key<std::uint64_t>(keys, values, std::plus<>{});
  const std::size_t runs = expected.keys.size();
  auto* const run_keys = trial.output<int>(runs);
  auto* const sums = trial.output<std::uint64_t>(runs);
  const Number<> number(trial);
  warpbook::Workspace workspace;
  WARPBOOK_CHECK(warpbook::reduce_by_key(
      keys_at, values_at, on_device(trial, count), watched(run_keys, 0, runs, strays),
      watched(sums, 0, runs, strays), number.data(), Sum{}, workspace));
  strays.expect_none("stray accesses");
  number.expect(runs);
  trial.expect("first keys", run_keys, expected.keys);
  trial.expect("sums", sums, expected.totals);
}

// NumPy's flatnonzero, with no array but the output.
void check_indices(Trial& trial, const std::string& /*pattern*/) {
  const thrust::counting_iterator<int> indices(0);
  const std::vector<int> expected = reference::filter(support::indices(trial.count), IsThird{});
  auto* const selected = shifted(trial).output<std::int64_t>(expected.size());
  const Number<> number(trial);
  warpbook::Workspace workspace;
  WARPBOOK_CHECK(warpbook::filter_flagged(indices,
                                          thrust::make_transform_iterator(indices, IsThird{}),
                                          trial.count, selected, number.data(), workspace));
  number.expect(expected.size());
  trial.expect<std::int64_t>("indices", selected, {expected.begin(), expected.end()});
}

// Zipped columns are gathered, unless one of them is filtered in place.
void check_zipped_columns(Trial& trial, const std::string& pattern) {
  const auto flags = keys_in_runs<std::uint8_t>(trial, pattern);
  const std::vector<int> rows = support::indices(trial.count);
  const auto weights = test_util::random_values<std::uint64_t>(trial.count, trial.random_bits());
  const auto kept_rows = reference::partition_flagged(rows, flags).selected;
  const Compacted<std::uint64_t> column(trial, weights,
                                        reference::partition_flagged(weights, flags).selected);
  auto* const selected_rows = trial.output<int>(kept_rows.size());
  const Number<> number(trial);
  warpbook::Workspace workspace;
  WARPBOOK_CHECK(warpbook::filter_flagged<Gathering>(
      thrust::make_zip_iterator(trial.input(rows), column.from()), trial.input(flags), trial.count,
      thrust::make_zip_iterator(selected_rows, column.to()), number.data(), workspace));
  number.expect(kept_rows.size());
  trial.expect("rows", selected_rows, kept_rows);
  column.verify("weights");
}

// Two columns are one key, so the second ends runs that the first would not.
void check_zipped_keys(Trial& trial, const std::string& pattern) {
  const auto first = keys_in_runs<std::uint8_t>(trial, pattern);
  const auto second = keys_in_runs<std::uint8_t>(trial, "up_to_100");
  std::vector<int> both(first.size());
  for (std::size_t i = 0; i < both.size(); ++i) both[i] = 256 * first[i] + second[i];
  const std::vector<int> expected = reference::run_length_encode<int>(both).totals;
  auto* const lengths = trial.output<int>(expected.size());
  const Number<> number(trial);
  warpbook::Workspace workspace;
  WARPBOOK_CHECK(warpbook::run_length_encode(
      thrust::make_zip_iterator(trial.input(first), trial.input(second)), trial.count,
      thrust::make_discard_iterator(), lengths, number.data(), workspace));
  number.expect(expected.size());
  trial.expect("lengths", lengths, expected);
}

struct Remainder {
  __host__ __device__ std::uint8_t operator()(std::int64_t sum) const { return sum % 251; }
};

// The totals have the values' type. As bytes they would wrap around at 256, and not at 251.
void check_transformed_sums(Trial& trial, const std::string& pattern) {
  const std::vector<int> keys = keys_in_runs<int>(trial, pattern);
  const auto sums =
      reference::reduce_by_key<std::int64_t>(keys, support::indices(trial.count), std::plus<>{});
  std::vector<std::uint8_t> expected(sums.totals.size());
  std::transform(sums.totals.begin(), sums.totals.end(), expected.begin(), Remainder{});
  const Compacted<int> array(trial, keys, sums.keys);
  auto* const remainders = trial.output<std::uint8_t>(expected.size());
  const Number<> number(trial);
  warpbook::Workspace workspace;
  WARPBOOK_CHECK(warpbook::reduce_by_key(
      array.from(), thrust::counting_iterator<std::int64_t>(0), trial.count, array.to(),
      thrust::make_transform_output_iterator(remainders, Remainder{}), number.data(), Sum{},
      workspace));
  number.expect(expected.size());
  array.verify("first keys");
  trial.expect("remainders", remainders, expected);
}

}  // namespace

int main(int argc, char** argv) {
  support::Trials trials("Checks filters and the calls on runs on iterators and device counts.");
  const auto add = [&](const std::string& name, Check check) {
    add_pattern(trials, name + "/small", "power_law", {1, 5, 701, 701, 9001, 9001, 24007, 24007},
                check);
    add_pattern(trials, name + "/large", "long_and_short", {100003, 100003, 300007}, check);
  };
  add("predicate_calls/tuned", check_calls<Tuned>);
  add("predicate_calls/tiny_tiles", check_calls<Tiny>);
  add("watched_partition", check_watched_partition);
  add("watched_sums", check_watched_sums);
  add("indices", check_indices);
  add("zipped_keys", check_zipped_keys);
  add("zipped_columns", check_zipped_columns);
  add("transformed_sums", check_transformed_sums);
  return trials.run(argc, argv);
}
