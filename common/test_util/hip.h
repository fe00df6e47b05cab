// Error checks and the choice of a GPU for a HIP program, which cannot include test_util.h.
#pragma once

#include <hip/hip_runtime.h>

#include <iostream>

#include "test_util/environment.h"
#include "test_util/errors.h"
#include "test_util/gpu_presence.h"
#include "test_util/program.h"
#include "test_util/text.h"

#define WARPBOOK_CHECK_HIP(...) \
  ::test_util::detail::check_hip((__VA_ARGS__), #__VA_ARGS__, {__FILE__, __LINE__})

namespace test_util {
namespace detail {

inline void check_hip(hipError_t status, const char* call, Place place) {
  if (status != hipSuccess) {
    throw Failure(place, concat(call, " returned ", hipGetErrorName(status)));
  }
}

}  // namespace detail

#ifdef __HIP_PLATFORM_AMD__
inline constexpr bool is_hip_on_amd = true;
#else
inline constexpr bool is_hip_on_amd = false;
#endif

// As select_device.
inline void select_hip_device(const Program& program) {
  detail::is_gpu_required();  // Refuses a bad value even where there is a GPU.
  int count = 0;
  const hipError_t status = hipGetDeviceCount(&count);
  if (status == hipErrorNoDevice || status == hipErrorInsufficientDriver) {
    const std::string reason = concat("HIP finds no GPU: ", hipGetErrorName(status));
    detail::require_right_to_skip(reason, is_hip_on_amd ? detail::amd : detail::nvidia);
    throw Skip(reason);
  }
  detail::check_hip(status, "hipGetDeviceCount(&count)", Place::here());
  if (program.device() >= count) {
    throw UsageError(
        concat("--device: there is no device ", program.device(), "; HIP finds ", count));
  }
  WARPBOOK_CHECK_HIP(hipSetDevice(program.device()));
  hipDeviceProp_t device{};
  WARPBOOK_CHECK_HIP(hipGetDeviceProperties(&device, program.device()));
  std::cerr << concat("device ", program.device(), ": ", device.name, '\n');
}

}  // namespace test_util
