// What --verbose adds to stderr.
#pragma once

#include <iostream>

#include "test_util/text.h"

namespace test_util {
namespace detail {

inline bool verbose = false;

}  // namespace detail

template <class... Parts>
void log_verbose(const Parts&... parts) {
  if (detail::verbose) std::cerr << concat(parts..., '\n');
}

}  // namespace test_util
