// Calling CUB's top-k, which must be told that any order and any of the tied keys will do.
#pragma once

#include "device/cub/calls.cuh"
#include "device/cub/requirements.cuh"

#if CUB_VERSION >= 300200
#include <cub/device/device_topk.cuh>
#endif

namespace cub_test {

// Before CCCL 3.4.3, a race in cub::DeviceTopK could fail a good GPU by chance.
inline void avoid_race_in_top_k() {
  if (CUB_VERSION < 300403) avoid_known_defect(43);
}

#if CUB_VERSION >= 300200
template <class... More>
auto in_any_order(cudaStream_t stream, More... more) {
  namespace execution = cuda::execution;
  return requiring(stream, execution::determinism::not_guaranteed, more...,
                   execution::output_ordering::unsorted);
}
#endif

}  // namespace cub_test
