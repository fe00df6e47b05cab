// Lines printed before a trap still arrive. The trap ends the context, so this case is alone.

#include <cstdio>
#include <string>
#include <vector>

#include "support/suite.h"
#include "test_util.h"

namespace {

constexpr int threads = 40;

__global__ void print_then_trap() {
  printf("last words of thread %u\n", threadIdx.x);
  __syncthreads();  // One thread's trap stops them all.
  __trap();
}

void check_trap() {
  cudaError_t status = cudaSuccess;
  const std::string text = test_util::capture_stdout([&] {
    print_then_trap<<<1, threads>>>();
    WARPBOOK_CHECK(cudaGetLastError());
    status = cudaDeviceSynchronize();
  });
  test_util::expect("the trap is reported", status != cudaSuccess);

  std::vector<std::string> expected(threads);
  for (int i = 0; i < threads; ++i) expected[i] = test_util::concat("last words of thread ", i);
  test_util::expect_lines_in_any_order("lines", text, expected);
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks that device printf's output survives a trap.");
  suite.add("output_before_trap", check_trap);
  return suite.run(argc, argv);
}
