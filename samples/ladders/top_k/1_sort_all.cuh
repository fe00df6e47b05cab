// The short way: sort all the values, and keep the first k. Nearly all of that work goes to
// ordering values that are then thrown away.
#pragma once

#include <cub/device/device_radix_sort.cuh>

#include "problem.cuh"

namespace sort_all {

void launch(const Problem& problem) {
  std::size_t scratch_bytes = problem.scratch_bytes;
  WARPBOOK_CHECK(cub::DeviceRadixSort::SortKeysDescending(problem.scratch, scratch_bytes,
                                                          problem.values, problem.spare,
                                                          problem.count, 0, 32, problem.stream));
  WARPBOOK_CHECK(cudaMemcpyAsync(problem.top, problem.spare, problem.k * sizeof(float),
                                 cudaMemcpyDeviceToDevice, problem.stream));
}

const Step step("sort_all", launch);

}  // namespace sort_all
