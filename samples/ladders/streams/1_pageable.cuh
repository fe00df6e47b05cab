// Copy in, compute and copy out, with ordinary host memory. The system may move such pages at any
// time, so the driver has the CPU copy them through a buffer of its own.
#pragma once

#include "problem.cuh"

namespace pageable {

void launch(const Problem& problem) {
  const HostArrays host = problem.pageable;
  const std::size_t bytes = problem.count * sizeof(unsigned);
  WARPBOOK_CHECK(
      cudaMemcpyAsync(problem.on_device, host.in, bytes, cudaMemcpyHostToDevice, problem.stream));
  compute(problem.on_device, problem.count, problem.stream);
  WARPBOOK_CHECK(
      cudaMemcpyAsync(host.out, problem.on_device, bytes, cudaMemcpyDeviceToHost, problem.stream));
}

const Step step("pageable", launch);

}  // namespace pageable
