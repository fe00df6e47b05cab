// Faults for compute-sanitizer to find. The program itself notices none of them.

#include <string>

#include "support/suite.h"
#include "test_util.h"

constexpr int threads = 96;

// Reads what another warp writes, with no barrier between.
__global__ void race(int* values) {
  __shared__ int shared[threads];
  shared[threadIdx.x] = static_cast<int>(threadIdx.x);
  values[threadIdx.x] = shared[threads - 1 - threadIdx.x];
}

// One past the end: without the tool, that lands in the allocation's padding.
__global__ void overrun(int* values) { values[threadIdx.x + 1] = 1; }

__global__ void read_unwritten(int* values) { ++values[threadIdx.x]; }

int main(int argc, char** argv) {
  std::string fault = "race";
  test_util::Program program("Commits a fault that only compute-sanitizer can see.");
  program.add_choice("--fault", fault, "which", {"race", "overrun", "read_unwritten"});

  return program.run(argc, argv, [&] {
    test_util::select_device(program);
    const test_util::DeviceBuffer<int> values(threads);
    if (fault == "race") race<<<1, threads>>>(values.data());
    if (fault == "overrun") overrun<<<1, threads>>>(values.data());
    if (fault == "read_unwritten") read_unwritten<<<1, threads>>>(values.data());
    support::finish_kernels();
  });
}
