// The versions that a benchmark's figures were measured with.
#pragma once

#include <cuda_runtime.h>

#include <cub/version.cuh>
#include <string>

#include "test_util/text.h"

namespace bench {

inline std::string toolkit_name() {
  return test_util::concat("CUDA ", CUDART_VERSION / 1000, '.', CUDART_VERSION / 10 % 100,
                           ", CCCL ", CUB_MAJOR_VERSION, '.', CUB_MINOR_VERSION, '.',
                           CUB_SUBMINOR_VERSION);
}

}  // namespace bench
