// The NAME.stdout format, which docs/expected-output.md describes, and comparing output with it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "test_util/errors.h"
#include "test_util/lines.h"
#include "test_util/text.h"

namespace runner {

struct ExpectedLine {
  std::string text;
  std::size_t block = 0;  // Lines that share a block may come in any order.
  bool is_unordered = false;
};

// `name` is the file's, for messages.
inline std::vector<ExpectedLine> parse_expected(std::string_view text, const std::string& name) {
  using test_util::detail::starts_with;
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  constexpr std::string_view literal = "@@ line ";
  if (text.find('\0') != std::string_view::npos) {
    throw test_util::UsageError(name + " holds NUL bytes, as UTF-16 does; save it as UTF-8");
  }
  if (text.find('\r') != std::string_view::npos && text.find('\n') == std::string_view::npos) {
    throw test_util::UsageError(name + " ends its lines with CR alone; save it with LF or CRLF");
  }
  if (starts_with(text, byte_order_mark)) text.remove_prefix(byte_order_mark.size());

  std::vector<ExpectedLine> expected;
  std::size_t number = 0;
  std::size_t open_block = 0;  // The line of its marker, or 0 outside any.
  const auto refuse = [&](const std::string& cause) {
    throw test_util::UsageError(test_util::concat(name, ':', number, ": ", cause));
  };
  for (std::string& line : test_util::split_lines(text)) {
    ++number;
    if (!line.empty() && line.back() == '\r') line.pop_back();
    const std::string marker = line.substr(0, line.find_last_not_of(" \t") + 1);
    if (marker == "@@ unordered") {
      if (open_block != 0) refuse("the block before this one has no \"@@ end\"");
      open_block = number;
    } else if (marker == "@@ end") {
      if (open_block == 0) refuse(R"("@@ end" has no "@@ unordered" before it)");
      open_block = 0;
    } else if (starts_with(line, "@@") && !starts_with(line, literal)) {
      refuse(test_util::detail::visible(line) +
             R"( is not "@@ unordered", "@@ end" or "@@ line TEXT")");
    } else {
      if (starts_with(line, literal)) line.erase(0, literal.size());
      expected.push_back({line, open_block != 0 ? open_block : number, open_block != 0});
    }
  }
  number = open_block;
  if (open_block != 0) refuse("this block has no \"@@ end\"");
  return expected;
}

// Without the blank lines, and without the white space at the end of the others.
inline std::vector<std::string> trimmed(const std::vector<std::string>& lines) {
  std::vector<std::string> kept;
  for (const std::string& line : lines) {
    const std::size_t length = line.find_last_not_of(" \t") + 1;
    if (length > 0) kept.push_back(line.substr(0, length));
  }
  return kept;
}

// How `output` differs from what is expected. Empty if it does not.
inline std::string describe_difference(std::string_view output,
                                       const std::vector<ExpectedLine>& expected) {
  const std::vector<std::string> actual = test_util::split_lines(output);
  std::vector<std::string> wanted;
  wanted.reserve(expected.size());
  for (const ExpectedLine& line : expected) wanted.push_back(line.text);

  // Counting first keeps one lost line from showing every later one as wrong.
  std::string miscounted = test_util::detail::miscounted_lines(actual, wanted);
  if (!miscounted.empty()) {
    if (test_util::detail::miscounted_lines(trimmed(actual), trimmed(wanted)).empty()) {
      miscounted +=
          "\nThey differ only in blank lines or in white space at a line's end, which count.";
    }
    return miscounted;
  }

  for (std::size_t first = 0, end = 0; first < expected.size(); first = end) {
    std::vector<std::string> actual_block;
    std::vector<std::string> wanted_block;
    for (; end < expected.size() && expected[end].block == expected[first].block; ++end) {
      actual_block.push_back(actual[end]);
      wanted_block.push_back(wanted[end]);
    }
    const std::string misplaced = test_util::detail::miscounted_lines(actual_block, wanted_block);
    if (!misplaced.empty()) {
      return test_util::concat("the right lines, in the wrong order from line ", first + 1, ": ",
                               misplaced);
    }
  }
  return "";
}

}  // namespace runner
