// WARPBOOK_CHECK(call) throws a Failure with the call, its place and the library's own error name.
// cufft.h, cublas.h and nvrtc.h teach it their status types.
#pragma once

#include <cuda_runtime.h>

#include "test_util/errors.h"

#define WARPBOOK_CHECK(...) \
  ::test_util::detail::check_status((__VA_ARGS__), #__VA_ARGS__, {__FILE__, __LINE__})

namespace test_util::detail {

void check_status(cudaError_t status, const char* call, Place place);

}  // namespace test_util::detail

#ifndef WARPBOOK_DETAIL_COMPILED_HARNESS
#include "test_util/impl/cuda_check.h"
#endif
