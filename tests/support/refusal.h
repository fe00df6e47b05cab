// Checking that a primitive refuses its arguments.
#pragma once

#include <cuda_runtime.h>

#include <string>

#include "test_util.h"

namespace support {

inline void expect_refused(const std::string& what, cudaError_t status,
                           test_util::Place place = test_util::Place::here()) {
  test_util::expect_equal<std::string>(what, cudaGetErrorName(status), "cudaErrorInvalidValue",
                                       place);
}

}  // namespace support
