#include "device/compiler/report.h"

#include <filesystem>
#include <iostream>
#include <map>
#include <set>
#include <vector>

#include "device/compiler/known_defects.h"
#include "device/compiler/source.h"
#include "test_util/errors.h"
#include "test_util/output_file.h"
#include "test_util/text.h"

namespace compiler_test {
namespace {

using test_util::concat;

std::string full_name(const Subject& subject) {
  return concat(subject.name, ' ', subject.cuda_version / 1000, '.',
                subject.cuda_version % 1000 / 10);
}

// Returns the file's path.
std::string write_reproducer(const std::filesystem::path& folder, const std::string& stem,
                             const Fault& fault, const Subject& subject) {
  std::filesystem::create_directories(folder);
  std::string path = std::filesystem::absolute(folder / (stem + ".cu"));
  test_util::detail::write_whole_file(path,
                                      {reproducer(fault, full_name(subject), subject.nvcc_flags)});
  return path;
}

}  // namespace

void report(const Findings& findings, std::uint64_t tried, const Subject& subject,
            const std::string& folder) {
  std::cerr << full_name(subject) << ": " << findings.size() << " of " << tried
            << " expressions are wrong\n";
  std::map<int, std::set<std::uint64_t>> known;  // The functions that each defect struck.
  std::vector<std::string> new_faults;
  for (const auto& [number, found] : findings) {
    for (std::size_t i = 0; i < found.size(); ++i) {
      const auto& [fault, defect, is_shrunk] = found[i];
      const std::string stem = concat(subject.file_stem, '_', number, '_', i);
      if (defect && may_have_defect(subject.cuda_version, *defect)) {
        known[*defect].insert(number);
        if (!folder.empty()) {
          write_reproducer(folder, concat("defect_", *defect, '_', stem), fault, subject);
        }
        continue;
      }
      new_faults.push_back(describe(fault) +
                           (is_shrunk ? "" : "; it did not recur, so it is not shrunk"));
      std::cerr << "  a new fault: " << new_faults.back() << '\n';
      const std::string path = write_reproducer(folder.empty() ? "compiler-faults" : folder,
                                                "new_" + stem, fault, subject);
      std::cerr << "    its reproducer is " << path << '\n';
    }
  }
  for (const auto& [defect, numbers] : known) {
    std::cerr << "  " << numbers.size() << " by known defect " << defect << '\n';
  }
  if (!new_faults.empty()) {
    throw test_util::Failure(full_name(subject) +
                             " has a fault that is no known defect: " + new_faults.front());
  }
}

}  // namespace compiler_test
