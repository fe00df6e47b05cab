// The definitions for test_util/program.h.
#pragma once

#include <cstdint>
#include <cstdio>
#include <exception>
#include <functional>
#include <iostream>
#include <new>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "test_util/environment.h"
#include "test_util/errors.h"
#include "test_util/impl/linkage.h"
#include "test_util/program.h"
#include "test_util/text.h"
#include "test_util/verbose.h"
#include "test_util/version.h"

namespace test_util {
namespace detail {

WARPBOOK_DETAIL_INLINE void flush_stdout() {
  if (!std::cout.flush() || std::ferror(stdout) != 0) throw Failure("cannot write to stdout");
}

}  // namespace detail

WARPBOOK_DETAIL_INLINE Program::Program(std::string description)
    : description_(std::move(description)) {
  add_switch("--help", help_wanted_, "show this text");
  add_number("--device", device_, "which GPU to use");
  add_switch("--verbose", detail::verbose, "report details and each check on stderr");
  add_alias("--v", "--verbose");
}

WARPBOOK_DETAIL_INLINE Program::~Program() = default;

WARPBOOK_DETAIL_INLINE void Program::add_seed(std::uint64_t& seed) {
  add_number("--seed", seed, "seed of the random input");
  seed_ = &seed;
}

WARPBOOK_DETAIL_INLINE void Program::add_query(const std::string& flag, const std::string& help,
                                               std::function<std::string()> answer) {
  Query& query = queries_.emplace_back(Query{std::move(answer), false});
  add_switch(flag, query.wanted, help);
}

WARPBOOK_DETAIL_INLINE int Program::run(int argc, const char* const* argv,
                                        const std::function<void()>& body) {
  const std::vector<std::string> command(argv, argv + argc);
  if (!declares_flag("--version")) {
    add_query("--version", "show Warpbook's version",
              [] { return concat("Warpbook ", detail::warpbook_version, '\n'); });
  }
  try {
    parse({command.begin() + 1, command.end()});
    if (!answer_query(command[0])) {
      take_seed_from_environment();
      body();
      std::cout << "PASSED\n";
    }
    detail::flush_stdout();
    return exit_passed;
  } catch (const UsageError& error) {
    std::cerr << "error: " << error.what() << '\n';
    return exit_bad_usage;
  } catch (const Skip& skip) {
    std::cerr << "SKIPPED: " << skip.what() << '\n';
    return exit_skipped;
  } catch (const std::exception& error) {
    std::cerr << "FAILED: " << detail::describe(error) << advice_for(error)
              << "\nreproduce with: " << detail::reproducing_command(command) << '\n';
    return exit_failed;
  }
}

WARPBOOK_DETAIL_INLINE bool Program::answer_query(const std::string& program) const {
  if (help_wanted_) {
    std::cout << description_ << "\n\nUsage: " << program << " [FLAG...]\n"
              << help() << "\nExit codes: 0 passed, 1 failed, 2 bad usage, 77 skipped.\n";
    return true;
  }
  for (const Query& query : queries_) {
    if (!query.wanted) continue;
    std::cout << query.answer();
    return true;
  }
  return false;
}

WARPBOOK_DETAIL_INLINE void Program::take_seed_from_environment() {
  const std::optional<std::uint64_t> seed = detail::environment_seed();
  if (seed && seed_ != nullptr && !given("--seed")) *seed_ = *seed;
}

WARPBOOK_DETAIL_INLINE std::string Program::advice_for(const std::exception& error) const {
  if (dynamic_cast<const std::bad_alloc*>(&error) == nullptr &&
      dynamic_cast<const detail::NotEnoughMemory*>(&error) == nullptr) {
    return "";
  }
  std::vector<std::string> amounts;
  for (const char* file : {"--input", "--input-x"}) {
    if (given(file)) amounts.push_back(concat("the size of the ", file, " file"));
  }
  const bool is_from_file = !amounts.empty();
  for (const char* flag : {"--size", "--batch", "--rows", "--columns", "--height", "--keys"}) {
    if (declares_flag(flag) && !is_from_file) amounts.emplace_back(flag);
  }
  for (const char* flag : {"--k", "--bins", "--blocks"}) {
    if (given(flag)) amounts.emplace_back(flag);
  }
  if (amounts.empty()) return "; free some memory";
  return "; lower " + detail::join(amounts, " or ") + ", or free some memory";
}

}  // namespace test_util
