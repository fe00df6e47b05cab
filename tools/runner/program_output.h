// What the runner learns from a program's own words.
#pragma once

#include <charconv>
#include <cstddef>
#include <sstream>
#include <string>
#include <string_view>

#include "child_process.h"
#include "test_util/text.h"
#include "verdict.h"

namespace runner {

// The first line of `lines` that holds `text`, or nothing.
inline std::string line_holding(const std::string& text, const std::string& lines) {
  std::istringstream stream(lines);
  for (std::string line; !text.empty() && std::getline(stream, line);) {
    if (line.find(text) != std::string::npos) return line;
  }
  return "";
}

// The last line "SKIPPED: REASON", since a wrapper such as compute-sanitizer writes after it.
// A program that is not built on test_util.h may have no such line, and then its last line serves.
inline std::string reason_to_skip(const Outcome& outcome) {
  std::string marked_line;
  std::string last_line = "no reason given";
  std::istringstream stream(outcome.err);
  for (std::string line; std::getline(stream, line);) {
    if (test_util::detail::starts_with(line, "SKIPPED: ")) marked_line = line;
    if (!line.empty()) last_line = line;
  }
  return marked_line.empty() ? last_line : marked_line;
}

// The first line "case NAME failed: CAUSE" of a test_util::Suite, after a semicolon.
inline std::string first_failed_case(const Outcome& outcome) {
  std::istringstream stream(outcome.err);
  for (std::string line; std::getline(stream, line);) {
    const bool is_failure = line.find(" failed: ") != std::string::npos;
    if (is_failure && test_util::detail::starts_with(line, "case ")) return "; " + line;
  }
  return "";
}

// What the program, or the loader that could not start it, gave as the reason, after a semicolon.
inline std::string cause_of_failure(const Outcome& outcome) {
  for (const char* mark : {"FAILED: ", "error while loading"}) {
    const std::string line = line_holding(mark, outcome.err);
    if (!line.empty()) return "; " + line + first_failed_case(outcome);
  }
  return "";
}

// From the lines "  N not run: REASON" and "  N not run here: REASON" of test_util::Cases.
inline CasesNotRun cases_not_run(const Outcome& outcome) {
  using test_util::detail::starts_with;
  CasesNotRun cases;
  std::istringstream stream(outcome.out + '\n' + outcome.err);
  for (std::string line; std::getline(stream, line);) {
    if (!starts_with(line, "  ")) continue;
    std::size_t count = 0;
    const std::string_view rest = std::from_chars(&line[2], &line[line.size()], count).ptr;
    for (const std::string_view mark : {" not run: ", " not run here: "}) {
      if (count > 0 && starts_with(rest, mark)) {
        cases[std::string(rest.substr(mark.size()))] += count;
      }
    }
  }
  return cases;
}

// From the lines "digest of NAME: VALUE" of test.node.arithmetic.
inline Digests digests(const Outcome& outcome) {
  Digests all;
  std::istringstream stream(outcome.err);
  constexpr std::string_view mark = "digest of ";
  for (std::string line; std::getline(stream, line);) {
    if (!test_util::detail::starts_with(line, mark)) continue;
    std::istringstream words(line.substr(mark.size()));
    std::string name;
    std::string value;
    if (words >> name >> value && name.size() > 1 && name.back() == ':') {
      all[name.substr(0, name.size() - 1)] = value;
    }
  }
  return all;
}

}  // namespace runner
