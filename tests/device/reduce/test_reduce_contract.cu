// warpbook::reduce keeps the promises about its results. The contract suite has the others.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cuda/std/functional>
#include <limits>
#include <string>
#include <vector>

#include "device/reduce/scratch.cuh"
#include "reference/reduce.h"
#include "support/rough_values.h"
#include "support/suite.h"
#include "test_util.h"
#include "warpbook/device/reduce.cuh"

namespace {

using reduce_test::Scratch;
using test_util::concat;
using test_util::DeviceBuffer;

constexpr float infinity = std::numeric_limits<float>::infinity();

template <class T, class... Operator>
T reduce(const std::vector<T>& host_values, Operator... op) {
  const DeviceBuffer<T> values(host_values);
  const DeviceBuffer<T> result(1);
  const Scratch scratch;
  WARPBOOK_CHECK(warpbook::reduce(values.data(), values.size(), result.data(), op...,
                                  scratch.data(), Scratch::bytes));
  return result.to_host().front();
}

// Plants the extremes at either end and in the middle, among values of one sign: 0 is no identity.
template <class T>
void check_extremes(std::size_t count, std::uint64_t seed) {
  for (const std::size_t place : {std::size_t{0}, count / 2, count - 1}) {
    std::vector<T> values = test_util::random_positive_integers<T>(count, 1000, seed);
    for (T& value : values) value += 5;
    values[place] = 3;
    test_util::expect_equal(concat("min at ", place), reduce(values, warpbook::Min{}), T{3});
    for (T& value : values) value = -value;
    test_util::expect_equal(concat("max at ", place), reduce(values, warpbook::Max{}), T{-3});
  }
}

void check_infinities(std::size_t count) {
  const std::vector<float> highest(count, infinity);
  const std::vector<float> lowest(count, -infinity);
  test_util::expect_equal("min of +inf", reduce(highest, warpbook::Min{}), infinity);
  test_util::expect_equal("max of -inf", reduce(lowest, warpbook::Max{}), -infinity);
}

void check_nan_wins(std::size_t count) {
  for (const std::size_t place : {std::size_t{0}, count / 2, count - 1}) {
    std::vector<float> values(count, 1);
    values[place] = std::numeric_limits<float>::quiet_NaN();
    test_util::expect("the min is NaN", std::isnan(reduce(values, warpbook::Min{})));
    test_util::expect("the max is NaN", std::isnan(reduce(values, warpbook::Max{})));
    test_util::expect("the sum is NaN", std::isnan(reduce(values, warpbook::Sum{})));
  }
}

void check_same_bits(std::size_t count, std::uint64_t seed) {
  const std::vector<float> host_values = support::rough_values(count, seed);
  constexpr std::size_t runs = 32;
  const DeviceBuffer<float> values(count + 3);
  const DeviceBuffer<float> sums(runs);
  const Scratch scratch;
  for (std::size_t run = 0; run < runs; ++run) {
    float* const first = values.data() + run % 4;
    WARPBOOK_CHECK(
        cudaMemcpy(first, host_values.data(), count * sizeof(float), cudaMemcpyHostToDevice));
    WARPBOOK_CHECK(warpbook::reduce(first, count, sums.data() + run, warpbook::Sum{},
                                    scratch.data(), Scratch::bytes));
  }
  const auto bits = sums.to_host<std::uint32_t>();
  test_util::expect_equal("bits, by run", bits, std::vector<std::uint32_t>(runs, bits.front()));
  constexpr std::uint64_t depth = 64;  // At these counts a thread has one tile; the rest is trees.
  test_util::expect_near("sum", sums.to_host().front(), reference::sum(host_values),
                         reference::sum_error_bound<float>(host_values, depth));
}

// In 16 bits, the small values would be lost beside the large ones, and the products would
// overflow.
template <class Float16>
void check_own_type(std::uint64_t seed) {
  for (const std::size_t count : {120, 20011}) {
    auto values = test_util::random_positive_integers<Float16>(count, 2, seed);
    for (std::size_t i = 0; i < 50; ++i) {
      values[i] = 60000;
      values[count - 1 - i] = -60000;
    }
    const auto expected = static_cast<Float16>(static_cast<float>(reference::sum(values)));
    test_util::expect_equal("sum", reduce(values, warpbook::Sum{}), expected);
    test_util::expect_equal("sum by plus", reduce(values, cuda::std::plus<Float16>{}), expected);
    test_util::expect_equal("sum by plus of floats",
                            reduce(values, cuda::std::plus<float>{}, Float16{}), expected);
  }
  test_util::expect_equal<Float16>(
      "product", reduce<Float16>({1024, 1024, 0x1p-10, 0x1p-10}, cuda::std::multiplies<>{}), 1);
}

struct SaturatingSum : cuda::std::plus<> {
  __device__ __half operator()(__half a, __half b) const { return __hadd_sat(a, b); }
};

struct Weight {
  __half value;
  __host__ __device__ operator __half() const { return value; }
};

void check_users_16_bit_types() {
  test_util::expect_equal<__half>("a sum that stops at 1", reduce<__half>({1, 1}, SaturatingSum{}),
                                  1);
  const DeviceBuffer<Weight> weights(std::vector<Weight>{{2048}, {1}, {1}});
  const DeviceBuffer<__half> sum(1);
  warpbook::Workspace workspace;
  WARPBOOK_CHECK(warpbook::reduce(weights.data(), 3, sum.data(), warpbook::Sum{}, workspace));
  test_util::expect_equal<__half>("a sum of weights", sum.to_host().front(), 2050);
}

void check_no_values() {
  test_util::expect_equal("sum", reduce(std::vector<float>(), warpbook::Sum{}), 0.0F);
  check_infinities(0);
  using Limits = std::numeric_limits<int>;
  test_util::expect_equal("min", reduce(std::vector<int>(), warpbook::Min{}), Limits::max());
  test_util::expect_equal("max", reduce(std::vector<int>(), warpbook::Max{}), Limits::min());
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks warpbook::reduce's operators, and the order of its additions.");
  // Part of a warp, most of a block, a few blocks, and more than the GPU holds at once.
  for (const std::size_t count : {10, 3001, 20011, 3000017}) {
    const auto add = [&](const char* name, const support::Cases::Body& body) {
      suite.add(concat(name, '/', count, "_values"), count, body);
    };
    add("extremes/i32", [&suite, count] { check_extremes<int>(count, suite.seed()); });
    add("extremes/f64", [&suite, count] { check_extremes<double>(count, suite.seed()); });
    add("infinities", [count] { check_infinities(count); });
    add("nan_wins", [count] { check_nan_wins(count); });
    add("same_bits", [&suite, count] { check_same_bits(count, suite.seed()); });
  }
  suite.add("sum_in_f16", [&] { check_own_type<__half>(suite.seed()); });
  suite.add("sum_in_bf16", [&] { check_own_type<__nv_bfloat16>(suite.seed()); });
  suite.add("users_16_bit_types", check_users_16_bit_types);
  suite.add("no_values", check_no_values);
  return suite.run(argc, argv);
}
