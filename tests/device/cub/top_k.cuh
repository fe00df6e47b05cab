// Calling CUB's top-k, which must be told that any order and any of the tied keys will do.
#pragma once

#include "device/cub/calls.cuh"

#if CUB_VERSION >= 300200
#include <cub/device/device_topk.cuh>

namespace cub_test {

template <class... More>
auto in_any_order(cudaStream_t stream, More... more) {
  namespace execution = cuda::execution;
  return cuda::std::execution::env{
      cuda::stream_ref{stream}, execution::require(execution::determinism::not_guaranteed, more...,
                                                   execution::output_ordering::unsorted)};
}

}  // namespace cub_test
#endif
