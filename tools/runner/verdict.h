// The file in which the runner leaves a test's verdict, for the summary and the acceptance report.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>

namespace runner {

struct Verdict {
  std::string outcome;  // passed, failed or skipped
  std::string detail;   // One line: the fault, the reason to skip, or the line of stderr asked for.
};

inline void write_verdict(const std::filesystem::path& path, const Verdict& verdict) {
  std::filesystem::create_directories(std::filesystem::absolute(path).parent_path());
  std::ofstream(path) << verdict.outcome << '\n' << verdict.detail;
}

inline Verdict read_verdict(const std::filesystem::path& path) {
  Verdict verdict;
  std::ifstream file(path);
  std::getline(file, verdict.outcome);
  std::getline(file, verdict.detail);
  return verdict;
}

}  // namespace runner
