// Warpbook's primitives give the right results on iterators that negate, although the compiler gets
// a negation wrong when certain code follows it: known defects 44 and 45.

#include <thrust/iterator/transform_iterator.h>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "support/host_device.h"
#include "support/suite.h"
#include "test_util.h"
#include "warpbook/device/arg_extremes.cuh"
#include "warpbook/device/reduce.cuh"
#include "warpbook/device/scan.cuh"

using test_util::DeviceBuffer;
using test_util::expect_equal;

constexpr int value_count = 100'001;

struct Magnitude {
  HOST_DEVICE int operator()(int x) const { return x < -x ? -x : x; }
};

struct Negate {
  template <class T>
  HOST_DEVICE T operator()(T x) const {
    return static_cast<T>(-x);
  }
};

// Ones, and one other value. It takes each place among a thread's first values in turn.
template <class T, class Transform, class Check>
void with_each_input(T odd_one, Transform transform, const Check& check) {
  for (const int place : {0, 1, 2, 3, 256, 512, 768, 1024, value_count / 2, value_count - 1}) {
    std::vector<T> values(value_count, 1);
    values[place] = odd_one;
    const DeviceBuffer<T> device_values(values);
    std::transform(values.begin(), values.end(), values.begin(), transform);
    check(thrust::make_transform_iterator(device_values.data(), transform), values);
  }
}

template <class Total, class T, class Transform, class Op>
void check_reduce(T odd_one, Transform transform, Op op, Total expected) {
  with_each_input(odd_one, transform, [&](auto iterator, const std::vector<T>& /*values*/) {
    const DeviceBuffer<Total> total(1);
    warpbook::Workspace workspace;
    WARPBOOK_CHECK(warpbook::reduce(iterator, value_count, total.data(), op, workspace));
    expect_equal("the total", total.to_host().front(), expected);
  });
}

void check_running_maximum() {
  with_each_input(-9, Magnitude{}, [](auto iterator, std::vector<int> values) {
    const DeviceBuffer<int> maxima(value_count);
    warpbook::Workspace workspace;
    WARPBOOK_CHECK(
        warpbook::inclusive_scan(iterator, value_count, maxima.data(), warpbook::Max{}, workspace));
    std::partial_sum(values.begin(), values.end(), values.begin(),
                     [](int a, int b) { return std::max(a, b); });
    expect_equal("running maxima", maxima.to_host(), values);
  });
}

template <class T>
void check_argmin(T odd_one) {
  with_each_input(odd_one, Negate{}, [](auto iterator, const std::vector<T>& values) {
    const DeviceBuffer<std::int64_t> index(1);
    warpbook::Workspace workspace;
    WARPBOOK_CHECK(warpbook::argmin(iterator, value_count, index.data(), workspace));
    expect_equal("the index", index.to_host().front(),
                 std::min_element(values.begin(), values.end()) - values.begin());
  });
}

__global__ void use_operators(const int* x, int* results) {
  results[0] = warpbook::Max{}(warpbook::Max{}(x[0], -x[0]), x[1]);
  results[1] = warpbook::Min{}(warpbook::Min{}(x[1], -x[1]), x[2]);
}

void check_operators() {
  static_assert(warpbook::Max{}(1, 2) == 2);
  const DeviceBuffer<int> x(std::vector{-9, 2, 5});
  const DeviceBuffer<int> results(2);
  use_operators<<<1, 1>>>(x.data(), results.data());
  support::finish_kernels();
  expect_equal("the maximum and the minimum", results.to_host(), std::vector{9, -2});
}

int main(int argc, char** argv) {
  using warpbook::Max;
  using warpbook::Min;
  using warpbook::Sum;
  constexpr std::int16_t least_short = INT16_MIN;  // These two are their own negations.
  constexpr std::int8_t least_byte = INT8_MIN;
  support::Suite suite("Checks that the primitives avoid the compiler's defects with negations.");
  suite.add("operators", check_operators);
  suite.add("reduce/max/magnitudes", [] { check_reduce(-9, Magnitude{}, Max{}, 9); });
  suite.add("reduce/min/i32", [] { check_reduce(9, Negate{}, Min{}, -9); });
  suite.add("reduce/min/i16", [=] { check_reduce(least_short, Negate{}, Min{}, least_short); });
  suite.add("reduce/min/i8", [=] { check_reduce(least_byte, Negate{}, Min{}, least_byte); });
  suite.add("reduce/sum/i16_to_i64", [=] {
    check_reduce<std::int64_t>(least_short, Negate{}, Sum{}, least_short - (value_count - 1));
  });
  suite.add("scan/max/magnitudes", check_running_maximum);
  suite.add("argmin/i32", [] { check_argmin(9); });
  suite.add("argmin/i16", [=] { check_argmin(least_short); });
  return suite.run(argc, argv);
}
