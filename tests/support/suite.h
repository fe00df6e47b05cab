// What every conformance program starts from.
#pragma once

#include "support/cases.h"
#include "test_util/suite.h"

namespace support {

using test_util::Suite;

#ifdef WARPBOOK_NO_CUDA
inline void finish_kernels() {}
#else
using test_util::require_free_memory;

// After a launch: fails unless it started and everything on the device has ended well.
inline void finish_kernels(test_util::Place place = test_util::Place::here()) {
  test_util::detail::check_status(cudaGetLastError(), "the launch", place);
  test_util::detail::check_status(cudaDeviceSynchronize(), "the kernel", place);
}
#endif

}  // namespace support
