// A log in pinned memory outlives an illegal address. That ends the context, so this case is alone;
// printf_log --crash shows the same of a trap.

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

#include "support/suite.h"
#include "test_util.h"
#include "warpbook/log.cuh"

namespace {

using test_util::concat;

constexpr int blocks = 16;
constexpr int block_threads = 64;
constexpr int steps = 200;
constexpr int fatal_step = 20;

// One thread faults while the others are in the middle of their calls.
__global__ void log_then_fault(warpbook::Log log, warpbook::Log full, int* illegal) {
  for (int step = 0; step < steps; ++step) {
    WARPBOOK_LOG(log, "%u %u %d %s\n", blockIdx.x, threadIdx.x, step,
                 "and a tail of several units");
    if (blockIdx.x != 0 || threadIdx.x != 5 || step > fatal_step) continue;
    WARPBOOK_LOG(full, "no room\n");
    if (step == fatal_step) *illegal = 1;
  }
}

void check_illegal_address() {
  const test_util::PinnedBuffer<std::byte> buffer(std::size_t{1} << 25U);
  warpbook::Log log;
  WARPBOOK_CHECK(warpbook::open_log(&log, buffer.data(), buffer.bytes()));
  const test_util::PinnedBuffer<std::byte> no_room(warpbook::log_overhead_bytes);
  warpbook::Log full;
  WARPBOOK_CHECK(warpbook::open_log(&full, no_room.data(), no_room.bytes()));
  log_then_fault<<<blocks, block_threads>>>(log, full, nullptr);
  WARPBOOK_CHECK(cudaGetLastError());
  test_util::expect_equal<std::string>("the error", cudaGetErrorName(cudaDeviceSynchronize()),
                                       "cudaErrorIllegalAddress");

  warpbook::LogContents contents;
  WARPBOOK_CHECK(warpbook::read_log(full, &contents));
  test_util::expect_equal<std::uint64_t>("dropped records", contents.dropped(), fatal_step + 1);
  WARPBOOK_CHECK(warpbook::read_log(log, &contents));
  std::cerr << contents.size() << " records, and " << contents.unreadable_bytes()
            << " bytes cut short\n";
  // Each thread's lines must be whole, and its first so many with none missing.
  std::vector<int> next_step(std::size_t{blocks} * block_threads);
  std::vector<std::string> lines;
  std::vector<std::string> expected;
  for (std::size_t i = 0; i < contents.size(); ++i) {
    const warpbook::LogRecord record = contents.record(i);
    const int step = next_step.at(record.block * block_threads + record.thread)++;
    lines.push_back(record.text);
    expected.push_back(
        concat(record.block, ' ', record.thread, ' ', step, " and a tail of several units\n"));
  }
  test_util::expect_equal("lines", lines, expected);
  test_util::expect("the faulting thread's last line is there", next_step[5] > fatal_step);
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks that a log in pinned memory survives an illegal address.");
  suite.add("illegal_address", check_illegal_address);
  return suite.run(argc, argv);
}
