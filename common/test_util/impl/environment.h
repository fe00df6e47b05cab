// The definitions for test_util/environment.h.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include "test_util/environment.h"
#include "test_util/errors.h"
#include "test_util/impl/linkage.h"
#include "test_util/options.h"
#include "test_util/text.h"

namespace test_util::detail {

WARPBOOK_DETAIL_INLINE std::string environment_text(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

WARPBOOK_DETAIL_INLINE bool environment_switch(const char* name, bool if_unset) {
  const std::string value = environment_text(name);
  if (value.empty()) return if_unset;
  if (value == "0" || value == "1") return value == "1";
  throw UsageError(concat(name, ": ", visible(value), " is not one of 0, 1"));
}

WARPBOOK_DETAIL_INLINE std::optional<std::uint64_t> environment_seed() {
  const std::string text = environment_text(seed_variable);
  if (text.empty()) return std::nullopt;
  return parse_number(seed_variable, text, 0, UINT64_MAX);
}

WARPBOOK_DETAIL_INLINE std::string reproducing_command(const std::vector<std::string>& words) {
  std::string settings;
  for (const char* name : {"CUDA_DEVICE_ORDER", "CUDA_VISIBLE_DEVICES", seed_variable}) {
    if (const char* value = std::getenv(name)) {
      settings += concat(name, '=', shell_command({value}), ' ');
    }
  }
  return settings + shell_command(words);
}

}  // namespace test_util::detail
