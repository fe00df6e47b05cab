// Timing device work with events, since a host clock would see only the launch.
#pragma once

#include <cuda_runtime.h>

#include "test_util/cuda_check.h"
#include "test_util/handles.h"
#include "test_util/median.h"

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

// The median of `runs` such times, after `warm_ups` that load the kernels and fill the caches.
template <class Enqueue>
double median_microseconds(cudaStream_t stream, const Enqueue& enqueue, int runs = 21,
                           int warm_ups = 3) {
  return detail::median_after_warm_up([&] { return test_util::time_microseconds(stream, enqueue); },
                                      runs, warm_ups);
}

}  // namespace test_util
