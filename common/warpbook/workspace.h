// warpbook::Workspace: scratch that looks after itself. A primitive takes one in place of its
// `scratch, scratch_bytes, stream`, and then runs on the workspace's stream.
//
// Memory    It comes from cudaMallocAsync when a call needs more, and goes back when the workspace
//           is destroyed. Both happen in stream order, so neither waits for the host. The stream
//           must outlive the workspace.
// Sharing   One workspace serves any sequence of calls on one GPU, from one host thread at a time.
//           Work that may run at the same time needs another, and that includes a graph's replays.
//           Each host thread has its own cudaStreamPerThread, so a workspace on that stream is
//           used and destroyed by one thread.
// Graphs    Memory that a graph captured lives as long as the workspace. A call that would have to
//           grow it during a capture returns cudaErrorStreamCaptureUnsupported, and the capture
//           goes on. Call reserve() first, or make the same calls once outside the capture. Launch
//           the graph on the workspace's stream, or order it after that stream.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <utility>
#include <vector>

#include "warpbook/detail/build.h"

namespace warpbook {
namespace detail {

// The reductions need zeroed scratch and leave it so. A workspace keeps theirs apart from the rest.
inline constexpr std::size_t zeroed_scratch_bytes = 32896;

struct WorkspaceParts;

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
    release(memory_.zeroed);
    release(memory_.general);
    for (void* const block : memory_.outgrown) release(block);
    if (current != memory_.device) cudaSetDevice(current);
  }

  [[nodiscard]] cudaStream_t stream() const { return stream_; }

  // The most scratch that a call can have without the workspace growing.
  [[nodiscard]] std::size_t capacity() const { return memory_.capacity; }

  // Makes room for any call whose NAME_scratch_bytes() is at most `bytes`, and for every reduction,
  // argmin, argmax and exact sum. If it fails, the workspace keeps what it had. Returns
  // cudaErrorInvalidDevice if the current GPU is not the one that holds its memory.
  [[nodiscard]] WARPBOOK_DETAIL_HIDDEN cudaError_t reserve(std::size_t bytes = 0) {
    int device = 0;
    cudaStreamCaptureStatus capture{};
    cudaError_t status = cudaGetDevice(&device);
    if (status == cudaSuccess) status = cudaStreamIsCapturing(stream_, &capture);
    if (status != cudaSuccess) return status;
    if (memory_.zeroed != nullptr && device != memory_.device) return cudaErrorInvalidDevice;

    if (capture != cudaStreamCaptureStatusNone) {
      const bool has_room = memory_.zeroed != nullptr && bytes <= memory_.capacity;
      memory_.is_captured = memory_.is_captured || (has_room && bytes > 0);
      return has_room ? cudaSuccess : cudaErrorStreamCaptureUnsupported;
    }
    memory_.device = device;
    if (memory_.zeroed == nullptr) status = make_zeroed_part();
    return status == cudaSuccess && bytes > memory_.capacity ? grow(bytes) : status;
  }

 private:
  friend struct detail::WorkspaceParts;

  WARPBOOK_DETAIL_HIDDEN cudaError_t make_zeroed_part() {
    void* block = nullptr;
    cudaError_t status = cudaMallocAsync(&block, detail::zeroed_scratch_bytes, stream_);
    if (status != cudaSuccess) return status;
    status = cudaMemsetAsync(block, 0, detail::zeroed_scratch_bytes, stream_);
    if (status == cudaSuccess) std::swap(block, memory_.zeroed);
    release(block);
    return status;
  }

  WARPBOOK_DETAIL_HIDDEN cudaError_t grow(std::size_t bytes) {
    void* block = nullptr;
    const cudaError_t status = cudaMallocAsync(&block, bytes, stream_);
    if (status != cudaSuccess) return status;
    if (std::exchange(memory_.is_captured, false)) {
      memory_.outgrown.push_back(memory_.general);
    } else {
      release(memory_.general);
    }
    memory_.general = block;
    memory_.capacity = bytes;
    return cudaSuccess;
  }

  WARPBOOK_DETAIL_HIDDEN void release(void* block) const {
    if (block != nullptr) cudaFreeAsync(block, stream_);
  }

  struct Memory {
    int device = 0;
    void* zeroed = nullptr;
    void* general = nullptr;
    std::size_t capacity = 0;
    bool is_captured = false;     // Whether a graph may hold `general`.
    std::vector<void*> outgrown;  // Earlier ones that a graph may hold.
  };

  cudaStream_t stream_;
  Memory memory_;
};

}  // namespace warpbook
