// warpbook::reduce and exact_sum read any random-access iterator, and take standard operators.

#include <thrust/device_ptr.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/reverse_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>

#include <cstddef>
#include <cstdint>
#include <cuda/std/functional>
#include <cuda/std/tuple>
#include <vector>

#include "reference/exact_sum.h"
#include "reference/reduce.h"
#include "support/periodic.cuh"
#include "support/rough_values.h"
#include "support/suite.h"
#include "test_util.h"
#include "warpbook/device/exact_sum.cuh"
#include "warpbook/device/reduce.cuh"

namespace {

using test_util::concat;
using test_util::DeviceBuffer;

template <class Result, class Iterator, class... Operator>
Result reduce(Iterator values, std::uint64_t count, Operator... op) {
  const DeviceBuffer<Result> result(1);
  warpbook::Workspace workspace;
  WARPBOOK_CHECK(warpbook::reduce(values, count, result.data(), op..., workspace));
  return result.to_host().front();
}

struct Product {
  template <class Pair>
  __host__ __device__ double operator()(const Pair& pair) const {
    return static_cast<double>(cuda::std::get<0>(pair)) * cuda::std::get<1>(pair);
  }
};

struct IsOdd {
  __host__ __device__ bool operator()(int value) const { return value % 2 == 1; }
};

void check_kinds(std::size_t count, std::uint64_t seed) {
  // The dot product stays below 2^53, so every order gives it exactly.
  const auto host_a = test_util::random_positive_integers<float>(count, 100, seed);
  const auto host_b = test_util::random_positive_integers<int>(count, count, ~seed);
  const DeviceBuffer<float> a(host_a);
  const DeviceBuffer<int> b(host_b);
  double dot = 0;
  double gathered = 0;
  std::int64_t odd = 0;
  for (std::size_t i = 0; i < count; ++i) {
    dot += static_cast<double>(host_a[i]) * host_b[i];
    gathered += host_a[count - host_b[i]];
    odd += host_b[i] % 2;
  }

  const auto products =
      thrust::make_transform_iterator(thrust::make_zip_iterator(a.data(), b.data()), Product{});
  test_util::expect_equal("the dot product", reduce<double>(products, count, warpbook::Sum{}), dot);
  // The indices count from 1, backwards from the end.
  const auto chosen = thrust::make_permutation_iterator(
      thrust::make_reverse_iterator(a.data() + count + 1), b.data());
  test_util::expect_equal("the gathered sum", reduce<double>(chosen, count, warpbook::Sum{}),
                          gathered);
  const auto flags = thrust::make_transform_iterator(b.data(), IsOdd{});
  test_util::expect_equal("the odd values", reduce<std::int64_t>(flags, count, warpbook::Sum{}),
                          odd);
}

void check_counting(std::uint64_t count) {
  const std::uint64_t expected = count % 2 == 0 ? count / 2 * (count + 1) : (count + 1) / 2 * count;
  test_util::expect_equal("the sum from 1 up",
                          reduce<std::uint64_t>(thrust::counting_iterator<std::uint64_t>(1), count,
                                                cuda::std::plus<>{}),
                          expected);
}

void check_same_as_a_pointer(std::size_t count, std::uint64_t seed) {
  const auto host_values = support::rough_values(count, seed);
  const DeviceBuffer<float> values(host_values);
  const thrust::device_ptr<const float> wrapped(values.data());
  test_util::expect_equal("the sum", reduce<float>(wrapped, count, warpbook::Sum{}),
                          reduce<float>(values.data(), count, warpbook::Sum{}));

  const DeviceBuffer<float> exact(1);
  warpbook::Workspace workspace;
  WARPBOOK_CHECK(warpbook::exact_sum(wrapped, count, exact.data(), workspace));
  test_util::expect_equal("the exact sum", exact.to_host().front(),
                          reference::exact_sum(host_values));
}

void check_standard_operators() {
  const thrust::counting_iterator<int> from_one(1);
  test_util::expect_equal("10!", reduce<int>(from_one, 10, cuda::std::multiplies<int>{}), 3628800);
  test_util::expect_equal("0!", reduce<int>(from_one, 0, cuda::std::multiplies<int>{}), 1);
  test_util::expect_equal("with an identity",
                          reduce<int>(from_one + 11, 4, cuda::std::bit_and<>{}, ~0), 12);
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks warpbook's reductions on iterators, and with standard operators.");
  // Around a single block's share, around a tile, and more tiles than blocks.
  for (const std::size_t count : {1, 2047, 2049, 4096, 4097, 8191, 8192, 24579, 9000011}) {
    suite.add(concat("kinds/", count), count,
              [&suite, count] { check_kinds(count, suite.seed()); });
    suite.add(concat("counting/", count), count, [count] { check_counting(count); });
    suite.add(concat("same_as_a_pointer/", count), count,
              [&suite, count] { check_same_as_a_pointer(count, suite.seed()); });
  }
  suite.add("counting/past_32_bits", support::two_to_32,
            [] { check_counting(support::two_to_32 + 100003); });
  suite.add("standard_operators", check_standard_operators);
  return suite.run(argc, argv);
}
