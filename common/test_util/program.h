// The contract that every program keeps: the common flags, the exit codes, the closing PASSED.
#pragma once

#include <cstdint>
#include <cstdio>
#include <exception>
#include <functional>
#include <iostream>
#include <limits>
#include <list>
#include <string>
#include <utility>
#include <vector>

#include "test_util/environment.h"
#include "test_util/errors.h"
#include "test_util/options.h"
#include "test_util/text.h"
#include "test_util/verbose.h"
#include "test_util/version.h"

namespace test_util {

class Program : public Options {
 public:
  // `description` opens the --help text.
  explicit Program(std::string description) : description_(std::move(description)) {
    add_switch("--help", help_wanted_, "show this text");
    add_number("--device", device_, "which GPU to use");
    add_switch("--verbose", detail::verbose, "report details and each check on stderr");
    add_alias("--v", "--verbose");
  }

  // The flags point into this object.
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  // Without the flag, WARPBOOK_SEED gives the seed, if it is set.
  void add_seed(std::uint64_t& seed) {
    add_number("--seed", seed, "seed of the random input");
    seed_ = &seed;
  }

  // A flag like --help: the program prints what `answer` returns, and does nothing else.
  void add_query(const std::string& flag, const std::string& help,
                 std::function<std::string()> answer) {
    Query& query = queries_.emplace_back(Query{std::move(answer), false});
    add_switch(flag, query.wanted, help);
  }

  [[nodiscard]] int device() const { return device_; }

  // Parses the flags, runs `body`, and returns main's exit code. A body that returns has passed.
  int run(int argc, const char* const* argv, const std::function<void()>& body) {
    const std::vector<std::string> command(argv, argv + argc);
    if (!declares_flag("--version")) {
      add_query("--version", "show Warpbook's version",
                [] { return concat("Warpbook ", detail::warpbook_version, '\n'); });
    }
    try {
      parse({command.begin() + 1, command.end()});
      if (help_wanted_) {
        std::cout << description_ << "\n\nUsage: " << command[0] << " [FLAG...]\n"
                  << help() << "\nExit codes: 0 passed, 1 failed, 2 bad usage, 77 skipped.\n";
        return exit_passed;
      }
      for (const Query& query : queries_) {
        if (!query.wanted) continue;
        std::cout << query.answer();
        return exit_passed;
      }
      take_seed_from_environment();
      body();
      std::cout << "PASSED\n" << std::flush;
      if (!std::cout || std::ferror(stdout) != 0) throw Failure("cannot write to stdout");
      return exit_passed;
    } catch (const UsageError& error) {
      std::cerr << "error: " << error.what() << '\n';
      return exit_bad_usage;
    } catch (const Skip& skip) {
      std::cerr << "SKIPPED: " << skip.what() << '\n';
      return exit_skipped;
    } catch (const std::exception& error) {
      std::cerr << "FAILED: " << error.what()
                << "\nreproduce with: " << detail::reproducing_command(command) << '\n';
      return exit_failed;
    }
  }

 private:
  struct Query {
    std::function<std::string()> answer;
    bool wanted;
  };

  void take_seed_from_environment() {
    const std::string text = detail::environment_text(detail::seed_variable);
    if (seed_ == nullptr || given("--seed") || text.empty()) return;
    *seed_ =
        parse_number(detail::seed_variable, text, 0, std::numeric_limits<std::uint64_t>::max());
  }

  std::string description_;
  std::list<Query> queries_;  // A list, since the flags point into it.
  bool help_wanted_ = false;
  int device_ = 0;
  std::uint64_t* seed_ = nullptr;
};

}  // namespace test_util
