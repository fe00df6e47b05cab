// Building messages.
#pragma once

#include <iomanip>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace test_util {

// The parts, one after another, as operator<< writes them.
template <class... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

namespace detail {

inline std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != &parts.front()) text += separator;
    text += part;
  }
  return text;
}

inline bool starts_with(std::string_view text, std::string_view prefix) {
  return text.substr(0, prefix.size()) == prefix;
}

// In quotes, with all but printable ASCII escaped, so that an invisible difference shows.
inline std::string visible(std::string_view text) {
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

// A command line that a POSIX shell splits back into exactly these words.
inline std::string shell_command(std::vector<std::string> words) {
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

}  // namespace detail
}  // namespace test_util
