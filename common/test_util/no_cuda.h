// What device.h means on Thrust's CPU back end, where the one device is the host.
#pragma once

#include <iostream>

#include "test_util/errors.h"
#include "test_util/host_memory.h"
#include "test_util/program.h"

// Thrust defines these only if it happens to find CUDA's headers.
#ifndef __host__
#define __host__    // NOLINT(bugprone-reserved-identifier)
#define __device__  // NOLINT(bugprone-reserved-identifier)
#endif

namespace test_util {
inline namespace no_cuda {

inline void select_device(const Program& program) {
  if (program.device() != 0) {
    throw UsageError(concat("--device: there is no device ", program.device(),
                            "; this build runs on the CPU, which is device 0"));
  }
  std::cerr << "device 0: the CPU\n";
}

inline void require_memory(double device_bytes, double host_bytes) {
  require_host_memory(device_bytes + host_bytes);
}

}  // namespace no_cuda
}  // namespace test_util
