// The definitions for test_util/cases.h.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <map>
#include <new>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include "test_util/cases.h"
#include "test_util/errors.h"
#include "test_util/impl/linkage.h"
#include "test_util/text.h"
#include "test_util/verbose.h"

namespace test_util {
namespace detail {

WARPBOOK_DETAIL_INLINE void require_room(std::uint64_t needed, std::uint64_t free,
                                         std::uint64_t total) {
  constexpr std::uint64_t held_when_idle = 2ULL << 30U;  // At most: by the driver and this process.
  if (needed <= free) return;
  const std::string need = concat("needs ", needed >> 20U, " MiB of free device memory");
  if (total < held_when_idle || total - held_when_idle < needed) throw CannotRun(need);
  throw Failure(concat(need, ", but only ", free >> 20U, " of this GPU's ", total >> 20U,
                       " MiB are free; stop the other programs that use it"));
}

using Reasons = std::map<std::string, std::size_t>;  // How many cases were left out for each.

inline void print_reasons(std::ostream& stream, const Reasons& reasons, const char* verdict) {
  for (const auto& [reason, count] : reasons) {
    stream << "  " << count << verdict << reason << '\n';
  }
}

}  // namespace detail

WARPBOOK_DETAIL_INLINE void Cases::add(const std::string& name, std::uint64_t size, Body body) {
  cases_.push_back({name, size, std::move(body), ""});
}

WARPBOOK_DETAIL_INLINE void Cases::add_not_run(const std::string& name, const std::string& reason) {
  cases_.push_back({name, 0, nullptr, reason});
}

WARPBOOK_DETAIL_INLINE std::string Cases::list(const Selection& selection) const {
  std::string text;
  for (const Case& each : choose(selection)) {
    const std::string reason = selection.allows(each.size) ? each.reason : too_large;
    text += each.name + (reason.empty() ? "" : "  (not run: " + reason + ")") + '\n';
  }
  return text;
}

WARPBOOK_DETAIL_INLINE void Cases::run(const Selection& selection, std::ostream& out,
                                       std::ostream& err, const OnFailure& on_failure) const {
  const std::vector<Case> chosen = choose(selection);
  detail::Reasons never_run;
  detail::Reasons not_run_here;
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
  detail::print_reasons(out, never_run, " not run: ");
  err << passed << " passed, " << failed << " failed, " << chosen.size() - passed - failed
      << " not run\n";
  detail::print_reasons(err, not_run_here, " not run here: ");
  if (failed > 0) {
    throw Failure(concat(failed, " of ", chosen.size(), " cases"));
  }
  if (passed == 0) {
    throw Skip((never_run.empty() ? not_run_here : never_run).begin()->first);
  }
}

WARPBOOK_DETAIL_INLINE std::vector<Cases::Case> Cases::choose(const Selection& selection) const {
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

}  // namespace test_util
