// Timing device work with events, since a host clock would see only the launch.
#pragma once

#include <cuda_runtime.h>

#include "test_util/cuda_check.h"
#include "test_util/handles.h"

namespace test_util {

// Runs `enqueue`, waits for what it put on `stream`, and returns how long that took on the device.
// A kernel's first launch includes loading it.
template <class Enqueue>
double time_microseconds(cudaStream_t stream, const Enqueue& enqueue) {
  const Event start;
  const Event stop;
  WARPBOOK_CHECK(cudaEventRecord(start, stream));
  enqueue();
  WARPBOOK_CHECK(cudaEventRecord(stop, stream));
  WARPBOOK_CHECK(cudaEventSynchronize(stop));
  float milliseconds = 0;
  WARPBOOK_CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
  return 1000.0 * milliseconds;
}

}  // namespace test_util
