// cuBLAS for WARPBOOK_CHECK, and an owner for its handle.
#pragma once

#include <cublas_v2.h>

#include "test_util/cuda_check.h"
#include "test_util/handles.h"
#include "test_util/text.h"

namespace test_util {

using CublasHandle = Owned<cublasHandle_t, cublasDestroy>;

namespace detail {

inline void check_status(cublasStatus_t status, const char* call, Place place) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw Failure(place, concat(call, " returned ", cublasGetStatusName(status), ": ",
                              cublasGetStatusString(status)));
}

}  // namespace detail
}  // namespace test_util
