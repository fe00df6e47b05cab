// What a call to the log does in host code.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

#include "warpbook/detail/log/layout.h"
#include "warpbook/detail/log/text.h"

namespace warpbook::detail {

// By way of a record, so that the text is the same as from a kernel.
template <class... Stored>
void print_now(const char* format, const Stored&... arguments) {
  std::vector<uint4> units(record_units(arguments...));
  write_record(units.data(), {}, arguments...);
  const auto* const words = reinterpret_cast<const std::uint32_t*>(units.data());
  std::string text;
  if (const auto maker = TextMaker::parse(format)) {
    maker->append(text, {words + log_arguments, words + units.size() * log_unit_words});
  }
  std::fwrite(text.data(), 1, text.size(), stdout);
}

}  // namespace warpbook::detail
