// Filters and the calls on runs keep their own promises: of order, rounding, scratch, refusals, and
// counts that stay on the device. The contract suite has those of every primitive.

#include <thrust/iterator/counting_iterator.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "device/select/fixtures.cuh"
#include "support/float_sums.h"
#include "support/probes.cuh"
#include "support/refusal.h"
#include "support/rough_values.h"
#include "support/same_bits.cuh"

namespace {

using namespace select_test;
using support::expect_refused;
using support::Setup;
using test_util::concat;
using warpbook::DeviceCount;
using warpbook::Sum;

constexpr int most_additions = 100;

// The first run must be within its error bound. So are the others, if they have its bits.
void check_same_bits(Trial& trial, const std::string& pattern) {
  const auto host_keys = keys_in_runs<int>(trial, pattern);
  const std::vector<float> values = support::rough_values(trial.count, trial.random_bits());
  const std::size_t runs = reference::unique(host_keys).size();
  auto* const run_keys = trial.output<int>(runs);
  const Number<> number(trial);
  const test_util::Stream stream;
  warpbook::Workspace workspace(stream);
  const auto enqueue = [&](const int* keys, const float* from, float* to) {
    WARPBOOK_CHECK(warpbook::reduce_by_key(keys, from, values.size(), run_keys, to, number.data(),
                                           Sum{}, workspace));
  };

  const int* const keys = trial.input(host_keys);
  const float* const input = trial.input(values);
  auto* const sums = trial.output<float>(runs);
  enqueue(keys, input, sums);
  const std::vector<float> first = trial.after(sums);
  support::expect_sums_within(most_additions, first, values, [&](const std::vector<double>& terms) {
    return reference::reduce_by_key<double>(host_keys, terms, std::plus<>{}).totals;
  });
  support::expect_same_bits(sums, first, 200, trial.random_bits(), stream,
                            [&] { enqueue(keys, input, sums); });

  for (const int offset : {1, 2, 3}) {
    trial.offset = offset;
    const float* const moved = trial.input(values);
    trial.offset = 4 - offset;
    auto* const moved_sums = trial.output<float>(runs);
    enqueue(offset == 1 ? trial.input(host_keys) : keys, moved, moved_sums);
    trial.expect(concat("sums at offset ", offset), moved_sums, first);
  }
}

void check_additions(Trial& trial, const std::string& pattern) {
  const auto keys = keys_in_runs<int>(trial, pattern);
  const std::size_t runs = reference::unique(keys).size();
  auto* const additions = trial.output<float>(runs);
  warpbook::Workspace workspace;
  WARPBOOK_CHECK(warpbook::reduce_by_key(trial.input(keys),
                                         trial.input(std::vector<float>(keys.size())), keys.size(),
                                         trial.output<int>(runs), additions, trial.output<int>(1),
                                         support::CountAdditions{}, workspace));
  test_util::expect_near("additions", trial.after(additions), std::vector<float>(runs),
                         double{most_additions});
}

struct IsBelow {
  std::int64_t limit;

