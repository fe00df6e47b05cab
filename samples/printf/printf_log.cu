// Logs from a kernel with WARPBOOK_LOG, which counts the lines that it drops, says how much room
// they need, gives them in a fixed order, and can outlive a crash.
//
//   nvcc -arch=sm_75 -Icommon samples/printf/printf_log.cu -o printf_log

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <iostream>
#include <string>
#include <vector>

#include "test_util.h"
#include "warpbook/log.cuh"

constexpr int block_threads = 128;
constexpr float limit = 0.995F;

// Device printf gets both %zu and %.*f wrong. Here a format that does not fit its arguments does
// not compile.
__global__ void report_outliers(warpbook::Log logger, const float* readings, std::size_t count,
                                int digits) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= count || fabsf(readings[i]) <= limit) return;
  WARPBOOK_LOG(logger, "reading %4zu is too %-4s: %+.*f\n", i, readings[i] > 0 ? "high" : "low",
               digits, readings[i]);
}

__global__ void crash() { __trap(); }

// What a plain loop prints.
std::string expected_text(const std::vector<float>& readings, int digits) {
  std::string text;
  for (std::size_t i = 0; i < readings.size(); ++i) {
    if (std::abs(readings[i]) <= limit) continue;
    char line[80];
    std::snprintf(line, sizeof(line), "reading %4zu is too %-4s: %+.*f\n", i,
                  readings[i] > 0 ? "high" : "low", digits, readings[i]);
    text += line;
  }
  return text;
}

// `Buffer` is in device memory, which is fast, or in pinned host memory, which survives a crash.
template <class Buffer>
warpbook::LogContents run_logged(const test_util::DeviceBuffer<float>& readings, std::size_t bytes,
                                 bool crashes) {
  const Buffer buffer(bytes);
  warpbook::Log logger;
  WARPBOOK_CHECK(warpbook::open_log(&logger, buffer.data(), buffer.bytes()));

  // The tag, not the order of the launches, decides whose lines come first once they are sorted.
  const auto blocks = static_cast<unsigned>(readings.size() / block_threads + 1);
  report_outliers<<<blocks, block_threads>>>(logger.with_tag(2), readings.data(), readings.size(),
                                             6);
  report_outliers<<<blocks, block_threads>>>(logger.with_tag(1), readings.data(), readings.size(),
                                             3);
  WARPBOOK_CHECK(cudaGetLastError());
  if (crashes) {
    crash<<<1, 1>>>();
    test_util::expect("the crash is reported", cudaDeviceSynchronize() != cudaSuccess);
    std::cout << "a kernel crashed, and every CUDA call now fails\n";
  } else {
    WARPBOOK_CHECK(cudaDeviceSynchronize());
  }

  warpbook::LogContents contents;
  WARPBOOK_CHECK(warpbook::read_log(logger, &contents));
  return contents;
}

int main(int argc, char** argv) {
  std::size_t size = 1000;
  std::uint64_t seed = 1;
  bool crashes = false;
  test_util::Program program("Logs from a kernel with WARPBOOK_LOG, and loses no line in silence.");
  program.add_number("--size", size, "how many random readings; 1 in 200 is logged");
  program.add_seed(seed);
  program.add_switch("--crash", crashes, "log to pinned memory, trap, and then read the log");

  return program.run(argc, argv, [&] {
    test_util::select_device(program);
    test_util::require_memory(2 * test_util::bytes_of<float>(size),
                              2 * test_util::bytes_of<float>(size));
    const auto host_readings = test_util::random_values<float>(size, seed);
    const test_util::DeviceBuffer<float> readings(host_readings);
    using OnDevice = test_util::DeviceBuffer<std::byte>;
    using Pinned = test_util::PinnedBuffer<std::byte>;

    // Too small on purpose. Unlike printf's FIFO, it can be sized again at any time.
    const auto first_try =
        run_logged<OnDevice>(readings, warpbook::log_overhead_bytes + 256, false);
    const std::size_t needed = first_try.needed_bytes();
    std::cout << "first try: " << first_try.size() << " lines kept and " << first_try.dropped()
              << " dropped; all of them need " << needed << " bytes\n";

    auto all = crashes ? run_logged<Pinned>(readings, needed, true)
                       : run_logged<OnDevice>(readings, needed, false);
    test_util::expect("no line is dropped or cut short in the second try", all.is_complete());
    test_util::expect_equal("lines of the second try", all.size(),
                            first_try.size() + first_try.dropped());

    all.sort();  // By tag, block, thread and call: two runs can now be compared with diff.
    test_util::expect_equal(
        "lines", test_util::split_lines(all.text()),
        test_util::split_lines(expected_text(host_readings, 3) + expected_text(host_readings, 6)));
    test_util::expect("stdout took the text", all.write(stdout));
    if (all.size() > 0) {
      const warpbook::LogRecord last = all.record(all.size() - 1);
      std::cout << "the last came from block " << last.block << ", thread " << last.thread << '\n';
    }
  });
}
