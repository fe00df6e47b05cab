// warpbook's scans read and write any random-access iterator.

#include <thrust/device_ptr.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/tuple.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cuda/std/functional>
#include <numeric>
#include <vector>

#include "device/scan/guarded_scan.cuh"
#include "support/guarded.h"
#include "support/rough_values.h"
#include "support/suite.h"
#include "test_util.h"
#include "warpbook/device/scan.cuh"

namespace {

using support::Guarded;
using test_util::concat;
using test_util::DeviceBuffer;

// The results' type is the iterator's, so these bytes are counted in 64 bits.
void check_gather_and_scatter(std::size_t count, std::uint64_t seed) {
  const auto host_values = test_util::random_values<std::uint8_t>(count, seed);
  std::vector<int> backwards(count);
  std::iota(backwards.rbegin(), backwards.rend(), 0);
  const DeviceBuffer<std::uint8_t> values(host_values);
  const DeviceBuffer<int> order(backwards);
  const Guarded<std::uint64_t> sums(count, 0);
  warpbook::Workspace workspace;
  WARPBOOK_CHECK(
      warpbook::exclusive_scan(thrust::make_permutation_iterator(values.data(), order.data()),
                               count, thrust::make_permutation_iterator(sums.data(), order.data()),
                               cuda::std::plus<>{}, 7, workspace));
  std::vector<std::uint64_t> expected(count);
  std::exclusive_scan(host_values.rbegin(), host_values.rend(), expected.rbegin(),
                      std::uint64_t{7});
  test_util::expect_equal("sums from the end", sums.to_host(), expected);
}

struct Remainder {
  __host__ __device__ std::uint8_t operator()(std::int64_t sum) const { return sum % 251; }
};

// The totals have the values' type. As bytes they would wrap around at 256, and not at 251.
void check_transformed_rows(std::size_t count) {
  const Guarded<std::uint8_t> remainders(3 * count, 0);
  const DeviceBuffer<std::byte> scratch(warpbook::scan_scratch_bytes<std::int64_t>({3, count}));
  WARPBOOK_CHECK(warpbook::inclusive_scan(
      thrust::counting_iterator<std::int64_t>(0), {3, count},
      thrust::make_transform_output_iterator(remainders.data(), Remainder{}), warpbook::Sum{},
      scratch.data(), scratch.bytes()));
  std::vector<std::uint8_t> expected(3 * count);
  for (std::size_t i = 0, sum = 0; i < expected.size(); ++i) {
    sum = i + (i % count == 0 ? 0 : sum);
    expected[i] = sum % 251;
  }
  test_util::expect_equal("remainders", remainders.to_host(), expected);
}

struct SumAndMaximum {
  using Both = thrust::tuple<int, float>;
  __host__ __device__ Both operator()(const Both& a, const Both& b) const {
    return {thrust::get<0>(a) + thrust::get<0>(b), fmaxf(thrust::get<1>(a), thrust::get<1>(b))};
  }
};

void check_zip_in_place(std::size_t count, std::uint64_t seed) {
  auto sums = test_util::random_positive_integers<int>(count, 100, seed);
  auto maxima = test_util::random_values<float>(count, seed);
  const DeviceBuffer<int> first(sums);
  const DeviceBuffer<float> second(maxima);
  const auto both = thrust::make_zip_iterator(first.data(), second.data());
  warpbook::Workspace workspace;
  WARPBOOK_CHECK(warpbook::inclusive_scan(both, count, both, SumAndMaximum{}, workspace));
  std::partial_sum(sums.begin(), sums.end(), sums.begin());
  std::partial_sum(maxima.begin(), maxima.end(), maxima.begin(), fmaxf);
  test_util::expect_equal("sums", first.to_host(), sums);
  test_util::expect_equal("maxima", second.to_host(), maxima);
}

void check_same_as_a_pointer(std::size_t count, std::uint64_t seed) {
  const auto host_values = support::rough_values(count, seed);
  const DeviceBuffer<float> values(host_values);
  const Guarded<float> sums(count, 0);
  warpbook::Workspace workspace;
  WARPBOOK_CHECK(warpbook::inclusive_scan(thrust::device_ptr<float>(values.data()), count,
                                          thrust::device_ptr<float>(sums.data()), warpbook::Sum{},
                                          workspace));
  test_util::expect_equal("sums", sums.to_host(),
                          scan_test::scan(host_values, {count}, warpbook::Sum{}, 0.0F));
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks warpbook's scans on iterators.");
  // Part of a warp, one tile, a few, and a wave of them.
  for (const std::size_t count : {5, 2500, 8009, 1048576}) {
    const auto add = [&](const char* name, void (*check)(std::size_t, std::uint64_t)) {
      suite.add(concat(name, '/', count), count, [=, &suite] { check(count, suite.seed()); });
    };
    add("gather_and_scatter", check_gather_and_scatter);
    add("transformed_rows",
        [](std::size_t length, std::uint64_t) { check_transformed_rows(length); });
    add("zip_in_place", check_zip_in_place);
    add("same_as_a_pointer", check_same_as_a_pointer);
  }
  return suite.run(argc, argv);
}