  __host__ __device__ bool operator()(std::int64_t value) const { return value < limit; }
};

// One graph drops the greater keys, counts the runs that are left, and keeps the short ones'
// lengths.
void check_chain(Trial& trial) {
  const int count = trial.count;
  const support::Guarded<int> keys(count, 0);
  const support::Guarded<int> lengths(count, 0);
  const support::Guarded<int> numbers(3, 0);
  int* const kept = numbers.data();
  int* const runs = kept + 1;
  int* const short_runs = kept + 2;
  const IsBelow is_kept{2};
  const IsBelow is_short{4};
  const test_util::Stream stream;
  warpbook::Workspace workspace(stream);
  WARPBOOK_CHECK(workspace.reserve(warpbook::select_scratch_bytes<int>(count) +
                                   warpbook::runs_scratch_bytes<int>(count)));
  const auto graph = test_util::capture_graph(stream, [&] {
    WARPBOOK_CHECK(warpbook::filter(keys.data(), count, keys.data(), kept, is_kept, workspace));
    WARPBOOK_CHECK(warpbook::run_length_encode(keys.data(), DeviceCount(kept, count), keys.data(),
                                               lengths.data(), runs, workspace));
    WARPBOOK_CHECK(warpbook::filter(lengths.data(), DeviceCount(runs, count), lengths.data(),
                                    short_runs, is_short, workspace));
  });

  // In the second replay the filter keeps nothing.
  for (const int least : {0, 2, -1, 1}) {
    std::vector<int> host_keys(count);
    for (int& key : host_keys) key = least + trial.random_below(3);
    keys.copy_from(host_keys);
    lengths.poison();
    WARPBOOK_CHECK(cudaGraphLaunch(graph, stream));
    support::finish_kernels();

    const std::vector<int> filtered = reference::filter(host_keys, is_kept);
    const std::vector<int> all = reference::run_length_encode<int>(filtered).totals;
    const std::vector<int> expected = reference::filter(all, is_short);
    test_util::expect_equal("the three counts", numbers.to_host(),
                            {static_cast<int>(filtered.size()), static_cast<int>(all.size()),
                             static_cast<int>(expected.size())});
    std::vector<int> found = lengths.to_host();
    found.resize(expected.size());
    test_util::expect_equal("short lengths", found, expected);
    keys.expect_guards_unchanged("the keys");
  }
}

void check_scratch_size(const char* call, std::size_t (*bytes_for)(std::uint64_t),
                        std::size_t item_bytes) {
  std::size_t previous = 0;
  for (std::uint64_t count = 0; count < std::uint64_t{1} << 40U; count += count / 7 + 1) {
    const std::size_t bytes = bytes_for(count);
    test_util::expect(concat("the scratch for ", call, " of ", count, " items of ", item_bytes,
                             " bytes is within its bound"),
                      bytes >= previous && bytes <= 1024 + count * item_bytes / 100);
    previous = bytes;
  }
}

template <std::size_t Bytes>
struct Sized {
  char bytes[Bytes];
};

template <class Key, class T>
void check_scratch_sizes() {
  check_scratch_size("a filter", warpbook::select_scratch_bytes<T>, sizeof(T));
  check_scratch_size("unique", warpbook::runs_scratch_bytes<T>, sizeof(T));
  check_scratch_size("reduce_by_key", warpbook::runs_scratch_bytes<Key, T>,
                     sizeof(Key) + sizeof(T));
}

// The greatest count that the number can hold is taken, and one more is refused.
template <class Integer>
void check_greatest_count(Trial& trial) {
  constexpr std::uint64_t most = std::numeric_limits<Integer>::max();
  const thrust::counting_iterator<std::int64_t> indices(0);
  auto* const selected = trial.output<std::int64_t>(3);
  const Number<Integer> number(trial);
  warpbook::Workspace workspace;
  const auto filter = [&](auto count) {
    return warpbook::filter(indices, count, selected, number.data(), IsBelow{3}, workspace);
  };
  expect_refused("a count too great", filter(most + 1));
  WARPBOOK_CHECK(filter(most));
  number.expect(3);
  trial.expect<std::int64_t>("selected values", selected, {0, 1, 2});
}

void check_refusals(Trial& trial) {
  // As an input, so that the trial requires it to stay as it is.
  auto* const from = const_cast<int*>(trial.input(std::vector<int>(300, 1)));
  int* const second = from + 100;
  int* const to = from + 200;
  int* const number = from + 299;
  warpbook::Workspace workspace;
  const IsBelow any{9};
  expect_refused("a filter one value on",
                 warpbook::filter(from, 100, from + 1, number, any, workspace));
  expect_refused("a negative count", warpbook::filter(from, -1, to, number, any, workspace));
  expect_refused("keys one value on",
                 warpbook::run_length_encode(from, 100, from + 1, to, number, workspace));
  expect_refused("sums in the values' place",
                 warpbook::reduce_by_key(from, second, 100, to, second, number, Sum{}, workspace));
  expect_refused("a filter into a wider type in place",
                 warpbook::filter(reinterpret_cast<const std::int16_t*>(from), 100, from, number,
                                  any, workspace));
  expect_refused(
      "keys of another type in place",
      warpbook::unique(reinterpret_cast<const float*>(from), 100, from, number, workspace));

  // The outputs lie below the input, so only the bound is wrong.
  const DeviceCount too_great(from + 3, std::uint64_t{1} << 31U);
  expect_refused("a filter's bound that the number cannot hold",
                 warpbook::filter(second, too_great, from, from + 2, any, workspace));
  expect_refused(
      "a bound on keys that the number cannot hold",
      warpbook::run_length_encode(second, too_great, from, from + 1, from + 2, workspace));
}

}  // namespace

int main(int argc, char** argv) {
  support::Trials trials("Checks the order, scratch, refusals and counts of filters and runs.");
  add_pattern(trials, "same_bits/power_law", "power_law", {300007}, check_same_bits);
  add_pattern(trials, "same_bits/long_and_short", "long_and_short", {6000011}, check_same_bits);
  add_pattern(trials, "additions", "one_of_all", {260003, 6000011}, check_additions);
  for (const int count : {24007, 1000003}) {
    trials.add_case(concat("chain/", count), {Setup::flat(count)}, check_chain);
  }
  trials.add_case("scratch_size", {Setup::flat(0)}, [](Trial&) {
    check_scratch_sizes<std::uint8_t, std::uint8_t>();
    check_scratch_sizes<std::uint8_t, Sized<3>>();
    check_scratch_sizes<int, float>();
    check_scratch_sizes<std::uint8_t, double>();
    check_scratch_sizes<int, float4>();
    check_scratch_sizes<double, Sized<120>>();
  });
  constexpr int billions = std::numeric_limits<int>::max();
  trials.add_case("greatest_count/i32", {Setup::flat(billions)}, check_greatest_count<int>);
  trials.add_case("greatest_count/u32", {Setup::flat(billions)}, check_greatest_count<unsigned>);
  trials.add_case("refusals", {Setup::flat(0)}, check_refusals);
  return trials.run(argc, argv);
}
