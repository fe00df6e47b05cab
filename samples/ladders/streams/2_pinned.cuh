// The host arrays come from cudaMallocHost, which pins their pages. The GPU's copy engines can then
// reach them directly, at the speed of the bus.
#pragma once

#include "problem.cuh"

namespace pinned {

void launch(const Problem& problem) {
  const HostArrays host = problem.pinned;
  const std::size_t bytes = problem.count * sizeof(unsigned);
  WARPBOOK_CHECK(
      cudaMemcpyAsync(problem.on_device, host.in, bytes, cudaMemcpyHostToDevice, problem.stream));
  compute(problem.on_device, problem.count, problem.stream);
  WARPBOOK_CHECK(
      cudaMemcpyAsync(host.out, problem.on_device, bytes, cudaMemcpyDeviceToHost, problem.stream));
}

const Step step("pinned", launch);

}  // namespace pinned
