// Where workspaces get their device memory, and how they give it back.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "warpbook/detail/core/build.h"

namespace warpbook::detail {

// The most idle memory that a GPU's pool keeps past a synchronisation. Mapping memory anew takes
// about 2.4 microseconds a MiB.
inline constexpr std::uint64_t max_kept_bytes = std::uint64_t{512} << 20U;

// While any thread captures in the default mode, CUDA refuses other threads' allocations and spoils
// that capture. A thread in the relaxed mode is exempt.
class WARPBOOK_DETAIL_HIDDEN RelaxedCaptureMode {
 public:
  RelaxedCaptureMode() { cudaThreadExchangeStreamCaptureMode(&other_); }
  RelaxedCaptureMode(const RelaxedCaptureMode&) = delete;
  RelaxedCaptureMode& operator=(const RelaxedCaptureMode&) = delete;
  ~RelaxedCaptureMode() { cudaThreadExchangeStreamCaptureMode(&other_); }

 private:
  cudaStreamCaptureMode other_ = cudaStreamCaptureModeRelaxed;
};

// The default pool gives up all its idle memory at each synchronisation, and its settings belong to
// the user. So the workspaces of a GPU share a pool of their own.
class WARPBOOK_DETAIL_HIDDEN Pools {
 public:
  // Never destroyed, since a workspace may be a static too.
  static Pools& instance() {
    static auto* const pools = new Pools;
    return *pools;
  }

  // Gives null for a GPU that has no memory pools, as some virtual GPUs are.
  cudaError_t find(int device, cudaMemPool_t& pool) {
    pool = nullptr;
    int has_pools = 0;
    cudaError_t status =
        cudaDeviceGetAttribute(&has_pools, cudaDevAttrMemoryPoolsSupported, device);
    if (status != cudaSuccess || has_pools == 0) return status;
    const std::scoped_lock lock(mutex_);
    cudaMemPool_t& shared = pools_[device];
    if (shared == nullptr) status = create(device, shared);
    pool = shared;
    return status;
  }

 private:
  static cudaError_t create(int device, cudaMemPool_t& pool) {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, device};
    const cudaError_t status = cudaMemPoolCreate(&pool, &properties);
    if (status != cudaSuccess) return status;
    std::uint64_t threshold = max_kept_bytes;
    return cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold);
  }

  std::mutex mutex_;
  std::map<int, cudaMemPool_t> pools_;
};

// Memory that a graph has taken over from a workspace. CUDA says when the graph is gone, but on a
// thread that may not call CUDA. So the memory waits here for the GPU's next workspace to free it.
class WARPBOOK_DETAIL_HIDDEN GraphMemory {
 public:
  static void give(cudaGraph_t graph, int device, const std::vector<void*>& blocks) {
    auto* const given = new Blocks;
    for (void* const block : blocks) given->emplace(device, block);
    cudaUserObject_t owner = nullptr;
    cudaUserObjectCreate(&owner, given, take_back, 1, cudaUserObjectNoDestructorSync);
    cudaGraphRetainUserObject(graph, owner, 1, cudaGraphUserObjectMove);
  }

  static std::vector<void*> take_unused(int device) {
    const std::scoped_lock lock(instance().mutex_);
    std::vector<void*> blocks;
    while (const auto node = instance().unused_.extract(device)) blocks.push_back(node.mapped());
    return blocks;
  }

 private:
  using Blocks = std::multimap<int, void*>;  // By device.

  static GraphMemory& instance() {
    static auto* const memory = new GraphMemory;
    return *memory;
  }

  static void take_back(void* given) {
    const std::unique_ptr<Blocks> blocks(static_cast<Blocks*>(given));
    const std::scoped_lock lock(instance().mutex_);
    instance().unused_.merge(*blocks);
  }

  std::mutex mutex_;
  Blocks unused_;
};

// With no pool, these two are not in stream order, and freeing waits for the GPU.
WARPBOOK_DETAIL_HIDDEN inline cudaError_t allocate(void*& block, std::size_t bytes,
                                                   cudaMemPool_t pool, cudaStream_t stream) {
  void* allocated = nullptr;
  const cudaError_t status = pool != nullptr
                                 ? cudaMallocFromPoolAsync(&allocated, bytes, pool, stream)
                                 : cudaMalloc(&allocated, bytes);
  block = status == cudaSuccess ? allocated : nullptr;
  return status;
}

WARPBOOK_DETAIL_HIDDEN inline void deallocate(void* block, cudaMemPool_t pool,
                                              cudaStream_t stream) {
  if (block != nullptr) pool != nullptr ? cudaFreeAsync(block, stream) : cudaFree(block);
}

// Waits for the work that a stream was given before its capture began. Every call that is made for
// waiting would spoil the capture, but freeing pinned memory waits for the GPU too. That
// works even when the GPU's memory is full. test_contract_workspace checks that it waits.
WARPBOOK_DETAIL_HIDDEN inline bool wait_during_capture() {
  void* byte = nullptr;
  return cudaMallocHost(&byte, 1) == cudaSuccess && cudaFreeHost(byte) == cudaSuccess;
}

}  // namespace warpbook::detail
