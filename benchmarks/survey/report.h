// The survey's findings, for a reader and as JSON.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "result.h"

namespace survey {

struct Machine {
  std::string gpu;
  std::string toolkit;
};

// Three lines: the case, its times, and the command that repeats it.
std::string summarize(const Result& result);

// The `worst` cases beside their peers and beside random data, and a row for each call.
std::string report(const Machine& machine, const std::vector<Result>& results, std::size_t worst);

std::string to_json(const Machine& machine, const std::vector<Result>& results);

}  // namespace survey
