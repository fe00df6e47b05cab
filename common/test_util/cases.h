// The named cases of a test program: choosing, running and counting them. Plain C++.
#pragma once

#include <cstdint>
#include <functional>
#include <ostream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "test_util/errors.h"
#include "test_util/text.h"
#include "test_util/verbose.h"

namespace test_util {

// Thrown by a case that this card or this version of a library cannot run. The message says why.
struct CannotRun : std::runtime_error {
  using std::runtime_error::runtime_error;
};

namespace detail {

// A card that another job has filled must not pass for a small one, or it would go untested.
void require_room(std::uint64_t needed, std::uint64_t free, std::uint64_t total);

}  // namespace detail

struct Selection {
  std::string filter;          // A whole name, or else a part of any number of names.
  std::uint64_t max_size = 0;  // 0 for no limit.

  [[nodiscard]] bool allows(std::uint64_t size) const { return max_size == 0 || size <= max_size; }
};

class Cases {
 public:
  using Body = std::function<void()>;
  // Is told of each failed case. Returns whether later cases can still be trusted to run.
  using OnFailure = std::function<bool(const std::string& name, const std::string& message)>;

  void add(const std::string& name, Body body) { add(name, 0, std::move(body)); }

  // `size` is about how many values or lines the case processes.
  void add(const std::string& name, std::uint64_t size, Body body);

  // For a reason that holds on every card and with every version.
  void add_not_run(const std::string& name, const std::string& reason);

  // A line for each chosen case.
  [[nodiscard]] std::string list(const Selection& selection) const;

  // `out` gets the counts that are the same everywhere, and `err` those that are not.
  // Throws a Failure at the end if any case failed, and a Skip if none could run.
  void run(const Selection& selection, std::ostream& out, std::ostream& err,
           const OnFailure& on_failure) const;

 private:
  struct Case {
    std::string name;
    std::uint64_t size;
    Body body;           // Empty if it is never run.
    std::string reason;  // Why not.
  };
  static constexpr const char* too_large = "larger than --size";

  [[nodiscard]] std::vector<Case> choose(const Selection& selection) const;

  std::vector<Case> cases_;
};

}  // namespace test_util

#ifndef WARPBOOK_DETAIL_COMPILED_HARNESS
#include "test_util/impl/cases.h"
#endif
