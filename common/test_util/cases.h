// The named cases of a test program: choosing, running and counting them. Plain C++.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <map>
#include <new>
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
inline void require_room(std::uint64_t needed, std::uint64_t free, std::uint64_t total) {
  constexpr std::uint64_t held_when_idle = 2ULL << 30U;  // At most: by the driver and this process.
  if (needed <= free) return;
  const std::string need = concat("needs ", needed >> 20U, " MiB of free device memory");
  if (total < held_when_idle || total - held_when_idle < needed) throw CannotRun(need);
  throw Failure(concat(need, ", but only ", free >> 20U, " of this GPU's ", total >> 20U,
                       " MiB are free; stop the other programs that use it"));
}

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
  void add(const std::string& name, std::uint64_t size, Body body) {
    cases_.push_back({name, size, std::move(body), ""});
  }

  // For a reason that holds on every card and with every version.
  void add_not_run(const std::string& name, const std::string& reason) {
    cases_.push_back({name, 0, nullptr, reason});
  }

  // A line for each chosen case.
  [[nodiscard]] std::string list(const Selection& selection) const {
    std::string text;
    for (const Case& each : choose(selection)) {
      const std::string reason = selection.allows(each.size) ? each.reason : too_large;
      text += each.name + (reason.empty() ? "" : "  (not run: " + reason + ")") + '\n';
    }
    return text;
  }

  // `out` gets the counts that are the same everywhere, and `err` those that are not.
  // Throws a Failure at the end if any case failed, and a Skip if none could run.
  void run(const Selection& selection, std::ostream& out, std::ostream& err,
           const OnFailure& on_failure) const {
    const std::vector<Case> chosen = choose(selection);
    Reasons never_run;
    Reasons not_run_here;
    std::size_t passed = 0;
    std::size_t failed = 0;
    std::string fatal_case;
    for (const Case& each : chosen) {
      if (!each.body) {
        ++never_run[each.reason];
        continue;
      }
      try {
        if (!fatal_case.empty()) throw CannotRun("the CUDA context was lost in " + fatal_case);
        if (!selection.allows(each.size)) throw CannotRun(too_large);
        log_verbose("case ", each.name);
        each.body();
        ++passed;
      } catch (const CannotRun& reason) {
        ++not_run_here[reason.what()];
      } catch (const UsageError&) {
        throw;  // The user's mistake, and not the case's.
      } catch (const std::bad_alloc& error) {
        ++failed;
        const std::string advice = "; free some, or leave out the large cases with a lower --size";
        if (!on_failure(each.name, detail::describe(error) + advice)) fatal_case = each.name;
      } catch (const std::exception& error) {
        ++failed;
        if (!on_failure(each.name, error.what())) fatal_case = each.name;
      }
    }

    out << chosen.size() << (chosen.size() == 1 ? " case\n" : " cases\n");
    print(out, never_run, " not run: ");
    err << passed << " passed, " << failed << " failed, " << chosen.size() - passed - failed
        << " not run\n";
    print(err, not_run_here, " not run here: ");
    if (failed > 0) {
      throw Failure(concat(failed, " of ", chosen.size(), " cases"));
    }
    if (passed == 0) {
      throw Skip((never_run.empty() ? not_run_here : never_run).begin()->first);
    }
  }

 private:
  struct Case {
    std::string name;
    std::uint64_t size;
    Body body;           // Empty if it is never run.
    std::string reason;  // Why not.
  };
  static constexpr const char* too_large = "larger than --size";
  using Reasons = std::map<std::string, std::size_t>;

  [[nodiscard]] std::vector<Case> choose(const Selection& selection) const {
    std::vector<Case> chosen;
    for (const Case& each : cases_) {
      if (each.name == selection.filter) return {each};
      if (each.name.find(selection.filter) != std::string::npos) chosen.push_back(each);
    }
    if (chosen.empty()) {
      throw UsageError("--filter: " + detail::visible(selection.filter) +
                       " is not in the name of any case; --list shows the names");
    }
    return chosen;
  }

  static void print(std::ostream& stream, const Reasons& reasons, const char* verdict) {
    for (const auto& [reason, count] : reasons) {
      stream << "  " << count << verdict << reason << '\n';
    }
  }

  std::vector<Case> cases_;
};

}  // namespace test_util
