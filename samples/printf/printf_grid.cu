// Prints from every thread of a 2x2 grid of 2x2x2 blocks, and shows two ways to name a thread.
//
//   nvcc -Icommon samples/printf/printf_grid.cu -o printf_grid

#include <cstdio>
#include <iostream>
#include <string>

#include "reference/printf.h"
#include "test_util.h"

// Blocks and threads are numbered with x fastest, then y, then z. Warps are cut in that order too.
__device__ unsigned linear_index(uint3 index, dim3 extent) {
  return (index.z * extent.y + index.y) * extent.x + index.x;
}

// One printf a line: the output of a single call stays together, but calls from different threads
// arrive in any order.
__global__ void print_value(int value) {
  printf("[%u, %u]:\t\tValue is: %d\n", linear_index(blockIdx, gridDim),
         linear_index(threadIdx, blockDim), value);
}

// The other way: a position in the whole grid, as a kernel over an image or a volume would use.
__global__ void print_position() {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  const unsigned z = blockIdx.z * blockDim.z + threadIdx.z;
  printf("[%u, %u]:\t\tx = %u, y = %u, z = %u\n", linear_index(blockIdx, gridDim),
         linear_index(threadIdx, blockDim), x, y, z);
}

void print_and_check(int value) {
  const dim3 grid(2, 2);
  const dim3 block(2, 2, 2);

  // Device printf fills a buffer that reaches stdout when the host synchronises, and not at exit.
  // The capture is only there so that this sample can check what arrived.
  const std::string values = test_util::capture_stdout([&] {
    print_value<<<grid, block>>>(value);
    WARPBOOK_CHECK(cudaGetLastError());       // Did it launch?
    WARPBOOK_CHECK(cudaDeviceSynchronize());  // Did it run?
  });
  std::cout << "Linear indices, as [block, thread]:\n" << values;
  test_util::expect_lines_in_any_order("values", values, reference::value_lines(4, 8, value));

  const std::string positions = test_util::capture_stdout([&] {
    print_position<<<grid, block>>>();
    WARPBOOK_CHECK(cudaGetLastError());
    WARPBOOK_CHECK(cudaDeviceSynchronize());
  });
  std::cout << "Global positions of the same threads:\n" << positions;
  test_util::expect_lines_in_any_order("positions", positions,
                                       reference::position_lines({2, 2}, {2, 2, 2}));
}

int main(int argc, char** argv) {
  int value = 10;
  test_util::Program program("Prints from every thread of a 2x2 grid of 2x2x2 blocks.");
  program.add_number("--value", value, "the value that each thread prints");

  return program.run(argc, argv, [&] {
    test_util::select_device(program);
    print_and_check(value);
  });
}
