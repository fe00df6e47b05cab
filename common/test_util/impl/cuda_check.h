// The definitions for test_util/cuda_check.h.
#pragma once

#include <cuda_runtime.h>

#include "test_util/cuda_check.h"
#include "test_util/errors.h"
#include "test_util/impl/linkage.h"
#include "test_util/text.h"

namespace test_util::detail {

WARPBOOK_DETAIL_INLINE void check_status(cudaError_t status, const char* call, Place place) {
  if (status == cudaSuccess) return;
  throw Failure(place, concat(call, " returned ", cudaGetErrorName(status), ": ",
                              cudaGetErrorString(status)));
}

}  // namespace test_util::detail
