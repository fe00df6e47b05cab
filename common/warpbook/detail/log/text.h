// Makes a record's text on the host.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "warpbook/detail/log/format.h"

namespace warpbook::detail {

// Reads a record's arguments. It never passes the record's end, whatever a stray write left there.
class ArgumentReader {
 public:
  ArgumentReader(const std::uint32_t* first, const std::uint32_t* end)
      : rest_(reinterpret_cast<const char*>(first), (end - first) * sizeof(*first)) {}

  template <class T>
  T read() {
    T value{};
    if (rest_.size() < sizeof(T)) return value;
    rest_.copy(reinterpret_cast<char*>(&value), sizeof(T));
    rest_.remove_prefix(sizeof(T));
    return value;
  }

  std::string_view read_string() {
    const auto size = read<std::uint64_t>();
    const std::string_view string = rest_.substr(0, size);
    rest_.remove_prefix((string.size() + 3) / 4 * 4);
    return string;
  }

 private:
  std::string_view rest_;
};

// A format, parsed once for all its records.
class TextMaker {
 public:
  // Nothing for a format that no call could have compiled with.
  static std::optional<TextMaker> parse(std::string_view format) {
    TextMaker maker;
    const FormatError error = parse_format(
        format, [&](std::string_view text) { maker.ending_ += text; },
        [&](const Conversion& conversion) { maker.add(conversion); });
    if (error != FormatError::none) return std::nullopt;
    return maker;
  }

  void append(std::string& text, ArgumentReader arguments) const {
    for (const Directive& directive : directives_) {
      text += directive.before;
      append_value(text, directive, arguments);
    }
    text += ending_;
  }

 private:
  struct Directive {
    std::string before;
    std::string specification;  // As snprintf is to get it.
    LogType type;
    int stars;
    bool is_plain;  // No flag, width or precision, and no length that narrows.
    bool is_long_double;
  };

  void add(const Conversion& conversion) {
    std::string specification(conversion.text);
    const std::size_t length_at = specification.size() - 1 - conversion.length.size();
    if (conversion.type == LogType::int64) {
      specification.replace(length_at, conversion.length.size(), "ll");
    }
    const int stars = static_cast<int>(std::count(specification.begin(), specification.end(), '*'));
    const bool is_plain =
        length_at == 1 && (conversion.length.empty() || conversion.type == LogType::int64);
    directives_.push_back(
        {ending_, specification, conversion.type, stars, is_plain, conversion.length == "L"});
    ending_.clear();
  }

  static void append_value(std::string& text, const Directive& directive,
                           ArgumentReader& arguments) {
    int stars[2]{};
    for (int i = 0; i < directive.stars; ++i) stars[i] = arguments.read<int>();
    const auto print = [&](auto value) {
      const char* const format = directive.specification.c_str();
      if (directive.stars == 0) return append_printed(text, format, value);
      if (directive.stars == 1) return append_printed(text, format, stars[0], value);
      return append_printed(text, format, stars[0], stars[1], value);
    };
    const char letter = directive.specification.back();
    // Most of a log is plain decimals, which to_chars makes several times as fast as snprintf.
    const auto print_integer = [&](auto value) {
      if (!directive.is_plain || (letter != 'd' && letter != 'i' && letter != 'u')) {
        return print(value);
      }
      char numeral[20];
      text.append(numeral, std::to_chars(numeral, numeral + sizeof(numeral), value).ptr - numeral);
    };
    const bool is_signed = letter == 'd' || letter == 'i' || letter == 'c';

    switch (directive.type) {
      case LogType::int32:
        return is_signed ? print_integer(arguments.read<int>())
                         : print_integer(arguments.read<unsigned>());
      case LogType::int64:
        return is_signed ? print_integer(arguments.read<long long>())
                         : print_integer(arguments.read<unsigned long long>());
      case LogType::real:
        return directive.is_long_double ? print(static_cast<long double>(arguments.read<double>()))
                                        : print(arguments.read<double>());
      case LogType::pointer:
        return print(arguments.read<const void*>());
      case LogType::string:
        return print(std::string(arguments.read_string()).c_str());
      case LogType::wide_string: {
        const std::string_view bytes = arguments.read_string();
        std::wstring string(bytes.size() / sizeof(wchar_t), 0);
        std::memcpy(string.data(), bytes.data(), string.size() * sizeof(wchar_t));
        return print(string.c_str());
      }
      case LogType::none:
        return;
    }
  }

  // Where snprintf fails, as for a wide character that the locale lacks, the conversion stands.
  template <class... Values>
  static void append_printed(std::string& text, const char* format, Values... values) {
    char brief[128];
    const int size = std::snprintf(brief, sizeof(brief), format, values...);
    if (size < 0) {
      text += format;
    } else if (static_cast<std::size_t>(size) < sizeof(brief)) {
      text.append(brief, size);
    } else {
      text.resize(text.size() + size);
      std::snprintf(&text[text.size() - size], size + std::size_t{1}, format, values...);
    }
  }

  std::vector<Directive> directives_;
  std::string ending_;
};

}  // namespace warpbook::detail
