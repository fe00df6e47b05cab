// The contract that every program keeps: the common flags, the exit codes, the closing PASSED.
#pragma once

#include <cstdint>
#include <cstdio>
#include <exception>
#include <functional>
#include <iostream>
#include <list>
#include <string>
#include <utility>
#include <vector>

#include "test_util/errors.h"
#include "test_util/options.h"
#include "test_util/text.h"
#include "test_util/verbose.h"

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

  void add_seed(std::uint64_t& seed) { add_number("--seed", seed, "seed of the random input"); }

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
                << "\nreproduce with: " << detail::shell_command(command) << '\n';
      return exit_failed;
    }
  }

 private:
  struct Query {
    std::function<std::string()> answer;
    bool wanted;
  };

  std::string description_;
  std::list<Query> queries_;  // A list, since the flags point into it.
  bool help_wanted_ = false;
  int device_ = 0;
};

}  // namespace test_util
