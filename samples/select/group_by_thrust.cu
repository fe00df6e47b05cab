// Sums a table's values by their keys with Thrust, as SQL's GROUP BY does: it sorts the rows by
// key, and then reduces each run of equal keys.
//
//   nvcc -Icommon samples/select/group_by_thrust.cu -o group_by_thrust

#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <vector>

#include "reference/reduce.h"
#include "reference/segmented.h"
#include "reference/select.h"
#include "test_util.h"
#include "test_util/thrust.h"

struct Sums {
  std::vector<int> keys;
  std::vector<std::int64_t> sums;
};

Sums sum_by_key(const std::vector<int>& host_keys, const std::vector<int>& host_values) {
  thrust::device_vector<int> keys(host_keys.begin(), host_keys.end());
  // reduce_by_key adds in the type of the values, whatever the output's. Their sums need 64 bits.
  thrust::device_vector<std::int64_t> values(host_values.begin(), host_values.end());

  // Only neighbours are combined. Without the sort, a key would get a sum for each of its runs.
  thrust::sort_by_key(keys.begin(), keys.end(), values.begin());

  // Every key may be distinct, so the outputs start with room for all.
  thrust::device_vector<int> group_keys(keys.size());
  thrust::device_vector<std::int64_t> sums(keys.size());
  const auto ends = thrust::reduce_by_key(keys.begin(), keys.end(), values.begin(),
                                          group_keys.begin(), sums.begin());
  group_keys.erase(ends.first, group_keys.end());
  sums.erase(ends.second, sums.end());
  return {test_util::to_host(group_keys), test_util::to_host(sums)};
}

int main(int argc, char** argv) {
  std::size_t size = 100003;
  int most_keys = 1000;
  std::uint64_t seed = 1;
  test_util::Program program("Sums values by their keys with Thrust.");
  program.add_number("--size", size, "how many random rows");
  program.add_number("--keys", most_keys, "their keys are from 1 to N", 1);
  program.add_seed(seed);

  return program.run(argc, argv, [&] {
    test_util::select_device(program);
    const double bytes = test_util::bytes_of<std::int64_t>(size);
    test_util::require_memory(5 * bytes, 5 * bytes);
    const auto keys = test_util::random_positive_integers<int>(size, most_keys, seed);
    const auto values = test_util::random_positive_integers<int>(size, 1 << 30, seed + 1);

    const Sums actual = sum_by_key(keys, values);

    const auto groups = reference::group_by(keys, values);
    test_util::expect_equal("keys", actual.keys, groups.keys);
    test_util::expect_equal(
        "sums", actual.sums,
        reference::per_segment(groups.values, groups.offsets, reference::sum<int>));
    std::cout << size << " rows in " << actual.keys.size() << " groups\n";
    for (std::size_t group = 0; group < actual.keys.size() && group < 4; ++group) {
      std::cout << "key " << actual.keys[group] << ": " << actual.sums[group] << '\n';
    }
  });
}
