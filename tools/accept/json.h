// Writing JSON. Each function returns the text of one value.
#pragma once

#include <cstddef>
#include <cwchar>
#include <iomanip>
#include <locale>
#include <optional>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "test_util/lines.h"
#include "test_util/text.h"

namespace accept::json {

// JSON is UTF-8, and a path need not be: a byte that is no part of a character becomes U+FFFD.
inline std::string text(const std::string& value) {
  const auto& utf8 =
      std::use_facet<std::codecvt<char32_t, char, std::mbstate_t>>(std::locale::classic());
  std::ostringstream quoted;
  quoted << '"' << std::hex << std::setfill('0');
  for (std::size_t i = 0; i < value.size();) {
    std::mbstate_t state{};
    const int byte = static_cast<unsigned char>(value[i]);
    // The facet takes UTF-16's surrogates for characters, which UTF-8 forbids.
    const bool is_surrogate = byte == 0xED && static_cast<unsigned char>(value[i + 1]) >= 0xA0;
    const std::size_t length =
        is_surrogate ? 0 : utf8.length(state, &value[i], value.data() + value.size(), 1);
    if (length == 0 || byte < ' ') {
      quoted << "\\u" << std::setw(4) << (length == 0 ? 0xFFFD : byte);
    } else {
      quoted << (byte == '"' || byte == '\\' ? "\\" : "") << value.substr(i, length);
    }
    i += length == 0 ? 1 : length;
  }
  return quoted.str() + '"';
}

inline std::string text_or_null(const std::optional<std::string>& value) {
  return value ? text(*value) : "null";
}

using Fields = std::vector<std::pair<std::string, std::string>>;

namespace detail {

inline std::vector<std::string> members(const Fields& fields) {
  std::vector<std::string> parts;
  parts.reserve(fields.size());
  for (const auto& [key, value] : fields) parts.push_back(text(key) + ": " + value);
  return parts;
}

inline std::string indented(char open, const std::vector<std::string>& parts, char close) {
  if (parts.empty()) return {open, close};
  const auto lines = test_util::split_lines(test_util::detail::join(parts, ",\n"));
  return test_util::concat(open, "\n  ", test_util::detail::join(lines, "\n  "), '\n', close);
}

}  // namespace detail

inline std::string array(const std::vector<std::string>& values) {
  return detail::indented('[', values, ']');
}

inline std::string one_line_array(const std::vector<std::string>& values) {
  return '[' + test_util::detail::join(values, ", ") + ']';
}

inline std::vector<std::string> texts(std::vector<std::string> values) {
  for (std::string& value : values) value = text(value);
  return values;
}

inline std::string object(const Fields& fields) {
  return detail::indented('{', detail::members(fields), '}');
}

inline std::string one_line_object(const Fields& fields) {
  return '{' + test_util::detail::join(detail::members(fields), ", ") + '}';
}

}  // namespace accept::json
