// Finding out whether an action flushes device printf's FIFO.
#pragma once

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <functional>
#include <string>

#include "support/printed.h"
#include "test_util.h"

namespace support {

using Action = std::function<void()>;

// Makes no CUDA call, since any might flush. It does not sleep either: the driver also empties the
// FIFO by itself, within 200 ms on an H100.
inline void wait_until(const std::string& claim, const std::function<bool()>& holds) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  while (!holds() && std::chrono::steady_clock::now() < deadline) continue;
  test_util::expect(claim + " within 30 s", holds());
}

static __global__ void print_and_signal(volatile int* printed) {
  printf("waiting in the FIFO\n");
  __threadfence_system();
  *printed = 1;
}

// Whether a line that is in the FIFO has arrived when `action` returns. Fails unless it arrives
// exactly once in the end. `before` and `after` run on either side of the launch that prints it.
inline bool is_flushed_by(
    const Action& action, const Action& before = [] {}, const Action& after = [] {}) {
  const test_util::PinnedBuffer<int> flag(1);
  volatile int* const printed = flag.data();
  *printed = 0;
  off_t bytes_after_action = 0;
  const std::string text = printed_by([&] {
    before();
    print_and_signal<<<1, 1>>>(printed);
    WARPBOOK_CHECK(cudaGetLastError());
    after();
    wait_until("the kernel printed", [&] { return *printed == 1; });
    action();
    std::fflush(stdout);
    bytes_after_action = lseek(STDOUT_FILENO, 0, SEEK_CUR);  // stdout is the capture's file.
  });
  test_util::expect_equal<std::string>("text", text, "waiting in the FIFO\n");
  return bytes_after_action > 0;
}

}  // namespace support
