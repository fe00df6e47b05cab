// Printing results so that stdout is the same wherever they are right.
#pragma once

#include <charconv>
#include <cstddef>
#include <iomanip>
#include <string>
#include <vector>

#include "reference/float16.h"
#include "test_util/text.h"

namespace test_util {

// The shortest text that reads back as exactly `value`, for a result that has no rounding error.
template <class Number>
std::string exact_digits(Number value) {
  char text[32];
  return {text, std::to_chars(text, text + sizeof(text), reference::widened(value)).ptr};
}

// Prints `actual`, already checked to be within `tolerance` of `expected`, to the most digits on
// which all such values agree. Where they agree on none, prints the interval instead.
std::string guaranteed_digits(double actual, double expected, double tolerance);

// A labelled line with the first few integers of an array, in columns. `base` is 10 or 16.
template <class Integer>
std::string first_few(const std::string& label, const std::vector<Integer>& values, int base = 10) {
  constexpr std::size_t shown = 8;
  std::string text = concat(std::left, std::setw(20), label);
  for (std::size_t i = 0; i < values.size() && i < shown; ++i) {
    text += concat(std::setbase(base), ' ', std::setw(8), +values[i]);
  }
  return text + (values.size() > shown ? " ...\n" : "\n");
}

}  // namespace test_util

#ifndef WARPBOOK_DETAIL_COMPILED_HARNESS
#include "test_util/impl/format.h"
#endif
