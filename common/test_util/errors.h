// The ways in which a program ends. Program::run turns each exception into its exit code.
#pragma once

#include <exception>
#include <stdexcept>
#include <string>

namespace test_util {

inline constexpr int exit_passed = 0;
inline constexpr int exit_failed = 1;
inline constexpr int exit_bad_usage = 2;
inline constexpr int exit_skipped = 77;

// A line of source. As a default argument, Place::here() is the caller's line.
struct Place {
  const char* file;
  int line;

  static Place here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    return {file, line};
  }
};

// A wrong result, a library's error, or too little memory.
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;

  Failure(Place place, const std::string& message);
};

// A bad flag or input file. The message names it, the cause, and what is allowed.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// This machine cannot run the program. The message is the reason.
struct Skip : std::runtime_error {
  using std::runtime_error::runtime_error;
};

namespace detail {

struct NotEnoughMemory : Failure {
  using Failure::Failure;
};

// The error's message, but in words for std::bad_alloc. Thrust's names CUDA's error after that.
std::string describe(const std::exception& error);

}  // namespace detail
}  // namespace test_util

#ifndef WARPBOOK_DETAIL_COMPILED_HARNESS
#include "test_util/impl/errors.h"
#endif
