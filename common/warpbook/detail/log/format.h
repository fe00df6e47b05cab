// Parses C's format strings: at compile time to check a call, and again in the reader.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>

namespace warpbook::detail {

// What a conversion takes, and so how a record stores it.
enum class LogType : std::uint8_t { none, int32, int64, real, pointer, string, wide_string };

enum class FormatError : std::uint8_t { none, unfinished, writes_memory, unknown, huge_number };

// A width or a precision is a number from the format, or one of these.
inline constexpr int not_given = -1;
inline constexpr int from_argument = -2;

// From a % to its conversion letter.
struct Conversion {
  std::string_view text;
  std::string_view length;  // The modifier: "hh", "z", and so on.
  int width = not_given;
  int precision = not_given;
  LogType type = LogType::none;  // None for "%%".
  FormatError error = FormatError::none;
};

constexpr bool is_one_of(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

// None if C does not define the pair.
constexpr LogType type_for(std::string_view length, char letter) {
  const bool is_bare = length.empty();
  if (is_one_of(letter, "diouxX")) {
    if (is_bare || length == "h" || length == "hh") return LogType::int32;
    const bool is_long = length == "ll" || (length.size() == 1 && is_one_of(length[0], "ljzt"));
    return is_long ? LogType::int64 : LogType::none;
  }
  if (is_one_of(letter, "fFeEgGaA") && (is_bare || length == "l" || length == "L")) {
    return LogType::real;
  }
  if (letter == 'c' && (is_bare || length == "l")) return LogType::int32;
  if (letter == 's' && is_bare) return LogType::string;
  if (letter == 's' && length == "l") return LogType::wide_string;
  return letter == 'p' && is_bare ? LogType::pointer : LogType::none;
}

// `format` starts at a %.
constexpr Conversion parse_conversion(std::string_view format) {
  Conversion conversion;
  std::size_t at = 1;
  const auto next_is = [&](std::string_view letters) {
    return at < format.size() && is_one_of(format[at], letters);
  };
  const auto read_number = [&](int if_absent) {
    if (next_is("*")) {
      ++at;
      return from_argument;
    }
    if (!next_is("0123456789")) return if_absent;
    std::int64_t number = 0;
    for (; next_is("0123456789"); ++at) {
      number = 10 * number + (format[at] - '0');
      if (number <= std::numeric_limits<int>::max()) continue;
      conversion.error = FormatError::huge_number;
      number = 0;
    }
    return static_cast<int>(number);
  };

  while (next_is("-+ #0")) ++at;
  conversion.width = read_number(not_given);
  if (next_is(".")) {
    ++at;
    conversion.precision = read_number(0);
  }
  const std::size_t length_at = at;
  while (next_is("hljztL")) ++at;
  conversion.length = format.substr(length_at, at - length_at);
  conversion.text = format.substr(0, at + 1);

  if (at == format.size()) {
    conversion.error = FormatError::unfinished;
  } else if (format[at] == 'n') {
    conversion.error = FormatError::writes_memory;
  } else if (conversion.text != "%%") {
    conversion.type = type_for(conversion.length, format[at]);
    if (conversion.type == LogType::none) conversion.error = FormatError::unknown;
  }
  return conversion;
}

// Calls on_text or on_conversion for each of the two in turn, and stops at the first error.
template <class OnText, class OnConversion>
constexpr FormatError parse_format(std::string_view format, OnText on_text,
                                   OnConversion on_conversion) {
  while (!format.empty()) {
    std::size_t plain = 0;
    while (plain < format.size() && format[plain] != '%') ++plain;
    on_text(format.substr(0, plain));
    format.remove_prefix(plain);
    if (format.empty()) break;
    const Conversion conversion = parse_conversion(format);
    if (conversion.error != FormatError::none) return conversion.error;
    conversion.type == LogType::none ? on_text("%") : on_conversion(conversion);
    format.remove_prefix(conversion.text.size());
  }
  return FormatError::none;
}

}  // namespace warpbook::detail
