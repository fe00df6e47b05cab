// Where a call's scratch comes from, and how it is divided.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/spans.h"
#include "warpbook/workspace.h"

namespace warpbook::detail {

inline constexpr std::size_t scratch_alignment = 8;
inline constexpr std::size_t line_bytes = 128;

// A region of scratch. Each starts on a cache line, so that a counter which every block draws from
// has a line to itself.
struct ScratchRegion {
  std::size_t offset;
  std::size_t bytes;

  [[nodiscard]] constexpr std::size_t end() const { return offset + bytes; }

  [[nodiscard]] constexpr ScratchRegion then(std::size_t next_bytes) const {
    return {(end() + line_bytes - 1) / line_bytes * line_bytes, next_bytes};
  }

  template <class T>
  [[nodiscard]] T* in(void* scratch) const {
    return reinterpret_cast<T*>(static_cast<char*>(scratch) + offset);
  }
};

inline void* first_line_of(void* scratch) {
  return static_cast<char*>(scratch) + -reinterpret_cast<std::uintptr_t>(scratch) % line_bytes;
}

struct WorkspaceAccess {
  static void* zeroed(const Workspace& workspace) { return workspace.memory_.zeroed; }
  static void* general(const Workspace& workspace) { return workspace.memory_.general; }

  // Lets a test take the path of a GPU that has no memory pools.
  static void avoid_pool(Workspace& unused) { unused.memory_.wants_pool = false; }
};

enum class ScratchState : std::uint8_t { dirty, zeroed };

struct ScratchNeed {
  std::size_t bytes;
  ScratchState left;  // A call that leaves it zeroed gets a workspace's zeroed block.
};

inline namespace WARPBOOK_DETAIL_BUILD {

// The last arguments of a call, in either form.
class Scratch {
 public:
  Scratch(void* memory, std::size_t bytes, cudaStream_t stream)
      : memory_(memory), bytes_(bytes), stream_(stream) {}
  Scratch(Workspace& workspace) : stream_(workspace.stream()), workspace_(&workspace) {}

  // Checks the call's arrays against each other and against the scratch. Only then does a workspace
  // grow, so a refused call changes nothing.
  cudaError_t prepare(const ScratchNeed& need, Spans read, Spans written) {
    if (!are_usable(read, written)) return cudaErrorInvalidValue;
    if (workspace_ == nullptr) {
      const Span own{memory_, need.bytes, scratch_alignment};
      const bool fits =
          bytes_ >= need.bytes && are_usable(read, {own}) && are_usable(written, {own});
      return fits ? cudaSuccess : cudaErrorInvalidValue;
    }
    const bool is_zeroed = need.left == ScratchState::zeroed;
    const cudaError_t status = workspace_->reserve(is_zeroed ? 0 : need.bytes);
    memory_ =
        is_zeroed ? WorkspaceAccess::zeroed(*workspace_) : WorkspaceAccess::general(*workspace_);
    return status;
  }

  // Once it is prepared.
  [[nodiscard]] void* memory() const { return memory_; }

  [[nodiscard]] cudaStream_t stream() const { return stream_; }

  // For a call that leaves it zeroed: whether it starts so too. Raw scratch may hold anything.
  [[nodiscard]] bool starts_zeroed() const { return workspace_ != nullptr; }

 private:
  void* memory_ = nullptr;
  std::size_t bytes_ = 0;
  cudaStream_t stream_;
  Workspace* workspace_ = nullptr;
};

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail
