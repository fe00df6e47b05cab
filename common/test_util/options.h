// Strict command-line options. Each flag writes to a variable that already holds its default.
// Whatever is not understood is a UsageError: nothing is clamped, ignored or guessed.
#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "test_util/errors.h"
#include "test_util/text.h"

namespace test_util {
namespace detail {

// `name` is the flag's or the variable's, for the message.
inline std::uint64_t parse_number(const std::string& name, const std::string& text,
                                  std::uint64_t least, std::uint64_t most) {
  std::uint64_t number = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  if (error != std::errc{} || stop != end || number < least || number > most) {
    throw UsageError(concat(name, ": ", visible(text), " is not a whole number from ", least,
                            " to ", most, ", written in decimal digits alone"));
  }
  return number;
}

}  // namespace detail

class Options {
 public:
  void add_switch(const std::string& flag, bool& value, const std::string& help) {
    add(flag, "", help, [&value](const std::string&) { value = true; });
  }

  // A whole number in decimal digits, from `least` to `most`.
  template <class Integer>
  void add_number(const std::string& flag, Integer& value, const std::string& help,
                  std::uint64_t least = 0,
                  std::uint64_t most = std::numeric_limits<Integer>::max()) {
    add(flag, "N", concat(help, " (default ", value, ")"), [=, &value](const std::string& text) {
      value = static_cast<Integer>(detail::parse_number(flag, text, least, most));
    });
  }

  // One with no default.
  template <class Integer>
  void add_number(const std::string& flag, std::optional<Integer>& value, const std::string& help,
                  std::uint64_t least, std::uint64_t most) {
    add(flag, "N", help, [=, &value](const std::string& text) {
      value = static_cast<Integer>(detail::parse_number(flag, text, least, most));
    });
  }

  // A finite number, which may be negative or fractional. It is read as a double, except that a
  // whole number of up to 64 bits stays exact. Say in `help` what holds without the flag.
  void add_real(const std::string& flag, std::optional<long double>& value,
                const std::string& help) {
    add(flag, "X", help, [=, &value](const std::string& text) { value = parse_real(flag, text); });
  }

  void add_choice(const std::string& flag, std::string& value, const std::string& help,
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

  // Any text but the empty one. `placeholder` stands for it in the help.
  void add_text(const std::string& flag, std::string& value, const std::string& help,
                const std::string& placeholder = "TEXT") {
    add(flag, placeholder, help, [&value](const std::string& text) { value = text; });
  }

  void add_alias(const std::string& alias, const std::string& flag) { find(flag).alias = alias; }

  // Refuses `flag` beside any of `others`, which it would otherwise override in silence.
  void add_conflict(const std::string& flag, const std::vector<std::string>& others) {
    for (const std::string& other : others) conflicts_.emplace_back(flag, other);
  }

  // Takes the words after the program's name.
  void parse(const std::vector<std::string>& words) {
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

  [[nodiscard]] bool given(const std::string& flag) const {
    return std::any_of(options_.begin(), options_.end(),
                       [&](const Option& option) { return option.flag == flag && option.given; });
  }

  // A line for each flag.
  [[nodiscard]] std::string help() const {
    std::size_t width = 0;
    for (const Option& option : options_) width = std::max(width, usage(option).size());
    std::string text;
    for (const Option& option : options_) {
      const std::string padding(width + 2 - usage(option).size(), ' ');
      text += concat("  ", usage(option), padding, option.help, '\n');
    }
    return text;
  }

 protected:
  [[nodiscard]] bool declares_flag(const std::string& flag) const {
    return std::any_of(options_.begin(), options_.end(), [&](const Option& option) {
      return option.flag == flag || option.alias == flag;
    });
  }

 private:
  using Store = std::function<void(const std::string&)>;

  static long double parse_real(const std::string& flag, const std::string& text) {
    char* stop = nullptr;
    const double rounded = std::strtod(text.c_str(), &stop);
    if (stop != text.c_str() + text.size() || !std::isfinite(rounded)) {
      throw UsageError(concat(flag, ": ", detail::visible(text),
                              " is not a finite number, written like 12, -0.5 or 1e6"));
    }
    const long double exact = std::strtold(text.c_str(), nullptr);
    return exact == std::trunc(exact) && std::abs(exact) <= 0x1p64L ? exact : rounded;
  }

  struct Option {
    std::string flag;
    std::string placeholder;  // Empty for a switch.
    std::string help;
    Store store;
    std::string alias;
    bool given;
  };

  void add(const std::string& flag, const std::string& placeholder, const std::string& help,
           Store store) {
    options_.push_back({flag, placeholder, help, std::move(store), "", false});
  }

  Option& find(const std::string& flag) {
    std::vector<std::string> known;
    for (Option& option : options_) {
      if (flag == option.flag || (flag == option.alias && !flag.empty())) return option;
      known.push_back(option.flag);
    }
    throw UsageError(concat("unknown flag ", detail::visible(flag), "; the flags are ",
                            detail::join(known, ", ")));
  }

  static std::string usage(const Option& option) {
    return option.flag + (option.alias.empty() ? "" : ", " + option.alias) +
           (option.placeholder.empty() ? "" : " " + option.placeholder);
  }

  std::vector<Option> options_;
  std::vector<std::pair<std::string, std::string>> conflicts_;
};

}  // namespace test_util
