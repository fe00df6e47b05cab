// Checking a large result where it lies. Copying gigabytes to the host would take far longer than
// the kernel that is being checked.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstddef>
#include <cstring>
#include <string>
#include <vector>

#include "test_util/buffers.h"
#include "test_util/compare.h"
#include "test_util/cuda_check.h"
#include "test_util/errors.h"

namespace test_util {

// A value may be off by absolute + relative * |expected|. The default allows no error.
struct Tolerance {
  double absolute = 0;
  double relative = 0;
};

namespace detail {

template <class T>
__host__ __device__ bool is_within(T actual_value, T expected_value, Tolerance tolerance) {
  const auto actual = static_cast<double>(actual_value);
  const auto expected = static_cast<double>(expected_value);
  if (std::isnan(expected)) {  // A NaN that a kernel computes has other bits than the poison.
    unsigned bits[2] = {};
    memcpy(&bits[0], &actual_value, sizeof(T));
    memcpy(&bits[1], &expected_value, sizeof(T));
    return bits[0] == bits[1];
  }
  return fabs(actual - expected) <= tolerance.absolute + tolerance.relative * fabs(expected);
}

template <class T>
__global__ void find_mismatch(const T* actual, const T* expected, std::size_t count,
                              Tolerance tolerance, int* is_found) {
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += stride) {
    if (!is_within(actual[i], expected[i], tolerance)) *is_found = 1;
  }
}

}  // namespace detail

// For types of up to 32 bits. A NaN in `expected` marks padding, which must still hold its poison.
template <class T>
void expect_on_device(const std::string& what, const DeviceBuffer<T>& actual,
                      const DeviceBuffer<T>& expected, Tolerance tolerance = {},
                      Place place = Place::here()) {
  static_assert(sizeof(T) <= 4, "A double must hold each value exactly.");
  expect_equal(what + ": the size", actual.size(), expected.size(), place);
  const DeviceBuffer<int> is_found(std::vector<int>{0});
  detail::find_mismatch<<<1024, 256>>>(actual.data(), expected.data(), actual.size(), tolerance,
                                       is_found.data());
  WARPBOOK_CHECK(cudaGetLastError());
  if (is_found.to_host()[0] == 0) return log_verbose("ok: ", what);

  const std::vector<T> got = actual.to_host();
  const std::vector<T> wanted = expected.to_host();
  detail::expect_all(
      what, got, wanted,
      [&](std::size_t i) { return detail::is_within(got[i], wanted[i], tolerance); },
      [](std::size_t) { return ""; }, place);
  throw Failure(place, what + ": the GPU found a wrong value, which the host did not find");
}

}  // namespace test_util
