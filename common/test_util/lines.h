// Comparing text whose lines come in no fixed order, as device printf's do.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "test_util/errors.h"

namespace test_util {

// The lines, without their newlines. The last need not have one.
std::vector<std::string> split_lines(std::string_view text);

namespace detail {

// Lists the lines that do not appear as often as expected. Empty if the multisets are equal.
std::string miscounted_lines(const std::vector<std::string>& actual,
                             const std::vector<std::string>& expected);

}  // namespace detail

// `text` holds each expected line as often as it is listed, and no other, in any order.
void expect_lines_in_any_order(const std::string& what, std::string_view text,
                               const std::vector<std::string>& expected,
                               Place place = Place::here());

}  // namespace test_util

#ifndef WARPBOOK_DETAIL_COMPILED_HARNESS
#include "test_util/impl/lines.h"
#endif
