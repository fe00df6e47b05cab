// The definitions for test_util/lines.h.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "test_util/errors.h"
#include "test_util/impl/linkage.h"
#include "test_util/lines.h"
#include "test_util/text.h"
#include "test_util/verbose.h"

namespace test_util {
namespace detail {

WARPBOOK_DETAIL_INLINE std::string miscounted_lines(const std::vector<std::string>& actual,
                                                    const std::vector<std::string>& expected) {
  struct Counts {
    std::size_t actual = 0;
    std::size_t expected = 0;
  };
  std::map<std::string_view, Counts> counts;
  for (const std::string& line : actual) ++counts[line].actual;
  for (const std::string& line : expected) ++counts[line].expected;

  constexpr std::size_t max_shown = 10;
  std::size_t missing = 0;
  std::size_t extra = 0;
  std::string missing_lines;
  std::string extra_lines;
  for (const auto& [line, count] : counts) {
    if (count.actual == count.expected) continue;
    const bool is_missing = count.actual < count.expected;
    std::size_t& total = is_missing ? missing : extra;
    if (total < max_shown) {
      (is_missing ? missing_lines : extra_lines) +=
          concat(is_missing ? "\n- " : "\n+ ", visible(line), " (expected ", count.expected,
                 ", got ", count.actual, ")");
    }
    total += is_missing ? count.expected - count.actual : count.actual - count.expected;
  }
  if (missing + extra == 0) return "";
  return concat(missing, " missing (-) and ", extra, " extra (+), of ", expected.size(),
                " lines expected", missing_lines, extra_lines);
}

}  // namespace detail

WARPBOOK_DETAIL_INLINE std::vector<std::string> split_lines(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    const std::size_t length = std::min(text.find('\n'), text.size());
    lines.emplace_back(text.substr(0, length));
    text.remove_prefix(std::min(length + 1, text.size()));
  }
  return lines;
}

WARPBOOK_DETAIL_INLINE void expect_lines_in_any_order(const std::string& what,
                                                      std::string_view text,
                                                      const std::vector<std::string>& expected,
                                                      Place place) {
  const std::string difference = detail::miscounted_lines(split_lines(text), expected);
  if (!difference.empty()) throw Failure(place, what + ": " + difference);
  log_verbose("ok: ", what);
}

}  // namespace test_util
