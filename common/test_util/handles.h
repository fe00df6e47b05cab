// Owners of CUDA's handles. Each converts to its raw handle, so the calls stay as CUDA spells them.
#pragma once

#include <cuda_runtime.h>

#include <utility>

#include "test_util/cuda_check.h"

namespace test_util {

// Starts empty. Pass out() to the call that creates the handle.
template <class Handle, auto Destroy>
class Owned {
 public:
  Owned() = default;
  Owned(Owned&& other) noexcept : handle_(std::exchange(other.handle_, Handle{})) {}
  Owned& operator=(Owned&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Owned() { reset(); }

  Handle* out() {
    reset();
    return &handle_;
  }
  [[nodiscard]] Handle get() const { return handle_; }
  operator Handle() const { return handle_; }

 private:
  void reset() {
    // An error here repeats one that a checked call has already reported.
    if (handle_ != Handle{}) Destroy(std::exchange(handle_, Handle{}));
  }

  Handle handle_{};
};

using Graph = Owned<cudaGraph_t, cudaGraphDestroy>;
using GraphExec = Owned<cudaGraphExec_t, cudaGraphExecDestroy>;

// Non-blocking, so that work put on the default stream by mistake is not ordered by luck.
struct Stream : Owned<cudaStream_t, cudaStreamDestroy> {
  Stream() { WARPBOOK_CHECK(cudaStreamCreateWithFlags(out(), cudaStreamNonBlocking)); }
};

struct Event : Owned<cudaEvent_t, cudaEventDestroy> {
  Event() { WARPBOOK_CHECK(cudaEventCreate(out())); }
};

// Records what `enqueue` puts on `stream`, without running it. reduce_block shows these calls.
template <class Enqueue>
GraphExec capture_graph(cudaStream_t stream, const Enqueue& enqueue) {
  Graph graph;
  GraphExec executable;
  WARPBOOK_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  try {
    enqueue();
  } catch (...) {
    cudaStreamEndCapture(stream, graph.out());  // An open capture would fail every later call.
    throw;
  }
  WARPBOOK_CHECK(cudaStreamEndCapture(stream, graph.out()));
  WARPBOOK_CHECK(cudaGraphInstantiate(executable.out(), graph));
  return executable;
}

}  // namespace test_util
