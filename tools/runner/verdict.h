// The file in which the runner leaves a test's verdict, for the summary and the acceptance report.
// Its lines are the outcome, the detail, the name, why the output went unchecked, the seconds, and
// then "COUNT REASON" for the cases that were not run, and "digest NAME VALUE" for the digests.
#pragma once

#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <string>
#include <system_error>

namespace runner {

using CasesNotRun = std::map<std::string, std::size_t>;  // How many, for each reason.
using Digests = std::map<std::string, std::string>;      // By the name of the work.

struct Verdict {
  std::string outcome;  // passed, failed or skipped
  std::string detail;   // One line: the fault, the reason to skip, or the line of stderr asked for.
  std::string name;     // The test's, which need not be fit to name a file.
  std::optional<double> seconds;  // None if the runner was killed first.
  CasesNotRun cases_not_run;
  std::string why_unchecked;  // Empty if the output was compared with all that is expected of it.
  Digests digests{};
};

inline void write_verdict(const std::filesystem::path& path, const Verdict& verdict) {
  std::filesystem::create_directories(std::filesystem::absolute(path).parent_path());
  std::ofstream file(path);
  file << verdict.outcome << '\n'
       << verdict.detail.substr(0, verdict.detail.find('\n')) << '\n'
       << verdict.name << '\n'
       << verdict.why_unchecked << '\n';
  if (verdict.seconds) file << *verdict.seconds << '\n';
  for (const auto& [reason, count] : verdict.cases_not_run) file << count << ' ' << reason << '\n';
  for (const auto& [name, value] : verdict.digests)
    file << "digest " << name << ' ' << value << '\n';
  file.close();
  if (!file) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
  }
}

inline Verdict read_verdict(const std::filesystem::path& path) {
  Verdict verdict;
  std::ifstream file(path);
  std::getline(file, verdict.outcome);
  std::getline(file, verdict.detail);
  std::getline(file, verdict.name);
  if (!std::getline(file, verdict.why_unchecked)) {
    verdict.outcome = "failed";
    verdict.detail = "its verdict was not written whole";
  }
  if (double seconds = 0; file >> seconds) verdict.seconds = seconds;
  std::string reason;
  for (std::size_t count = 0; file >> count && std::getline(file.ignore(), reason);) {
    verdict.cases_not_run[reason] = count;
  }
  file.clear();
  for (std::string mark, name, value; file >> mark >> name >> value;) verdict.digests[name] = value;
  return verdict;
}

}  // namespace runner
