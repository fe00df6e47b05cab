// Strict command-line options. Each flag writes to a variable that already holds its default.
// Whatever is not understood is a UsageError: nothing is clamped, ignored or guessed.
#pragma once

#include <cstdint>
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
std::uint64_t parse_number(const std::string& name, const std::string& text, std::uint64_t least,
                           std::uint64_t most);

}  // namespace detail

class Options {
 public:
  void add_switch(const std::string& flag, bool& value, const std::string& help);

  // A whole number in decimal digits, from `least` to `most`.
  template <class Integer>
  void add_number(const std::string& flag, Integer& value, const std::string& help,
                  std::uint64_t least = 0,
                  std::uint64_t most = std::numeric_limits<Integer>::max()) {
    add_whole(flag, concat(help, " (default ", value, ")"), least, most,
              [&value](std::uint64_t number) { value = static_cast<Integer>(number); });
  }

  // One with no default.
  template <class Integer>
  void add_number(const std::string& flag, std::optional<Integer>& value, const std::string& help,
                  std::uint64_t least, std::uint64_t most) {
    add_whole(flag, help, least, most,
              [&value](std::uint64_t number) { value = static_cast<Integer>(number); });
  }

  // A whole number that may be negative, with no default.
  void add_signed(const std::string& flag, std::optional<int>& value, const std::string& help);

  // A finite number, which may be negative or fractional. It is read as a double, except that a
  // whole number of up to 64 bits stays exact. Say in `help` what holds without the flag.
  void add_real(const std::string& flag, std::optional<long double>& value,
                const std::string& help);

  // Such numbers with commas between them. Spaces beside a comma are ignored.
  void add_reals(const std::string& flag, std::vector<double>& values, const std::string& help);

  void add_choice(const std::string& flag, std::string& value, const std::string& help,
                  const std::vector<std::string>& choices);

  // Any text but the empty one. `placeholder` stands for it in the help.
  void add_text(const std::string& flag, std::string& value, const std::string& help,
                const std::string& placeholder = "TEXT");

  void add_alias(const std::string& alias, const std::string& flag);

  // Refuses `flag` beside any of `others`, which it would otherwise override in silence.
  void add_conflict(const std::string& flag, const std::vector<std::string>& others);

  // Takes the words after the program's name.
  void parse(const std::vector<std::string>& words);

  [[nodiscard]] bool given(const std::string& flag) const;

  // A line for each flag.
  [[nodiscard]] std::string help() const;

 protected:
  [[nodiscard]] bool declares_flag(const std::string& flag) const;

 private:
  using Store = std::function<void(const std::string&)>;

  struct Option {
    std::string flag;
    std::string placeholder;  // Empty for a switch.
    std::string help;
    Store store;
    std::string alias;
    bool given;
  };

  void add(const std::string& flag, const std::string& placeholder, const std::string& help,
           Store store);

  void add_whole(const std::string& flag, const std::string& help, std::uint64_t least,
                 std::uint64_t most, const std::function<void(std::uint64_t)>& store);

  Option& find(const std::string& flag);

  static std::string usage(const Option& option);

  std::vector<Option> options_;
  std::vector<std::pair<std::string, std::string>> conflicts_;
};

}  // namespace test_util

#ifndef WARPBOOK_DETAIL_COMPILED_HARNESS
#include "test_util/impl/options.h"
#endif
