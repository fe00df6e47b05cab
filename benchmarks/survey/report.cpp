#include "report.h"

#include <algorithm>
#include <cstddef>
#include <iomanip>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "result.h"
#include "test_util/median.h"
#include "test_util/text.h"

namespace survey {
namespace {

using test_util::concat;

std::string fixed(double number, int decimals) {
  return concat(std::fixed, std::setprecision(decimals), number);
}

std::string describe(const Times& times) {
  return concat(fixed(times.ours, 1), " us against ", fixed(times.peer, 1), " (", times.peer_name,
                ')');
}

// The `count` results with the lowest scores.
template <class Score>
std::vector<Result> lowest(std::vector<Result> results, std::size_t count, Score score) {
  std::stable_sort(results.begin(), results.end(),
                   [&](const Result& a, const Result& b) { return score(a) < score(b); });
  results.resize(std::min(count, results.size()));
  return results;
}

template <class... Cells>
std::string table_row(const std::string& call, const Cells&... cells) {
  return concat(std::left, std::setw(26), call) + (concat(std::setw(13), cells) + ...) + '\n';
}

std::string row_for(const std::string& call, const std::vector<Result>& results) {
  std::vector<double> cold;
  std::vector<double> warm;
  double worst = results.front().ratio();
  int losses = 0;
  for (const Result& result : results) {
    cold.push_back(result.cold.speedup());
    warm.push_back(result.warm.speedup());
    worst = std::min(worst, result.ratio());
    losses += result.ratio() < least_ratio ? 1 : 0;
  }
  using test_util::detail::median;
  return table_row(call, results.size(), fixed(median(cold), 2), fixed(median(warm), 2),
                   fixed(worst, 2), losses);
}

std::string to_json(const std::string& clock, const Times& times) {
  return concat(", \"", clock, "_us\": ", times.ours, ", \"", clock, "_peer_us\": ", times.peer,
                ", \"", clock, "_peer\": ", std::quoted(times.peer_name));
}

}  // namespace

std::string summarize(const Result& result) {
  const std::string random =
      result.on_random > 0 ? concat("; cold on random data ", fixed(result.on_random, 1)) : "";
  return concat(result.description, "\n        cold ", describe(result.cold), "; warm ",
                describe(result.warm), random, "\n        ", result.command, '\n');
}

std::string report(const Machine& machine, const std::vector<Result>& results, std::size_t worst) {
  if (results.empty()) return "";
  std::ostringstream text;
  text << '\n' << machine.gpu << ", " << machine.toolkit << "\n\n";
  text << "The worst cases, by the peer's time over ours on the worse clock:\n";
  for (const Result& result : lowest(results, worst, [](auto& each) { return each.ratio(); })) {
    text << std::setw(6) << fixed(result.ratio(), 2) << "  " << summarize(result);
  }
  text << "\nThe worst cases, by our time over ours on random data:\n";
  for (const Result& result :
       lowest(results, (worst + 1) / 2, [](auto& each) { return -each.slowdown(); })) {
    if (result.on_random == 0) break;
    text << std::setw(6) << fixed(result.slowdown(), 2) << "  " << summarize(result);
  }

  std::map<std::string, std::vector<Result>> by_call;
  for (const Result& result : results) by_call[result.call].push_back(result);
  text << '\n'
       << table_row("call", "cases", "median cold", "median warm", "worst",
                    concat("under ", least_ratio));
  for (const auto& [call, its_results] : by_call) text << row_for(call, its_results);
  text << row_for("all", results);
  return text.str();
}

std::string to_json(const Machine& machine, const std::vector<Result>& results) {
  std::vector<std::string> cases;
  cases.reserve(results.size());
  for (const Result& result : results) {
    cases.push_back(
        concat(R"({"call": )", std::quoted(result.call), R"(, "description": )",
               std::quoted(result.description), R"(, "ratio": )", result.ratio(),
               to_json("cold", result.cold), to_json("warm", result.warm),
               result.on_random > 0 ? concat(R"(, "random_us": )", result.on_random) : "",
               R"(, "command": )", std::quoted(result.command), '}'));
  }
  return concat(R"({"context": {"gpu": )", std::quoted(machine.gpu), R"(, "toolkit": )",
                std::quoted(machine.toolkit), "},\n\"cases\": [\n",
                test_util::detail::join(cases, ",\n"), "\n]}\n");
}

}  // namespace survey
