// The size of a launch, and its dynamic shared memory.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

namespace warpbook::detail {

inline constexpr std::uint64_t max_grid_blocks = 0x7FFFFFFF;

struct Grid {
  std::uint64_t blocks;
  int threads;
  std::size_t shared_bytes = 0;  // Dynamic. It may be more than a kernel's default 48 KiB.
  unsigned cluster_blocks = 1;   // More only if Launcher::has_clusters(kernel).
};

// Those bytes, as the kernel sees them.
template <class Storage>
__device__ Storage& dynamic_shared() {
  extern __shared__ uint4 warpbook_shared_words[];
  return *reinterpret_cast<Storage*>(warpbook_shared_words);
}

}  // namespace warpbook::detail
