// The contract that every program keeps: the common flags, the exit codes, the closing PASSED.
#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <iostream>
#include <list>
#include <string>

#include "test_util/environment.h"
#include "test_util/errors.h"
#include "test_util/options.h"
#include "test_util/text.h"
#include "test_util/verbose.h"

namespace test_util {
namespace detail {

void flush_stdout();

}  // namespace detail

class Program : public Options {
 public:
  // `description` opens the --help text.
  explicit Program(std::string description);
  ~Program();

  // The flags point into this object.
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  // Without the flag, WARPBOOK_SEED gives the seed, if it is set.
  void add_seed(std::uint64_t& seed);

  // A flag like --help: the program prints what `answer` returns, and does nothing else.
  void add_query(const std::string& flag, const std::string& help,
                 std::function<std::string()> answer);

  [[nodiscard]] int device() const { return device_; }

  // Parses the flags, runs `body`, and returns main's exit code. A body that returns has passed.
  int run(int argc, const char* const* argv, const std::function<void()>& body);

 private:
  struct Query {
    std::function<std::string()> answer;
    bool wanted;
  };

  // Returns whether a flag asked for one.
  [[nodiscard]] bool answer_query(const std::string& program) const;

  void take_seed_from_environment();

  // What to lower, if the error is a lack of memory.
  [[nodiscard]] std::string advice_for(const std::exception& error) const;

  std::string description_;
  std::list<Query> queries_;  // A list, since the flags point into it.
  bool help_wanted_ = false;
  int device_ = 0;
  std::uint64_t* seed_ = nullptr;
};

}  // namespace test_util

#ifndef WARPBOOK_DETAIL_COMPILED_HARNESS
#include "test_util/impl/program.h"
#endif
