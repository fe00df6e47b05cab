// What the reproducers' verdicts say of the known defects.
#pragma once

#include <cstddef>
#include <optional>
#include <regex>
#include <string>

#include "accept/results.h"
#include "runner/verdict.h"

namespace accept {

struct Defect {
  std::string number;
  std::string state;          // present or mended
  std::string compiler_name;  // Empty unless it is the compiler's, and present.
  std::optional<std::string> mended_in;
};

// None if the reproducer failed or was skipped.
inline std::optional<Defect> defect_of(const runner::Verdict& verdict) {
  static const std::regex line(
      R"(known defect (\d+): (present|mended)(?: \(compiler: (\w+); (?:mended in CUDA ([.\d]+))?)?)");
  std::smatch parts;
  if (verdict.outcome != "passed" || !std::regex_search(verdict.detail, parts, line)) return {};
  return Defect{parts[1], parts[2], parts[3],
                parts[4].matched ? std::optional(parts[4].str()) : std::nullopt};
}

inline std::size_t count_present(const Verdicts& reproducers) {
  std::size_t count = 0;
  for (const auto& [name, verdict] : reproducers) {
    const std::optional<Defect> defect = defect_of(verdict);
    count += defect && defect->state == "present" ? 1 : 0;
  }
  return count;
}

}  // namespace accept
