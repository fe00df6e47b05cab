// The definitions for test_util/text.h.
#pragma once

#include <cstddef>
#include <iomanip>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "test_util/impl/linkage.h"
#include "test_util/text.h"

namespace test_util::detail {

WARPBOOK_DETAIL_INLINE MessageStream::MessageStream() = default;
WARPBOOK_DETAIL_INLINE MessageStream::~MessageStream() = default;
WARPBOOK_DETAIL_INLINE std::string MessageStream::message() const { return str(); }

WARPBOOK_DETAIL_INLINE std::string join(const std::vector<std::string>& parts,
                                        std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != &parts.front()) text += separator;
    text += part;
  }
  return text;
}

WARPBOOK_DETAIL_INLINE std::string visible(std::string_view text) {
  constexpr std::size_t max_shown = 300;
  std::ostringstream shown;
  shown << '"' << std::hex << std::setfill('0');
  for (const char c : text.substr(0, max_shown)) {
    if (c == '\t') {
      shown << "\\t";
    } else if (c == '\\') {
      shown << "\\\\";
    } else if (c < ' ' || c > '~') {
      shown << "\\x" << std::setw(2) << int{static_cast<unsigned char>(c)};
    } else {
      shown << c;
    }
  }
  shown << (text.size() > max_shown ? "\"..." : "\"");
  return shown.str();
}

WARPBOOK_DETAIL_INLINE std::string shell_command(std::vector<std::string> words) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:";
  for (std::string& word : words) {
    if (!word.empty() && word.find_first_not_of(plain) == std::string::npos) continue;
    std::string quoted = "'";
    for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
    word = quoted + "'";
  }
  return join(words, " ");
}

}  // namespace test_util::detail
