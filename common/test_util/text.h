// Building messages.
#pragma once

#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace test_util {
namespace detail {

// Keeps the stream's long constructor and destructor out of each instance of concat.
struct MessageStream : std::ostringstream {
  MessageStream();
  ~MessageStream() override;
  [[nodiscard]] std::string message() const;
};

}  // namespace detail

// The parts, one after another, as operator<< writes them.
template <class... Parts>
std::string concat(const Parts&... parts) {
  detail::MessageStream stream;
  (stream << ... << parts);
  return stream.message();
}

namespace detail {

std::string join(const std::vector<std::string>& parts, std::string_view separator);

inline bool starts_with(std::string_view text, std::string_view prefix) {
  return text.substr(0, prefix.size()) == prefix;
}

// In quotes, with all but printable ASCII escaped, so that an invisible difference shows.
std::string visible(std::string_view text);

// A command line that a POSIX shell splits back into exactly these words.
std::string shell_command(std::vector<std::string> words);

}  // namespace detail
}  // namespace test_util

#ifndef WARPBOOK_DETAIL_COMPILED_HARNESS
#include "test_util/impl/text.h"
#endif
