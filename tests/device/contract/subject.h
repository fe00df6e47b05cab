// A primitive as the contract suite sees it, with its types erased so that the suite compiles once.
// adapter.cuh makes one.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/suite.h"
#include "warpbook/device_count.h"
#include "warpbook/workspace.h"

namespace contract {

// The inputs and the right outputs follow from these, so that a kernel can make and check them.
struct Job {
  std::uint64_t count;
  std::uint64_t seed;
};

struct Call {
  std::vector<void*> inputs;
  std::vector<void*> outputs;
  void* offsets;       // One more than the count, if the primitive takes them.
  void* result_count;  // Where it writes the first output's length, if it does.
  std::uint64_t count;
  std::optional<warpbook::DeviceCount> device_count;  // If there is one, it replaces `count`.
  void* scratch;
  std::size_t scratch_bytes;
  cudaStream_t stream;
  warpbook::Workspace* workspace;  // If there is one, it replaces the three above.
};

// What an adapter says of its primitive, where it differs from this.
struct Traits {
  int inputs = 1;  // How many arrays.
  int outputs = 1;
  bool last_output_is_optional = false;
  bool has_one_result = false;  // Or else at most one for each input item.
  bool works_in_place = false;  // The first output may be exactly every input,
  int inputs_kept_apart = 0;    // except the last so many.
  bool refuses_no_items = false;
  std::vector<std::uint64_t> counts;     // One for each path that it can take, ascending.
  std::uint64_t count_past_32_bits = 0;  // 0 to leave that to another subject of the program.

  [[nodiscard]] int inputs_in_place() const {
    return works_in_place ? inputs - inputs_kept_apart : 0;
  }
};

struct ItemType {
  std::size_t bytes;
  std::size_t alignment;
};

struct Subject {
  Traits traits;
  ItemType input;
  ItemType output;
  std::size_t offset_bytes;  // These two are 0 if it has none.
  std::size_t result_count_bytes;
  bool takes_device_count;
  // Null for a primitive that takes no scratch, and so no workspace.
  std::size_t (*scratch_bytes)(std::uint64_t count);
  void (*prepare)();
  cudaError_t (*enqueue)(const Call&);
  void (*fill)(void* input, int array, const Job&);
  void (*fill_offsets)(void* offsets, const Job&);
  std::uint64_t (*results)(Job, int array);
  // Of `items`. Those past the job's results must still hold the input, if it was there, or else
  // `unwritten` in each byte.
  std::uint64_t (*count_wrong)(const void* output, int array, const Job&, std::uint64_t items,
                               bool held_input, std::uint8_t unwritten);
};

// Adds the whole contract, as cases whose names start with `name`.
void add_cases(support::Suite& suite, const std::string& name, const Subject& subject);

}  // namespace contract
