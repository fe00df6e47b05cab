// An environment that asks CUB for a level of determinism, an order of the output or the like.
#pragma once

#include <cub/device/device_reduce.cuh>  // CCCL 3.2 has no header for the requirements alone.
#include <cub/version.cuh>

namespace cub_test {

#if CUB_VERSION >= 300200
template <class... Requirements>
auto requiring(cudaStream_t stream, Requirements... requirements) {
  return cuda::std::execution::env{cuda::stream_ref{stream},
                                   cuda::execution::require(requirements...)};
}
#endif

}  // namespace cub_test
