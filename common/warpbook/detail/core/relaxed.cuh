// Relaxed atomic loads and stores of global memory. cuda::atomic_ref means the same, but newer
// versions test each address for local memory, and those branches keep loads from overlapping.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

namespace warpbook::detail {

__device__ __forceinline__ std::uint32_t load_relaxed(const std::uint32_t* address) {
  std::uint32_t word = 0;
  asm volatile("ld.relaxed.gpu.global.b32 %0, [%1];"
               : "=r"(word)
               : "l"(__cvta_generic_to_global(address))
               : "memory");
  return word;
}

__device__ __forceinline__ std::uint64_t load_relaxed(const std::uint64_t* address) {
  std::uint64_t word = 0;
  asm volatile("ld.relaxed.gpu.global.b64 %0, [%1];"
               : "=l"(word)
               : "l"(__cvta_generic_to_global(address))
               : "memory");
  return word;
}

__device__ __forceinline__ void store_relaxed(std::uint32_t* address, std::uint32_t word) {
  asm volatile("st.relaxed.gpu.global.b32 [%0], %1;" ::"l"(__cvta_generic_to_global(address)),
               "r"(word)
               : "memory");
}

__device__ __forceinline__ void store_relaxed(std::uint64_t* address, std::uint64_t word) {
  asm volatile("st.relaxed.gpu.global.b64 [%0], %1;" ::"l"(__cvta_generic_to_global(address)),
               "l"(word)
               : "memory");
}

}  // namespace warpbook::detail
