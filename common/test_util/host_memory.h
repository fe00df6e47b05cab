// Refusing a size that cannot fit, before any time is spent on it.
#pragma once

#include <cstdint>

namespace test_util {

// A double, so that an absurd count cannot wrap around to a small size.
template <class T>
double bytes_of(std::uint64_t count) {
  return static_cast<double>(count) * sizeof(T);
}

namespace detail {

void require_memory(const char* kind, double needed, double free);

}  // namespace detail

// Linux grants more memory than it has and later kills the process, so bad_alloc is no guard.
void require_host_memory(double bytes);

}  // namespace test_util

#ifndef WARPBOOK_DETAIL_COMPILED_HARNESS
#include "test_util/impl/host_memory.h"
#endif
