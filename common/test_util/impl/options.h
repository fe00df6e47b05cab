// The definitions for test_util/options.h.
#pragma once

#include <algorithm>
#include <charconv>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <optional>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "test_util/errors.h"
#include "test_util/impl/linkage.h"
#include "test_util/options.h"
#include "test_util/text.h"

namespace test_util {
namespace detail {

template <class Integer>
Integer parse_integer(const std::string& name, const std::string& text, Integer least,
                      Integer most) {
  Integer number = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  if (error != std::errc{} || stop != end || number < least || number > most) {
    throw UsageError(concat(name, ": ", visible(text), " is not a whole number from ", least,
                            " to ", most, ", written in decimal digits alone"));
  }
  return number;
}

WARPBOOK_DETAIL_INLINE std::uint64_t parse_number(const std::string& name, const std::string& text,
                                                  std::uint64_t least, std::uint64_t most) {
  return parse_integer(name, text, least, most);
}

inline long double parse_real(const std::string& flag, const std::string& text) {
  char* stop = nullptr;
  const double rounded = std::strtod(text.c_str(), &stop);
  if (stop != text.c_str() + text.size() || !std::isfinite(rounded)) {
    throw UsageError(
        concat(flag, ": ", visible(text), " is not a finite number, written like 12, -0.5 or 1e6"));
  }
  const long double exact = std::strtold(text.c_str(), nullptr);
  return exact == std::trunc(exact) && std::abs(exact) <= 0x1p64L ? exact : rounded;
}

}  // namespace detail

WARPBOOK_DETAIL_INLINE void Options::add_switch(const std::string& flag, bool& value,
                                                const std::string& help) {
  add(flag, "", help, [&value](const std::string&) { value = true; });
}

WARPBOOK_DETAIL_INLINE void Options::add_signed(const std::string& flag, std::optional<int>& value,
                                                const std::string& help) {
  add(flag, "N", help, [=, &value](const std::string& text) {
    value = detail::parse_integer(flag, text, INT_MIN, INT_MAX);
  });
}

WARPBOOK_DETAIL_INLINE void Options::add_real(const std::string& flag,
                                              std::optional<long double>& value,
                                              const std::string& help) {
  add(flag, "X", help,
      [=, &value](const std::string& text) { value = detail::parse_real(flag, text); });
}

WARPBOOK_DETAIL_INLINE void Options::add_reals(const std::string& flag, std::vector<double>& values,
                                               const std::string& help) {
  add(flag, "X,Y,...", help, [=, &values](const std::string& text) {
    values.clear();
    std::istringstream list(text + ',');
    for (std::string item; std::getline(list >> std::ws, item, ',');) {
      item.erase(item.find_last_not_of(" \t") + 1);
      if (item.empty()) {
        throw UsageError(concat(flag, ": ", detail::visible(text),
                                " has a comma too many; write a list like 0.25,0.5"));
      }
      values.push_back(detail::parse_real(flag, item));
    }
  });
}

WARPBOOK_DETAIL_INLINE void Options::add_choice(const std::string& flag, std::string& value,
                                                const std::string& help,
                                                const std::vector<std::string>& choices) {
  add(flag, detail::join(choices, "|"), concat(help, " (default ", value, ")"),
      [=, &value](const std::string& text) {
        if (std::find(choices.begin(), choices.end(), text) == choices.end()) {
          throw UsageError(concat(flag, ": ", detail::visible(text), " is not one of ",
                                  detail::join(choices, ", ")));
        }
        value = text;
      });
}

WARPBOOK_DETAIL_INLINE void Options::add_text(const std::string& flag, std::string& value,
                                              const std::string& help,
                                              const std::string& placeholder) {
  add(flag, placeholder, help, [&value](const std::string& text) { value = text; });
}

WARPBOOK_DETAIL_INLINE void Options::add_alias(const std::string& alias, const std::string& flag) {
  find(flag).alias = alias;
}

WARPBOOK_DETAIL_INLINE void Options::add_conflict(const std::string& flag,
                                                  const std::vector<std::string>& others) {
  for (const std::string& other : others) conflicts_.emplace_back(flag, other);
}

WARPBOOK_DETAIL_INLINE void Options::parse(const std::vector<std::string>& words) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::size_t equals = words[i].find('=');
    Option& option = find(words[i].substr(0, equals));
    if (option.given) throw UsageError(option.flag + " is given twice; give it once");
    option.given = true;

    std::string value;
    if (option.placeholder.empty()) {
      if (equals != std::string::npos) throw UsageError(option.flag + " takes no value");
    } else {
      if (equals != std::string::npos) {
        value = words[i].substr(equals + 1);
      } else if (i + 1 < words.size()) {
        value = words[++i];
        if (detail::starts_with(value, "--")) {
          throw UsageError(concat(option.flag, " needs a value: ", usage(option), "; if ",
                                  detail::visible(value), " is that value, write ",
                                  detail::shell_command({option.flag + '=' + value})));
        }
      }
      if (value.empty()) throw UsageError(option.flag + " needs a value: " + usage(option));
    }
    option.store(value);
  }
  for (const auto& [flag, other] : conflicts_) {
    if (given(flag) && given(other)) {
      throw UsageError(concat(flag, " cannot be used with ", other, "; give one of them"));
    }
  }
}

WARPBOOK_DETAIL_INLINE bool Options::given(const std::string& flag) const {
  return std::any_of(options_.begin(), options_.end(),
                     [&](const Option& option) { return option.flag == flag && option.given; });
}

WARPBOOK_DETAIL_INLINE std::string Options::help() const {
  std::size_t width = 0;
  for (const Option& option : options_) width = std::max(width, usage(option).size());
  std::string text;
  for (const Option& option : options_) {
    const std::string padding(width + 2 - usage(option).size(), ' ');
    text += concat("  ", usage(option), padding, option.help, '\n');
  }
  return text;
}

WARPBOOK_DETAIL_INLINE bool Options::declares_flag(const std::string& flag) const {
  return std::any_of(options_.begin(), options_.end(), [&](const Option& option) {
    return option.flag == flag || option.alias == flag;
  });
}

WARPBOOK_DETAIL_INLINE void Options::add(const std::string& flag, const std::string& placeholder,
                                         const std::string& help, Store store) {
  options_.push_back({flag, placeholder, help, std::move(store), "", false});
}

WARPBOOK_DETAIL_INLINE void Options::add_whole(const std::string& flag, const std::string& help,
                                               std::uint64_t least, std::uint64_t most,
                                               const std::function<void(std::uint64_t)>& store) {
  add(flag, "N", help,
      [=](const std::string& text) { store(detail::parse_number(flag, text, least, most)); });
}

WARPBOOK_DETAIL_INLINE Options::Option& Options::find(const std::string& flag) {
  std::vector<std::string> known;
  for (Option& option : options_) {
    if (flag == option.flag || (flag == option.alias && !flag.empty())) return option;
    known.push_back(option.flag);
  }
  throw UsageError(concat("unknown flag ", detail::visible(flag), "; the flags are ",
                          detail::join(known, ", ")));
}

WARPBOOK_DETAIL_INLINE std::string Options::usage(const Option& option) {
  return option.flag + (option.alias.empty() ? "" : ", " + option.alias) +
         (option.placeholder.empty() ? "" : " " + option.placeholder);
}

}  // namespace test_util
