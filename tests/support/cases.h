// The named cases of a conformance program: choosing, running and counting them. Plain C++.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <limits>
#include <map>
#include <ostream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "test_util/errors.h"
#include "test_util/log.h"
#include "test_util/text.h"

namespace support {

// Thrown by a case that this card or this version of a library cannot run. The message says why.
struct CannotRun : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Selection {
  std::string filter;  // A part of the name.
  std::uint64_t max_size = std::numeric_limits<std::uint64_t>::max();
};

class Cases {
 public:
  using Body = std::function<void()>;
  // Is told of each failed case, before the next one starts.
  using OnFailure = std::function<void(const std::string& name, const std::string& message)>;

  void add(const std::string& name, Body body) { add(name, 0, std::move(body)); }

  // `size` is the number of values or lines that the case works on.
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
      text += each.name + (each.body ? "" : "  (not run: " + each.reason + ")") + '\n';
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
    for (const Case& each : chosen) {
      if (!each.body) {
        ++never_run[each.reason];
        continue;
      }
      try {
        if (each.size > selection.max_size) throw CannotRun("larger than --size");
        test_util::log_verbose("case ", each.name);
        each.body();
        ++passed;
      } catch (const CannotRun& reason) {
        ++not_run_here[reason.what()];
      } catch (const test_util::UsageError&) {
        throw;  // The user's mistake, and not the case's.
      } catch (const std::exception& error) {
        ++failed;
        on_failure(each.name, error.what());
      }
    }

    out << chosen.size() << (chosen.size() == 1 ? " case\n" : " cases\n");
    print(out, never_run, " not run: ");
    err << passed << " passed, " << failed << " failed, " << chosen.size() - passed - failed
        << " not run\n";
    print(err, not_run_here, " not run here: ");
    if (failed > 0) {
      throw test_util::Failure(test_util::concat(failed, " of ", chosen.size(), " cases"));
    }
    if (passed == 0) {
      throw test_util::Skip((never_run.empty() ? not_run_here : never_run).begin()->first);
    }
  }

 private:
  struct Case {
    std::string name;
    std::uint64_t size;
    Body body;           // Empty if it is never run.
    std::string reason;  // Why not.
  };
  using Reasons = std::map<std::string, std::size_t>;

  [[nodiscard]] std::vector<Case> choose(const Selection& selection) const {
    std::vector<Case> chosen;
    for (const Case& each : cases_) {
      if (each.name.find(selection.filter) != std::string::npos) chosen.push_back(each);
    }
    if (chosen.empty()) {
      throw test_util::UsageError("--filter: " + test_util::detail::visible(selection.filter) +
                                  " is part of no case's name; --list shows the names");
    }
    return chosen;
  }

  static void print(std::ostream& stream, const Reasons& reasons, const char* verdict) {
    for (const auto& [reason, count] : reasons)
      stream << "  " << count << verdict << reason << '\n';
  }

  std::vector<Case> cases_;
};

}  // namespace support
