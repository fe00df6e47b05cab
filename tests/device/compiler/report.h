// Tells the user what a search found.
#pragma once

#include <cstdint>
#include <string>

#include "device/compiler/search.h"

namespace compiler_test {

// The compiler that was searched.
struct Subject {
  std::string file_stem;
  std::string name;
  int cuda_version;
  std::string nvcc_flags;  // They make nvcc do the same.
};

// Counts the known defects on stderr, and throws a Failure if there is any other fault. Writes a
// reproducer of each fault to `folder`. With no folder, only new faults get one, in
// compiler-faults.
void report(const Findings& findings, std::uint64_t tried, const Subject& subject,
            const std::string& folder);

}  // namespace compiler_test
