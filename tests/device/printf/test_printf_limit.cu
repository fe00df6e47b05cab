// The FIFO's size can be set until a kernel that prints has run, and not after. A process can show
// that only once, so these cases have a program of their own.

#include <cstddef>
#include <cstdio>
#include <string>

#include "support/printed.h"
#include "support/suite.h"
#include "test_util.h"

namespace {

__global__ void print_line() { printf("a line\n"); }

void check_that_it_prints() {
  const std::string text = support::printed_by([] { print_line<<<1, 1>>>(); });
  test_util::expect_equal<std::string>("text", text, "a line\n");
}

std::size_t fifo_bytes() {
  std::size_t bytes = 0;
  WARPBOOK_CHECK(cudaDeviceGetLimit(&bytes, cudaLimitPrintfFifoSize));
  return bytes;
}

void set_in_time() {
  const std::size_t wanted = 2 * fifo_bytes();
  WARPBOOK_CHECK(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, wanted));
  test_util::expect("the FIFO has grown to the size asked for", fifo_bytes() >= wanted);
  check_that_it_prints();
}

void set_too_late() {
  check_that_it_prints();
  const std::size_t before = fifo_bytes();
  const cudaError_t status = cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 2 * before);
  cudaGetLastError();
  test_util::expect_equal<std::string>("status", cudaGetErrorName(status), "cudaErrorInvalidValue");
  test_util::expect_equal("the FIFO's size", fifo_bytes(), before);
  check_that_it_prints();
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks when the size of device printf's FIFO can be set.");
  suite.add("in_time", set_in_time);
  suite.add("too_late", set_too_late);
  return suite.run(argc, argv);
}
