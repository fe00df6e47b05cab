// Refusing a size that cannot fit, before any time is spent on it.
#pragma once

#include <cstdint>
#include <iomanip>

#include "test_util/errors.h"
#include "test_util/free_host_memory.h"
#include "test_util/text.h"

namespace test_util {

// A double, so that an absurd count cannot wrap around to a small size.
template <class T>
double bytes_of(std::uint64_t count) {
  return static_cast<double>(count) * sizeof(T);
}

namespace detail {

inline void require_memory(const char* kind, double needed, double free) {
  if (needed <= free) return;
  throw NotEnoughMemory(concat("not enough ", kind, " memory: ", std::fixed, std::setprecision(0),
                               needed, " bytes needed, ", free, " bytes free"));
}

}  // namespace detail

// Linux grants more memory than it has and later kills the process, so bad_alloc is no guard.
inline void require_host_memory(double bytes) {
  detail::require_memory("host", bytes, detail::free_host_memory());
}

}  // namespace test_util
