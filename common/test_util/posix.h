// Errors of POSIX calls.
#pragma once

#include <cerrno>
#include <system_error>

namespace test_util::detail {

inline void check_posix(bool succeeded, const char* what) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), what);
}

}  // namespace test_util::detail
