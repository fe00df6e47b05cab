// Checks. One that does not hold throws a Failure with the caller's file and line. NaN never
// passes.
#pragma once

#include <cmath>
#include <complex>
#include <cstddef>
#include <iomanip>
#include <string>
#include <type_traits>
#include <vector>

#include "reference/float16.h"
#include "test_util/errors.h"
#include "test_util/text.h"
#include "test_util/verbose.h"

namespace test_util {
namespace detail {

inline constexpr std::size_t max_mismatches_shown = 5;

template <class T>
std::string show(const T& value) {
  if constexpr (std::is_integral_v<T>) {
    return concat(+value);  // The plus keeps a byte from printing as a character.
  } else if constexpr (std::is_convertible_v<T, std::string>) {
    return visible(value);
  } else {
    return concat(std::setprecision(17), reference::widened(value));
  }
}

// Fails unless `matches(i)` holds at every index. `remark(i)` is added to a mismatch's line.
template <class Actual, class Expected, class Matches, class Remark>
void expect_all(const std::string& what, const std::vector<Actual>& actual,
                const std::vector<Expected>& expected, Matches matches, Remark remark,
                Place place) {
  if (actual.size() != expected.size()) {
    throw Failure(place,
                  concat(what, ": expected ", expected.size(), " values, got ", actual.size()));
  }
  std::size_t mismatches = 0;
  std::string first_few;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (matches(i) || ++mismatches > max_mismatches_shown) continue;
    first_few +=
        concat("\n  [", i, "] expected ", show(expected[i]), remark(i), ", got ", show(actual[i]));
  }
  if (mismatches > 0) {
    throw Failure(
        place, concat(what, ": ", mismatches, " of ", actual.size(), " values wrong", first_few));
  }
  log_verbose("ok: ", what);
}

// In the type of the expected value, or as a float if that has 16 bits.
template <class Expected, class Actual>
auto as_expected(const Actual& actual) {
  return static_cast<reference::Widened<Expected>>(reference::widened(actual));
}

template <class Actual, class Expected>
auto difference(const Actual& actual, const Expected& expected) {
  return as_expected<Expected>(actual) - reference::widened(expected);
}

// An infinity matches only itself, whatever the tolerance.
template <class Actual, class Expected>
bool is_near(const Actual& actual, const Expected& expected, double tolerance) {
  const auto error = std::abs(difference(actual, expected));
  return as_expected<Expected>(actual) == reference::widened(expected) ||
         (std::isfinite(error) && error <= tolerance);
}

}  // namespace detail

inline void expect(const std::string& claim, bool holds, Place place = Place::here()) {
  if (!holds) throw Failure(place, "not true: " + claim);
  log_verbose("ok: ", claim);
}

template <class T>
void expect_equal(const std::string& what, const std::vector<T>& actual,
                  const std::vector<T>& expected, Place place = Place::here()) {
  detail::expect_all(
      what, actual, expected, [&](std::size_t i) { return actual[i] == expected[i]; },
      [](std::size_t) { return ""; }, place);
}

template <class T>
void expect_equal(const std::string& what, const T& actual, const T& expected,
                  Place place = Place::here()) {
  expect_equal(what, std::vector<T>{actual}, std::vector<T>{expected}, place);
}

// |actual[i] - expected[i]| <= tolerances[i], worked out in the type of `expected`.
template <class Actual, class Expected>
void expect_near(const std::string& what, const std::vector<Actual>& actual,
                 const std::vector<Expected>& expected, const std::vector<double>& tolerances,
                 Place place = Place::here()) {
  detail::expect_all(
      what, actual, expected,
      [&](std::size_t i) { return detail::is_near(actual[i], expected[i], tolerances.at(i)); },
      [&](std::size_t i) { return concat(" +- ", tolerances[i]); }, place);
}

// The same, with one tolerance for all.
template <class Actual, class Expected>
void expect_near(const std::string& what, const std::vector<Actual>& actual,
                 const std::vector<Expected>& expected, double tolerance,
                 Place place = Place::here()) {
  detail::expect_all(
      what, actual, expected,
      [&](std::size_t i) { return detail::is_near(actual[i], expected[i], tolerance); },
      [&](std::size_t) { return concat(" +- ", tolerance); }, place);
}

template <class Actual, class Expected>
void expect_near(const std::string& what, Actual actual, Expected expected, double tolerance,
                 Place place = Place::here()) {
  expect_near(what, std::vector<Actual>{actual}, std::vector<Expected>{expected},
              std::vector<double>{tolerance}, place);
}

// The 2-norm of the errors is at most `tolerance`: the form that an FFT's error bound takes.
template <class Actual, class Expected>
void expect_near_in_norm(const std::string& what, const std::vector<Actual>& actual,
                         const std::vector<Expected>& expected, double tolerance,
                         Place place = Place::here()) {
  double squares = 0;
  for (std::size_t i = 0; i < actual.size() && i < expected.size(); ++i) {
    squares += std::norm(detail::difference(actual[i], expected[i]));
  }
  const double error = std::sqrt(squares);
  const bool holds = std::isfinite(error) && error <= tolerance;
  // If it does not hold, blame the values that have used more than an equal share of it.
  const double share = tolerance / std::sqrt(2.0 * static_cast<double>(expected.size()));
  detail::expect_all(
      concat(what, " (error ", error, " in the 2-norm, ", tolerance, " allowed)"), actual, expected,
      [&](std::size_t i) { return holds || detail::is_near(actual[i], expected[i], share); },
      [](std::size_t) { return ""; }, place);
}

}  // namespace test_util
