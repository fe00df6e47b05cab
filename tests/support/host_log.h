// A log written on the host, by the code that writes a kernel's records, for the reader's tests.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "warpbook/detail/log/arguments.h"
#include "warpbook/detail/log/layout.h"
#include "warpbook/log_contents.h"

namespace support {

struct HostLog {
  std::vector<uint4> units;

  // `head.size` gives only the marks.
  template <class... Stored>
  void add(warpbook::detail::RecordHead head, const Stored&... arguments) {
    const std::size_t size = warpbook::detail::record_units(arguments...);
    head.size |= size;
    units.resize(units.size() + size);
    warpbook::detail::write_record(&units[units.size() - size], head, arguments...);
  }

  void define(const std::string& format, std::uint32_t slot = 0) {
    using namespace warpbook::detail;
    add({log_is_whole | log_is_definition, slot, 0, 0}, measure(format.c_str(), not_given));
  }

  // As if `dropped` more records of 2 units had found no room.
  [[nodiscard]] warpbook::LogContents read(std::uint64_t dropped = 0) const {
    auto words = std::make_unique<std::uint32_t[]>(units.size() * warpbook::detail::log_unit_words);
    if (!units.empty()) std::memcpy(words.get(), units.data(), units.size() * sizeof(uint4));
    return warpbook::LogContents(
        {units.size() + 2 * dropped, dropped, units.size(), std::move(words)});
  }
};

}  // namespace support
