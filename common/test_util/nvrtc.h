// NVRTC for WARPBOOK_CHECK, and an owner for its programs.
#pragma once

#include <nvrtc.h>

#include "test_util/cuda_check.h"
#include "test_util/handles.h"
#include "test_util/text.h"

namespace test_util {
namespace detail {

inline void destroy_nvrtc_program(nvrtcProgram program) { nvrtcDestroyProgram(&program); }

inline void check_status(nvrtcResult status, const char* call, Place place) {
  if (status == NVRTC_SUCCESS) return;
  throw Failure(place, concat(call, " returned ", nvrtcGetErrorString(status)));
}

}  // namespace detail

using NvrtcProgram = Owned<nvrtcProgram, detail::destroy_nvrtc_program>;

}  // namespace test_util
