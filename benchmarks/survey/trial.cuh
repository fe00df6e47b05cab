// One case on the GPU: its arrays, our call, the peers that might do its job, and its check.
// A variant's set_up fills these in. It captures by value, since they run after it has returned.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "../cub_call.cuh"
#include "../device_arrays.cuh"
#include "case.h"
#include "test_util.h"

namespace warpbook {
class Workspace;
}

namespace survey {

using Work = std::function<void()>;  // Enqueues on the trial's stream.
using CubCall = bench::CubCall::Call;

// What every trial borrows. The arrays are cut from one block, since cudaMalloc would take longer
// than most cases do.
struct Rig {
  cudaStream_t stream;
  warpbook::Workspace& workspace;
  std::byte* arena;
  std::size_t arena_bytes;
};

struct Peer {
  std::string name;
  CubCall call;
};

// It has the whole arena, so it overwrites the arrays of any earlier trial.
class Trial {
 public:
  Trial(const Case& its_case, const Rig& rig) : drawn(its_case), stream(rig.stream), rig_(rig) {}

  const Case drawn;
  const cudaStream_t stream;

  Work ours;
  std::vector<Peer> peers;
  Work check;         // Follows one run of ours, and throws a Failure if the result is wrong.
  Work restore;       // If set, it puts back the input that a call in place overwrote.
  std::string facts;  // What only the data shows, to follow the case's description.

  // Every array starts poisoned. One that does not fit throws test_util::CannotRun.
  template <class T>
  T* array(std::size_t count, int offset = 0) {
    const std::size_t bytes = (count + offset) * sizeof(T);
    void* const memory = allocate(bytes);
    WARPBOOK_CHECK(cudaMemsetAsync(memory, test_util::detail::poison_byte<int>, bytes, stream));
    return static_cast<T*>(memory) + offset;
  }

  // These two have the case's length and alignment.
  template <class T>
  T* output() {
    return array<T>(drawn.bound, drawn.output_offset);
  }

  template <class T, class ValueAt>
  T* input(ValueAt value_at) {
    return fill(array<T>(drawn.bound, drawn.input_offset), drawn.size, value_at);
  }

  template <class T, class ValueAt>
  T* fill(T* values, std::size_t count, ValueAt value_at) const {
    bench::tabulate<<<count / 256 + 1, 256, 0, stream>>>(values, count, value_at);
    WARPBOOK_CHECK(cudaGetLastError());
    return values;
  }

  template <class T, class ValueAt>
  T* tabulate(std::size_t count, ValueAt value_at) {
    return fill(array<T>(count), count, value_at);
  }

  // `call` takes the last arguments of either form: a workspace, or scratch and a stream.
  template <class Call>
  void set_ours(std::size_t scratch_bytes, Call call) {
    if (drawn.has_raw_scratch) {
      void* const scratch = array<std::byte>(scratch_bytes);
      ours = [=, on = stream] { WARPBOOK_CHECK(call(scratch, scratch_bytes, on)); };
    } else {
      ours = [=, workspace = &rig_.workspace] { WARPBOOK_CHECK(call(*workspace)); };
    }
  }

  void add_peer(std::string name, CubCall call) {
    peers.push_back({std::move(name), std::move(call)});
  }

  // Gives the call its scratch.
  Work bind(const CubCall& call);
  void run(const CubCall& call);

  // Waits for the stream.
  template <class T>
  T read(const T* on_device) const {
    T value{};
    WARPBOOK_CHECK(cudaMemcpyAsync(&value, on_device, sizeof(T), cudaMemcpyDeviceToHost, stream));
    WARPBOOK_CHECK(cudaStreamSynchronize(stream));
    return value;
  }

  // Bit for bit, so that NaNs and untouched poison agree.
  template <class T>
  void expect_same(const std::string& what, const T* actual, const T* expected, std::size_t count) {
    expect_same_bytes(what, actual, expected, count, sizeof(T));
  }

 private:
  void* allocate(std::size_t bytes);
  void expect_same_bytes(const std::string& what, const void* actual, const void* expected,
                         std::size_t count, std::size_t item_bytes);

  Rig rig_;
  std::size_t used_bytes_ = 0;
};

// One of our outputs, and the peer's. They start alike, so a write past the results shows.
template <class T>
struct Outputs {
  T* ours;
  T* peers;
  std::size_t count;

  explicit Outputs(Trial& trial)
      : ours(trial.output<T>()), peers(trial.output<T>()), count(trial.drawn.bound) {}

  Outputs(Trial& trial, std::size_t items)
      : ours(trial.array<T>(items, trial.drawn.output_offset)),
        peers(trial.array<T>(items, trial.drawn.output_offset)),
        count(items) {}

  void expect_same(Trial& trial, const std::string& what) const {
    trial.expect_same(what, ours, peers, count);
  }
};

// For the usual case, in which the first peer's results are also the reference.
template <class... T>
void check_by_first_peer(Trial& trial, const Outputs<T>&... outputs) {
  trial.check = [&trial, outputs...] {
    trial.run(trial.peers.front().call);
    int number = 0;
    (outputs.expect_same(trial, test_util::concat("output ", ++number)), ...);
  };
}

}  // namespace survey
