// Which instructions this file's kernels can use. That depends on the build as well as on the GPU:
// an H100 that runs sm_75's PTX has only sm_75's.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "test_util/cuda_check.h"

namespace test_util {

// Each has all the instructions of those before it. sm_90a is Hopper alone, and no later GPU.
enum class Architecture : std::uint8_t { sm_75, sm_80, sm_90, sm_90a };

inline const char* name_of(Architecture architecture) {
  constexpr const char* names[] = {"sm_75", "sm_80", "sm_90", "sm_90a"};
  return names[static_cast<int>(architecture)];
}

namespace detail {

// The driver loads this with the kernels, from the same one of the build's architectures.
static __device__ Architecture loaded_architecture =
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    Architecture::sm_90a;
#elif __CUDA_ARCH__ >= 900
    Architecture::sm_90;
#elif __CUDA_ARCH__ >= 800
    Architecture::sm_80;
#else
    Architecture::sm_75;
#endif

}  // namespace detail

static inline Architecture running_architecture() {
  Architecture architecture{};
  WARPBOOK_CHECK(
      cudaMemcpyFromSymbol(&architecture, detail::loaded_architecture, sizeof(architecture)));
  return architecture;
}

}  // namespace test_util
