// Sizes device printf's buffer, a FIFO, so that no line is lost; or, given a small --fifo-bytes,
// shows that lines are lost with no error.
//
//   nvcc -Icommon samples/printf/printf_fifo.cu -o printf_fifo

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <iostream>
#include <set>
#include <string>
#include <vector>

#include "reference/printf.h"
#include "test_util.h"

constexpr int block_threads = 256;
constexpr int max_lines = 1000000;
constexpr std::size_t longest_line = sizeof("2999997 2999998 2999999\n");

// No two lines are the same, so the host can tell exactly which arrived.
__global__ void print_three_integers(int lines) {
  const int line = blockIdx.x * blockDim.x + threadIdx.x;
  if (line < lines) printf("%d %d %d\n", 3 * line, 3 * line + 1, 3 * line + 2);
}

std::string print_through_fifo(int lines, std::size_t fifo_bytes) {
  // Only before the first launch of a kernel that prints: later it is cudaErrorInvalidValue.
  WARPBOOK_CHECK(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, fifo_bytes));
  std::size_t granted = 0;  // The driver may round it.
  WARPBOOK_CHECK(cudaDeviceGetLimit(&granted, cudaLimitPrintfFifoSize));
  std::cerr << "FIFO: " << fifo_bytes << " bytes asked for, " << granted << " granted\n";

  return test_util::capture_stdout([&] {
    print_three_integers<<<(lines + block_threads - 1) / block_threads, block_threads>>>(lines);
    WARPBOOK_CHECK(cudaGetLastError());
    WARPBOOK_CHECK(cudaDeviceSynchronize());  // Succeeds even if the FIFO overflowed.
  });
}

std::size_t count_found(const std::vector<std::string>& wanted, const std::string& text) {
  const std::vector<std::string> lines = test_util::split_lines(text);
  const std::set<std::string> found(lines.begin(), lines.end());
  return std::count_if(wanted.begin(), wanted.end(),
                       [&](const auto& line) { return found.count(line) > 0; });
}

int main(int argc, char** argv) {
  int lines = 40000;
  std::size_t fifo_bytes = 0;
  test_util::Program program("Sizes device printf's FIFO, and counts the lines that arrive.");
  program.add_number("--size", lines, "how many lines to print", 1, max_lines);
  program.add_number("--fifo-bytes", fifo_bytes,
                     "the FIFO's size, or 0 for enough; far too small is very slow");

  return program.run(argc, argv, [&] {
    test_util::select_device(program);
    // Each call between two flushes takes far more room than its text does.
    const std::size_t enough = test_util::printf_fifo_bytes(lines, longest_line);
    if (fifo_bytes == 0) fifo_bytes = enough;
    test_util::require_memory(fifo_bytes, fifo_bytes);

    const std::string text = print_through_fifo(lines, fifo_bytes);
    std::cout << lines << " lines printed, and CUDA reported no error\n";

    // Counting is the only way to know.
    const std::vector<std::string> printed = reference::counting_lines(lines);
    const std::size_t arrived = count_found(printed, text);
    std::cerr << arrived << " of them arrived\n";
    if (fifo_bytes < enough && arrived < printed.size()) {
      test_util::expect("some lines arrived whole", arrived > 0);
      std::cout << "some were lost\n";
    } else {
      test_util::expect_lines_in_any_order("lines", text, printed);
      std::cout << "all arrived\n";
    }
  });
}
