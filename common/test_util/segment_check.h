// Checking one result for each segment of a user's array. A NaN spoils only its own segment, so
// here one passes where the reference has one too, and nowhere else.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

#include "reference/reduce.h"
#include "reference/segmented.h"
#include "test_util/compare.h"
#include "test_util/errors.h"
#include "test_util/text.h"

namespace test_util {

// As expect_equal.
template <class T>
void expect_equal_or_nan(const std::string& what, const std::vector<T>& actual,
                         const std::vector<T>& expected, Place place = Place::here()) {
  detail::expect_all(
      what, actual, expected,
      [&](std::size_t i) {
        return std::isnan(expected[i]) ? std::isnan(actual[i]) : actual[i] == expected[i];
      },
      [](std::size_t) { return ""; }, place);
}

// As expect_near, with a tolerance for each value.
template <class Float>
void expect_near_or_nan(const std::string& what, const std::vector<Float>& actual,
                        const std::vector<double>& expected, const std::vector<double>& tolerances,
                        Place place = Place::here()) {
  detail::expect_all(
      what, actual, expected,
      [&](std::size_t i) {
        return std::isnan(expected[i]) ? std::isnan(actual[i])
                                       : detail::is_near(actual[i], expected[i], tolerances[i]);
      },
      [&](std::size_t i) { return concat(" +- ", tolerances[i]); }, place);
}

// T has 64 bits. Integers must be exact, and a double must be within the error of `depth`
// additions.
template <class T>
void expect_segment_sums(const std::string& what, const std::vector<T>& sums,
                         const std::vector<T>& values, const std::vector<std::int64_t>& offsets,
                         [[maybe_unused]] std::uint64_t depth, Place place = Place::here()) {
  const std::vector<T> expected = reference::per_segment(values, offsets, reference::sum<T>);
  if constexpr (std::is_integral_v<T>) {
    expect_equal(what, sums, expected, place);
  } else {
    const std::vector<double> bounds =
        reference::per_segment(values, offsets, [&](const std::vector<T>& segment) {
          return reference::sum_error_bound<T>(segment, depth);
        });
    expect_near_or_nan(what, sums, expected, bounds, place);
  }
}

}  // namespace test_util
