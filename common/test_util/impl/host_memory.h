// The definitions for test_util/host_memory.h.
#pragma once

#include <iomanip>

#include "test_util/errors.h"
#include "test_util/free_host_memory.h"
#include "test_util/host_memory.h"
#include "test_util/impl/linkage.h"
#include "test_util/text.h"

namespace test_util {
namespace detail {

WARPBOOK_DETAIL_INLINE void require_memory(const char* kind, double needed, double free) {
  if (needed <= free) return;
  throw NotEnoughMemory(concat("not enough ", kind, " memory: ", std::fixed, std::setprecision(0),
                               needed, " bytes needed, ", free, " bytes free"));
}

}  // namespace detail

WARPBOOK_DETAIL_INLINE void require_host_memory(double bytes) {
  detail::require_memory("host", bytes, detail::free_host_memory());
}

}  // namespace test_util
