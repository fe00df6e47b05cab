// Enqueues a primitive's work on one stream. After an error it enqueues nothing more, and keeps it.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <cuda/cmath>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/core/device_limits.cuh"
#include "warpbook/detail/core/grid.cuh"

namespace warpbook::detail {

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Word>
__global__ void zero_words(Word* words, std::size_t count) {
  let_next_kernel_start();
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < count) words[index] = 0;
}

class Launcher : public DeviceLimits {
 public:
  explicit Launcher(cudaStream_t stream) : stream_(stream) {}

  // Unlike <<<...>>> with cudaGetLastError, this cannot return or clear an older error.
  template <class Kernel, class... Arguments>
  void launch(Kernel kernel, const Grid& grid, const Arguments&... arguments) {
    launch_with(nullptr, kernel, grid, arguments...);
  }

  // From sm_90 on, a programmatic dependent launch lets the kernel start before the previous ends.
  // That is never the caller's kernel: a call's first launch is a plain one.
  template <class Kernel, class... Arguments>
  void launch_overlapping(Kernel kernel, const Grid& grid, const Arguments&... arguments) {
    cudaLaunchAttribute overlap{};
    overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    overlap.val.programmaticStreamSerializationAllowed = 1;
    launch_with(has_launched_ && can_overlap(kernel) ? &overlap : nullptr, kernel, grid,
                arguments...);
  }

  template <class Kernel, class... Arguments>
  void launch_overlapping_if(bool overlaps, Kernel kernel, const Grid& grid,
                             const Arguments&... arguments) {
    if (overlaps) return launch_overlapping(kernel, grid, arguments...);
    launch(kernel, grid, arguments...);
  }

  // For whole 8-byte words. The kernel may start, and read its input, while they are being zeroed.
  template <class Kernel, class... Arguments>
  void zero_and_launch(void* memory, std::size_t bytes, Kernel kernel, const Grid& grid,
                       const Arguments&... arguments) {
    if (can_overlap(kernel)) {
      constexpr int threads = 256;
      const std::size_t words = bytes / sizeof(std::uint64_t);
      launch(zero_words<std::uint64_t>, {cuda::ceil_div<std::uint64_t>(words, threads), threads},
             static_cast<std::uint64_t*>(memory), words);
    } else {
      zero(memory, bytes);
    }
    launch_overlapping(kernel, grid, arguments...);
  }

  void zero(void* memory, std::size_t bytes) {
    if (is_well()) status_ = cudaMemsetAsync(memory, 0, bytes, stream_);
  }

  template <class Kernel>
  bool has_clusters(Kernel kernel) {
    return can_overlap(kernel);  // Both came with sm_90.
  }

 private:
  template <class Kernel>
  bool can_overlap(Kernel kernel) {
    return facts_of(kernel).ptx_version >= 90;
  }

  template <class Kernel, class... Arguments>
  void launch_with(cudaLaunchAttribute* option, Kernel kernel, const Grid& grid,
                   const Arguments&... arguments) {
    allow_shared_bytes(kernel, grid.shared_bytes);
    cudaLaunchConfig_t config{};
    config.gridDim = static_cast<unsigned>(grid.blocks);
    config.blockDim = grid.threads;
    config.dynamicSmemBytes = grid.shared_bytes;
    config.stream = stream_;
    cudaLaunchAttribute options[2]{};
    config.attrs = options;
    if (option != nullptr) options[config.numAttrs++] = *option;
    if (grid.cluster_blocks > 1) {
      options[config.numAttrs].id = cudaLaunchAttributeClusterDimension;
      options[config.numAttrs++].val.clusterDim = {grid.cluster_blocks, 1, 1};
    }
    if (is_well()) status_ = cudaLaunchKernelEx(&config, kernel, arguments...);
    has_launched_ = true;
  }

  cudaStream_t stream_;
  bool has_launched_ = false;
};

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail
