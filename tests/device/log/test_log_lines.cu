// Every line that a grid logs arrives, as snprintf would make it, and in the promised order.

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

#include "device/log/logged.cuh"
#include "device/log/other_units.h"
#include "support/line_patterns.cuh"
#include "support/printed.h"
#include "support/suite.h"
#include "test_util.h"
#include "warpbook/log.cuh"

namespace {

using namespace support::line_patterns;
using log_test::expect_lines;
using log_test::logged_by;
using test_util::concat;
using warpbook::Log;

// The calls of test_printf_lines.
__global__ void log_pattern(Log log, Pattern pattern) {
  const int thread = thread_index();
  switch (pattern) {
    case Pattern::chosen_string:
      WARPBOOK_LOG(log, "%s\n", phrase(thread));
      return;
    case Pattern::divergent_calls:
      if (thread % 3 == 0) {
        WARPBOOK_LOG(log, "a: %s\n", phrase(0));
      } else if (thread % 3 == 1) {
        WARPBOOK_LOG(log, "b: %s\n", phrase(1));
      } else {
        WARPBOOK_LOG(log, "c: %s\n", phrase(2));
      }
      return;
    case Pattern::rotated_strings:
      WARPBOOK_LOG(log, "%s|%s|%s\n", phrase(thread), phrase(thread + 1), phrase(thread + 2));
      return;
    case Pattern::short_between_long:
      WARPBOOK_LOG(log, "%d %s\n", thread, phrase(1));
      if (thread % 3 == 0) WARPBOOK_LOG(log, "%s\n", phrase(0));
      WARPBOOK_LOG(log, "%d %s\n", thread, phrase(2));
      return;
    case Pattern::consecutive_integers:
      for (int line = 7 * thread; line < 7 * thread + 7; ++line) {
        WARPBOOK_LOG(log, "%d %d %d\n", 3 * line, 3 * line + 1, 3 * line + 2);
      }
  }
}

void add_grid_cases(support::Suite& suite) {
  const std::pair<const char*, Pattern> patterns[] = {
      {"chosen_string", Pattern::chosen_string},
      {"divergent_calls", Pattern::divergent_calls},
      {"rotated_strings", Pattern::rotated_strings},
      {"short_between_long", Pattern::short_between_long},
      {"consecutive_integers", Pattern::consecutive_integers}};
  for (const auto& [name, pattern] : patterns) {
    // With no size, so that the sanitizers run them too.
    suite.add(concat("grid/", name), [chosen = pattern] {
      const auto launch = [&](Log log) { log_pattern<<<blocks, block_threads>>>(log, chosen); };
      expect_lines(logged_by(launch, 1U << 24U), Expected(chosen).lines);
    });
  }
}

// Lanes part and meet again around calls of a fixed size, which share their atomics.
__global__ void log_between_branches(Log log) {
  const int thread = thread_index();
  WARPBOOK_LOG(log, "%d first\n", thread);
  if (thread % 3 == 0) WARPBOOK_LOG(log, "%d by 3: %d %d %d\n", thread, 1, 2, 3);
  WARPBOOK_LOG(log, "%d between\n", thread);
  for (int step = 0; step < thread % 5; ++step) WARPBOOK_LOG(log, "%d step %d\n", thread, step);
  WARPBOOK_LOG(log, "%d first\n", thread);
}

void check_between_branches() {
  std::vector<std::string> lines;
  for (int thread = 0; thread < threads; ++thread) {
    lines.push_back(concat(thread, " first"));
    if (thread % 3 == 0) lines.push_back(concat(thread, " by 3: 1 2 3"));
    lines.push_back(concat(thread, " between"));
    for (int step = 0; step < thread % 5; ++step) lines.push_back(concat(thread, " step ", step));
    lines.push_back(concat(thread, " first"));
  }
  const auto launch = [](Log log) { log_between_branches<<<blocks, block_threads>>>(log); };
  expect_lines(logged_by(launch, 1U << 24U), lines);
}

__global__ void log_steps(Log log, int steps, unsigned lanes = all_lanes) {
  if ((lanes >> threadIdx.x % 32) % 2 == 0) return;
  for (int step = 0; step < steps; ++step) {
    WARPBOOK_LOG(log, "%d %d %d\n", log.tag(), thread_index(), step);
  }
}

void check_partial_warp(int thread_count, unsigned lanes) {
  expect_lines(logged_by([&](Log log) { log_steps<<<1, thread_count>>>(log, 2, lanes); }),
               step_lines(1, thread_count, 2, lanes));
}

// The last tag is launched first.
template <class Buffer>
void check_streams() {
  const std::vector<test_util::Stream> streams(8);
  const auto launch = [&](Log log) {
    for (int i = 7; i >= 0; --i) log_steps<<<2, block_threads, 0, streams[i]>>>(log.with_tag(i), 5);
  };
  expect_lines(logged_by<Buffer>(launch), step_lines(8, 2 * block_threads, 5));
}

// A graph that only logs adds to the log; one that clears it first starts afresh.
void check_graph(bool clears) {
  const test_util::Stream stream;
  const auto contents = logged_by([&](Log log) {
    const auto graph = test_util::capture_graph(stream, [&] {
      if (clears) WARPBOOK_CHECK(warpbook::clear_log(log, stream));
      log_steps<<<2, block_threads, 0, stream>>>(log, 1);
    });
    for (int replay = 0; replay < 3; ++replay) WARPBOOK_CHECK(cudaGraphLaunch(graph, stream));
    WARPBOOK_CHECK(cudaStreamSynchronize(stream));
  });
  std::vector<std::string> lines;
  for (const std::string& line : step_lines(1, 2 * block_threads, 1)) {
    lines.insert(lines.end(), clears ? 1 : 3, line);
  }
  expect_lines(contents, lines);
}

__global__ void log_position(Log log) {
  WARPBOOK_LOG(log, "x = %u, y = %u, z = %u", blockIdx.x * blockDim.x + threadIdx.x,
               blockIdx.y * blockDim.y + threadIdx.y, blockIdx.z * blockDim.z + threadIdx.z);
}

void check_positions() {
  const auto contents = logged_by([](Log log) {
    log_position<<<dim3(3, 1, 2), dim3(16, 8, 8)>>>(log.with_tag(~0U));
    log_position<<<dim3(2, 3, 2), dim3(5, 3, 2)>>>(log);
  });
  std::vector<std::string> lines;
  for (std::size_t i = 0; i < contents.size(); ++i) {
    const warpbook::LogRecord record = contents.record(i);
    lines.push_back(concat('[', record.block, ", ", record.thread, "]:\t\t", record.text));
  }
  auto expected = reference::position_lines({2, 3, 2}, {5, 3, 2});
  for (const std::string& line : reference::position_lines({3, 1, 2}, {16, 8, 8})) {
    expected.push_back(line);
  }
  test_util::expect_equal("lines", lines, expected);
  test_util::expect_equal("the last tag", contents.record(contents.size() - 1).tag, ~0U);
}

__global__ void log_to_either(Log even, Log odd) {
  WARPBOOK_LOG(threadIdx.x % 2 == 0 ? even : odd, "0 %d 0\n", thread_index());
}

void check_two_logs_in_a_warp() {
  warpbook::LogContents odd_lines;
  const auto even_lines = logged_by([&](Log even) {
    odd_lines = logged_by([&](Log odd) { log_to_either<<<1, 64>>>(even, odd); });
  });
  expect_lines(even_lines, step_lines(1, 64, 1, 0x55555555));
  expect_lines(odd_lines, step_lines(1, 64, 1, 0xAAAAAAAA));
}

void check_translation_units() {
  const test_util::DeviceBuffer<int> evaluations(std::vector<int>{0});
  const auto contents = logged_by([&](Log log) {
    log_steps<<<1, 1>>>(log, 1);
    launch_switched_off(log, evaluations.data());
    launch_in_other_unit(log);
  });
  expect_lines(contents, {"0 0 0", "7 8 9", "from the other unit"});
  test_util::expect_equal("arguments evaluated while off", evaluations.to_host().front(), 0);
}

// As in a functor for Thrust.
__host__ __device__ void log_from_either_side(const Log& log) {
  WARPBOOK_LOG(log, "%.1Lf %s|%.3s|\n", 2.5, reinterpret_cast<const signed char*>("bytes"),
               static_cast<const char*>(nullptr));
}

__global__ void log_from_device_side(Log log) { log_from_either_side(log); }

void check_host_and_device() {
  const std::string line = "2.5 bytes||";
  expect_lines(logged_by([](Log log) { log_from_device_side<<<1, 1>>>(log); }), {line});
  test_util::expect_equal("the host's stdout",
                          test_util::capture_stdout([] { log_from_either_side({}); }), line + '\n');
}

// `letters` has no NUL, and ends where its allocation does.
__global__ void log_strings(Log log, const char* letters, const char* long_string) {
  char changing[] = "100%d %n";
  WARPBOOK_LOG(log, "%s\n", changing);
  changing[0] = '2';
  WARPBOOK_LOG(log, "%s, %%, %s\n", changing, static_cast<const char*>(nullptr));
  WARPBOOK_LOG(log, "%.3s|%-5.*s|%.*s|%s\n", letters, 2, letters + 1, 0, letters + 3, "");
  WARPBOOK_LOG(log, "%s\n", long_string);
  WARPBOOK_LOG(log, "αβγ → 漢字\n");
}

void check_strings() {
  const test_util::DeviceBuffer<char> letters(std::vector<char>{'a', 'b', 'c'});
  const std::string long_string(100001, 'w');
  const auto on_device = support::device_string(long_string);
  expect_lines(
      logged_by([&](Log log) { log_strings<<<1, 1>>>(log, letters.data(), on_device.data()); }),
      {"100%d %n", "200%d %n, %, (null)", "abc|bc   ||", long_string, "αβγ → 漢字"});
}

__global__ void log_16_bit_floats(Log log, __half half, __nv_bfloat16 brain) {
  WARPBOOK_LOG(log, "%.10g %a\n", half, brain);
}

void check_16_bit_floats() {
  expect_lines(logged_by([](Log log) { log_16_bit_floats<<<1, 1>>>(log, 0.1F, -0x1.8p100F); }),
               {"0.09997558594 -0x1.8p+100"});
}

// Ten arguments, of which device printf gets the first six wrong.
#define TEN_FORMAT "%zu %hhd %.*f %td %jd %#llx %5c %-9.2e %p|"
#define TEN_ARGUMENTS(n)                                                                         \
  (std::size_t{1} << 40U) + (n), 200 + (n), (n) % 5, (n) / 7.0F, std::ptrdiff_t{-(n)},           \
      std::intmax_t{n} * -1000000007, 0xFEDCBA9876543210ULL + (n), static_cast<char>('a' + (n)), \
      1e300 * (n), pointer + (n)
#define EIGHTY_ARGUMENTS                                                                        \
  TEN_FORMAT TEN_FORMAT TEN_FORMAT TEN_FORMAT TEN_FORMAT TEN_FORMAT TEN_FORMAT TEN_FORMAT,      \
      TEN_ARGUMENTS(1), TEN_ARGUMENTS(2), TEN_ARGUMENTS(3), TEN_ARGUMENTS(4), TEN_ARGUMENTS(5), \
      TEN_ARGUMENTS(6), TEN_ARGUMENTS(7), TEN_ARGUMENTS(8)

__global__ void log_eighty(Log log, const char* pointer) { WARPBOOK_LOG(log, EIGHTY_ARGUMENTS); }

void check_eighty_arguments() {
  const char* const pointer = "never read";
  char expected[2000];
  std::snprintf(expected, sizeof(expected), EIGHTY_ARGUMENTS);
  expect_lines(logged_by([&](Log log) { log_eighty<<<1, 1>>>(log, pointer); }), {expected});
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks the lines of WARPBOOK_LOG, and their order.");
  add_grid_cases(suite);
  suite.add("between_branches", check_between_branches);
  for (const int thread_count : {1, 31, 33, 1023}) {
    suite.add(concat("partial_warp/", thread_count, "_threads"),
              [=] { check_partial_warp(thread_count, all_lanes); });
  }
  suite.add("partial_warp/last_lane", [] { check_partial_warp(96, 1U << 31U); });
  suite.add("streams/device_memory", check_streams<test_util::DeviceBuffer<std::byte>>);
  suite.add("streams/pinned_memory", check_streams<test_util::PinnedBuffer<std::byte>>);
  suite.add("graph/adds", [] { check_graph(false); });
  suite.add("graph/clears", [] { check_graph(true); });
  suite.add("positions", check_positions);
  suite.add("two_logs_in_a_warp", check_two_logs_in_a_warp);
  suite.add("translation_units", check_translation_units);
  suite.add("host_and_device", check_host_and_device);
  suite.add("strings", check_strings);
  suite.add("16_bit_floats", check_16_bit_floats);
  suite.add("eighty_arguments", check_eighty_arguments);
  return suite.run(argc, argv);
}
