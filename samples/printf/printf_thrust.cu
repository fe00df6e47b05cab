// Prints printf_grid's lines with Thrust, which chooses the launch, on a GPU or on the CPU.
//
//   nvcc --extended-lambda -Icommon samples/printf/printf_thrust.cu -o printf_thrust

#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

#include <cstdio>
#include <iostream>
#include <string>

#include "reference/printf.h"
#include "test_util.h"

constexpr int blocks = 4;
constexpr int block_threads = 8;

// Thrust has no blocks or threads, only items, so the two indices are worked out from the item's.
// thrust::device waits for the work, which on a GPU also flushes printf's buffer.
void print_value(int value) {
  thrust::for_each_n(thrust::device, thrust::counting_iterator<int>(0), blocks * block_threads,
                     [value] __host__ __device__(int item) {
                       printf("[%d, %d]:\t\tValue is: %d\n", item / block_threads,
                              item % block_threads, value);
                     });
}

int main(int argc, char** argv) {
  int value = 10;
  test_util::Program program("Prints a line for each of 32 items with thrust::for_each_n.");
  program.add_number("--value", value, "the value that each item prints");

  return program.run(argc, argv, [&] {
    test_util::select_device(program);
    const std::string printed = test_util::capture_stdout([&] { print_value(value); });
    std::cout << printed;
    test_util::expect_lines_in_any_order("values", printed,
                                         reference::value_lines(blocks, block_threads, value));
  });
}
