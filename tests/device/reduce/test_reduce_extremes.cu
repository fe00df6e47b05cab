// Minima, maxima and their indices, for the types that take paths of their own.

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <thrust/iterator/reverse_iterator.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <type_traits>
#include <vector>

#include "reference/reduce.h"
#include "support/guarded.h"
#include "support/suite.h"
#include "test_util.h"
#include "warpbook/device/arg_extremes.cuh"
#include "warpbook/device/reduce.cuh"

namespace {

using reference::widened;
using test_util::concat;
using test_util::DeviceBuffer;

template <class T>
void check(const std::string& input, const std::vector<T>& host_values, std::size_t offset) {
  const support::Guarded<T> values(host_values, offset);
  const std::size_t count = host_values.size();
  const DeviceBuffer<std::int64_t> indices(2);
  const DeviceBuffer<T> extremes(std::vector<T>(2));  // Poison would pass for a NaN.
  warpbook::Workspace workspace;
  WARPBOOK_CHECK(warpbook::argmin(values.data(), count, indices.data(), workspace));
  WARPBOOK_CHECK(warpbook::argmax(values.data(), count, indices.data() + 1, workspace));
  WARPBOOK_CHECK(
      warpbook::reduce(values.data(), count, extremes.data(), warpbook::Min{}, workspace));
  WARPBOOK_CHECK(
      warpbook::reduce(values.data(), count, extremes.data() + 1, warpbook::Max{}, workspace));

  const std::string of = concat(" of ", count, ' ', input, " values at offset ", offset);
  const std::vector<std::int64_t> expected{reference::argmin(host_values),
                                           reference::argmax(host_values)};
  test_util::expect_equal("argmin and argmax" + of, indices.to_host(), expected);
  const std::vector<T> found = extremes.to_host();
  if (std::isnan(widened(host_values[expected[0]]))) {
    test_util::expect("NaN wins" + of,
                      std::isnan(widened(found[0])) && std::isnan(widened(found[1])));
  } else {
    test_util::expect_equal("min and max" + of, found,
                            {host_values[expected[0]], host_values[expected[1]]});
  }
}

template <class T>
void check_inputs(std::size_t count, std::uint64_t seed) {
  using Limits = std::numeric_limits<reference::Widened<T>>;
  test_util::Random random(seed);
  const auto with = [&](std::vector<T> values,
                        std::initializer_list<reference::Widened<T>> planted) {
    for (const auto value : planted) values[random.below(count)] = static_cast<T>(value);
    return values;
  };
  const auto middling = test_util::random_positive_integers<T>(count, 9, seed);
  for (const std::size_t offset : {0, 1}) {
    check("random", test_util::random_values<T>(count, seed), offset);
    check("tied", middling, offset);
    // These equal the identity.
    check("least", std::vector<T>(count, reference::max(std::vector<T>())), offset);
    check("greatest", std::vector<T>(count, reference::min(std::vector<T>())), offset);
    if constexpr (reference::is_float<T>) {
      check("partly NaN",
            with(middling, {Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN(),
                            -Limits::quiet_NaN()}),
            offset);
      check("zero", with(std::vector<T>(count, static_cast<T>(-0.0F)), {0, 0}), offset);
    }
  }
}

// The extremes take each place of the head, of a pack and of the tail in turn.
template <class T>
void check_every_place() {
  constexpr std::size_t count = 67;
  for (std::size_t place = 0; place < count; ++place) {
    std::vector<T> values(count, static_cast<T>(5.0F));
    values[place] = static_cast<T>(std::is_unsigned_v<T> ? 200.0F : 100.0F);
    values[(place + 29) % count] = static_cast<T>(std::is_unsigned_v<T> ? 2.0F : -100.0F);
    check("planted", values, 3);
  }
}

template <class T>
void add_type(support::Suite& suite, const std::string& type) {
  for (const std::size_t count : {1, 13, 2047, 20011, 300007}) {
    suite.add(concat(type, '/', count), count,
              [&suite, count] { check_inputs<T>(count, suite.seed()); });
  }
  suite.add(type + "/every_place", check_every_place<T>);
}

// More tiles than blocks, so that a thread meets the extreme twice.
void check_iterator(std::size_t count, std::uint64_t seed) {
  auto host_values = test_util::random_positive_integers<float>(count, count / 9, seed);
  const DeviceBuffer<float> values(host_values);
  const DeviceBuffer<std::size_t> index(1);
  warpbook::Workspace workspace;
  WARPBOOK_CHECK(warpbook::argmax(thrust::make_reverse_iterator(values.data() + count), count,
                                  index.data(), workspace));
  std::reverse(host_values.begin(), host_values.end());
  test_util::expect_equal<std::int64_t>("argmax, backwards", index.to_host().front(),
                                        reference::argmax(host_values));
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks warpbook's minima, maxima, argmin and argmax.");
  add_type<std::uint8_t>(suite, "u8");
  add_type<std::int8_t>(suite, "i8");
  add_type<std::int16_t>(suite, "i16");
  add_type<std::uint64_t>(suite, "u64");
  add_type<__half>(suite, "f16");
  add_type<__nv_bfloat16>(suite, "bf16");
  add_type<float>(suite, "f32");
  for (const std::size_t count : {20011, 9000011}) {
    suite.add(concat("iterator/", count), count,
              [&suite, count] { check_iterator(count, suite.seed()); });
  }
  return suite.run(argc, argv);
}
