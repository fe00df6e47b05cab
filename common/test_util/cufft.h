// cuFFT for WARPBOOK_CHECK, and an owner for its plans.
#pragma once

#include <cufft.h>

#include "test_util/cuda_check.h"
#include "test_util/handles.h"
#include "test_util/text.h"

namespace test_util {

using CufftPlan = Owned<cufftHandle, cufftDestroy>;

namespace detail {

// cuFFT has no call that names its errors.
inline const char* cufft_error_name(cufftResult status) {
  switch (status) {
    case CUFFT_INVALID_PLAN:
      return "CUFFT_INVALID_PLAN";
    case CUFFT_ALLOC_FAILED:
      return "CUFFT_ALLOC_FAILED";
    case CUFFT_INVALID_VALUE:
      return "CUFFT_INVALID_VALUE";
    case CUFFT_INTERNAL_ERROR:
      return "CUFFT_INTERNAL_ERROR";
    case CUFFT_EXEC_FAILED:
      return "CUFFT_EXEC_FAILED";
    case CUFFT_SETUP_FAILED:
      return "CUFFT_SETUP_FAILED";
    case CUFFT_INVALID_SIZE:
      return "CUFFT_INVALID_SIZE";
    default:
      return "an error";
  }
}

inline void check_status(cufftResult status, const char* call, Place place) {
  if (status == CUFFT_SUCCESS) return;
  throw Failure(place, concat(call, " returned ", cufft_error_name(status), " (cufftResult ",
                              static_cast<int>(status), ")"));
}

}  // namespace detail
}  // namespace test_util
