// warpbook::Workspace: scratch that looks after itself. A primitive takes one in place of its
// `scratch, scratch_bytes, stream`, and then runs on the workspace's stream.
//
// Memory    It grows and is freed in stream order. The stream must outlive the workspace.
// Sharing   One workspace serves any sequence of calls on one GPU, from one host thread at a time.
//           Work that may run at the same time needs another, and that includes a graph's replays.
// Graphs    It cannot grow during a capture, so call reserve() first.
//
// The contract is in docs/primitives.md.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <utility>
#include <vector>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/workspace_memory.h"

namespace warpbook {
namespace detail {

// The reductions leave zeroed scratch as they found it. A workspace keeps theirs apart from the
// rest, which spares them a launch to zero it.
inline constexpr std::size_t zeroed_scratch_bytes = 32896;

struct WorkspaceAccess;

}  // namespace detail

class Workspace {
 public:
  // Allocates nothing. Inlined by force, as the caller's file decides what a null stream means.
  __forceinline__ explicit Workspace(cudaStream_t stream = nullptr) {
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
    stream_ = stream == nullptr ? cudaStreamPerThread : stream;
#else
    stream_ = stream == nullptr ? cudaStreamLegacy : stream;
#endif
  }

  Workspace(Workspace&& other) noexcept
      : stream_(other.stream_), memory_(std::exchange(other.memory_, {})) {}

  Workspace& operator=(Workspace&& other) noexcept {
    Workspace taken(std::move(other));
    std::swap(stream_, taken.stream_);
    std::swap(memory_, taken.memory_);
    return *this;
  }

  WARPBOOK_DETAIL_HIDDEN ~Workspace() {
    if (memory_.zeroed == nullptr) return;
    // A default stream is the current GPU's, and the work that uses this memory may be on another.
    int current = memory_.device;
    cudaGetDevice(&current);
    if (current != memory_.device) cudaSetDevice(memory_.device);
    release_all();
    if (current != memory_.device) cudaSetDevice(current);
  }

  [[nodiscard]] cudaStream_t stream() const { return stream_; }

  // The most scratch that a call can have without the workspace growing.
  [[nodiscard]] std::size_t capacity() const { return memory_.capacity; }

  // Grows enough for any call whose NAME_scratch_bytes() is at most `bytes`, and for every
  // reduction, argmin, argmax and exact sum. If it fails, the workspace keeps what it had. Returns
  // cudaErrorInvalidDevice if the current GPU is not the one that holds its memory.
  [[nodiscard]] WARPBOOK_DETAIL_HIDDEN cudaError_t reserve(std::size_t bytes = 0) {
    int device = 0;
    cudaStreamCaptureStatus capture{};
    cudaError_t status = cudaGetDevice(&device);
    if (status == cudaSuccess) status = cudaStreamIsCapturing(stream_, &capture);
    if (status != cudaSuccess) return status;
    if (memory_.zeroed != nullptr && device != memory_.device) return cudaErrorInvalidDevice;

    if (capture != cudaStreamCaptureStatusNone) {
      const bool fits = memory_.zeroed != nullptr && bytes <= memory_.capacity;
      if (!fits) return cudaErrorStreamCaptureUnsupported;
      memory_.is_any_captured = true;
      if (bytes > 0) memory_.is_general_captured = true;
      return cudaSuccess;
    }
    if (memory_.zeroed != nullptr && bytes <= memory_.capacity) return cudaSuccess;

    const detail::RelaxedCaptureMode relaxed;
    if (memory_.zeroed == nullptr) status = start_on(device);
    if (status != cudaSuccess) return status;
    for (void* const block : detail::GraphMemory::take_unused(device)) release(block);
    return bytes > memory_.capacity ? grow(bytes) : cudaSuccess;
  }

 private:
  friend struct detail::WorkspaceAccess;

  WARPBOOK_DETAIL_HIDDEN cudaError_t start_on(int device) {
    memory_.device = device;
    void* block = nullptr;
    cudaError_t status = cudaSuccess;
    if (memory_.wants_pool) status = detail::Pools::instance().find(device, memory_.pool);
    if (status == cudaSuccess) status = allocate(block, detail::zeroed_scratch_bytes);
    if (status != cudaSuccess) return status;
    status = cudaMemsetAsync(block, 0, detail::zeroed_scratch_bytes, stream_);
    if (status == cudaSuccess) std::swap(block, memory_.zeroed);
    release(block);
    return status;
  }

  // The old block goes first, so that the GPU need not hold both. One that a graph holds must stay.
  WARPBOOK_DETAIL_HIDDEN cudaError_t grow(std::size_t bytes) {
    if (!memory_.is_general_captured) release(std::exchange(memory_.general, nullptr));
    void* block = nullptr;
    cudaError_t status = allocate(block, bytes);
    if (status == cudaErrorMemoryAllocation) {
      // A pool can join the old block's memory into a larger one only once its work has ended.
      cudaGetLastError();
      status = cudaStreamSynchronize(stream_);
      if (status == cudaSuccess) status = allocate(block, bytes);
    }
    if (status == cudaSuccess) {
      if (std::exchange(memory_.is_general_captured, false)) {
        memory_.outgrown.push_back(memory_.general);
      }
      memory_.general = block;
      memory_.capacity = bytes;
    } else if (memory_.general == nullptr && memory_.capacity > 0 &&
               allocate(memory_.general, memory_.capacity) != cudaSuccess) {
      memory_.capacity = 0;
    }
    return status;
  }

  WARPBOOK_DETAIL_HIDDEN void release_all() {
    const detail::RelaxedCaptureMode relaxed;
    std::vector<void*> blocks = std::move(memory_.outgrown);
    blocks.insert(blocks.end(), {memory_.general, memory_.zeroed});

    cudaStreamCaptureStatus capture{};
    cudaGraph_t graph = nullptr;
    const cudaError_t status = cudaStreamGetCaptureInfo(stream_, &capture, nullptr, &graph);
    if (status == cudaSuccess && capture == cudaStreamCaptureStatusNone) {
      for (void* const block : blocks) release(block);
      return;
    }

    // The stream takes no frees now. Nor does the default stream beside a blocking one's capture.
    if (status == cudaErrorStreamCaptureImplicit) cudaGetLastError();
    if (!detail::wait_during_capture()) return;
    if (graph != nullptr && memory_.is_any_captured) {
      detail::GraphMemory::give(graph, memory_.device, blocks);
    } else if (cudaStream_t other = nullptr;
               cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking) == cudaSuccess) {
      for (void* const block : blocks) detail::deallocate(block, memory_.pool, other);
      cudaStreamDestroy(other);
    }
  }

  WARPBOOK_DETAIL_HIDDEN cudaError_t allocate(void*& block, std::size_t bytes) const {
    return detail::allocate(block, bytes, memory_.pool, stream_);
  }

  WARPBOOK_DETAIL_HIDDEN void release(void* block) const {
    detail::deallocate(block, memory_.pool, stream_);
  }

  struct Memory {
    int device = 0;
    bool wants_pool = true;
    cudaMemPool_t pool = nullptr;
    void* zeroed = nullptr;
    void* general = nullptr;
    std::size_t capacity = 0;
    bool is_any_captured = false;  // These two say what a graph may hold.
    bool is_general_captured = false;
    std::vector<void*> outgrown;  // Earlier general blocks that a graph may hold.
  };

  cudaStream_t stream_;
  Memory memory_;
};

}  // namespace warpbook
