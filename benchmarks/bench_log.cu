// Measures WARPBOOK_LOG beside device printf: the kernel alone, and until the text is in a file.

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "benchmark_program.cuh"
#include "reference/printf.h"
#include "test_util.h"
#include "warpbook/log.cuh"

constexpr int block_threads = 250;
constexpr int lines_per_thread = 7;
constexpr int most_lines = 2625000;
// An H100 needs 256 for each line. Much more would only slow printf's flush.
constexpr std::size_t fifo_bytes = std::size_t{288} * most_lines;

template <bool Logs>
__global__ void write_lines(warpbook::Log log) {
  const int first = lines_per_thread * (blockIdx.x * blockDim.x + threadIdx.x);
  for (int line = first; line < first + lines_per_thread; ++line) {
    if constexpr (Logs) {
      WARPBOOK_LOG(log, "%d %d %d\n", 3 * line, 3 * line + 1, 3 * line + 2);
    } else {
      printf("%d %d %d\n", 3 * line, 3 * line + 1, 3 * line + 2);
    }
  }
}

// A line's first number says which it is, which is far quicker than counting them in a map.
void verify(std::string_view text, const std::vector<std::string>& expected, bool in_order) {
  std::vector<int> arrivals(expected.size());
  for (std::size_t arrived = 0; !text.empty(); ++arrived) {
    const std::string_view line = text.substr(0, text.find('\n'));
    std::size_t first = 0;
    std::from_chars(line.data(), line.data() + line.size(), first);
    const std::size_t index = in_order ? arrived : first / 3;
    if (index >= expected.size() || line != expected[index]) {
      throw test_util::Failure(test_util::concat("line ", arrived, " is wrong: ", line));
    }
    ++arrivals[index];
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  test_util::expect_equal("arrivals of each line", arrivals, std::vector<int>(expected.size(), 1));
}

// In microseconds, one for each round.
struct Times {
  std::vector<double> kernel;
  std::vector<double> text;
};

enum Way : std::uint8_t { by_printf, by_log, by_ordered_log };

// A round of printf takes seconds, so one set of rounds serves every case of its size.
std::map<Way, Times> measure(bench::Race& race, int lines) {
  const test_util::DeviceBuffer<std::byte> buffer(warpbook::log_overhead_bytes + 64 +
                                                  std::size_t{32} * lines);
  const std::vector<std::string> expected = reference::counting_lines(lines);
  const int blocks = lines / (lines_per_thread * block_threads);
  std::map<Way, Times> times;
  for (int round = 0; round < 5; ++round) {
    for (const Way way : {by_printf, by_log, by_ordered_log}) {
      warpbook::Log log;
      WARPBOOK_CHECK(warpbook::open_log(&log, buffer.data(), buffer.bytes(), race.stream()));
      const auto kernel = way == by_printf ? write_lines<false> : write_lines<true>;
      const std::string text = test_util::capture_stdout([&] {
        race.evict_l2();
        const auto start = std::chrono::steady_clock::now();
        times[way].kernel.push_back(test_util::time_microseconds(
            race.stream(), [&] { kernel<<<blocks, block_threads, 0, race.stream()>>>(log); }));
        WARPBOOK_CHECK(cudaGetLastError());
        WARPBOOK_CHECK(cudaStreamSynchronize(race.stream()));
        warpbook::LogContents contents;
        if (way != by_printf) WARPBOOK_CHECK(warpbook::read_log(log, &contents));
        if (way == by_ordered_log) contents.sort();
        // write() flushes printf's text too.
        test_util::expect("the file took the text", contents.write(stdout));
        const std::chrono::duration<double, std::micro> taken =
            std::chrono::steady_clock::now() - start;
        times[way].text.push_back(taken.count());
      });
      verify(text, expected, way == by_ordered_log);
    }
  }
  return times;
}

int main(int argc, char** argv) {
  std::map<int, std::map<Way, Times>> measured;
  std::vector<bench::Case> cases;
  const auto add = [&](const char* what, int lines, Way way, std::vector<double> Times::* part) {
    const auto run = [=, &measured](benchmark::State& state, bench::Race& race, std::uint64_t) {
      if (measured.empty()) {  // The limit can be set only before the first kernel that prints.
        if (!bench::fits_in_memory(state, 1.2 * fifo_bytes)) return;
        WARPBOOK_CHECK(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, fifo_bytes));
      }
      if (measured.count(lines) == 0) measured[lines] = measure(race, lines);
      bench::Race::report(state, measured[lines][way].*part, measured[lines][by_printf].*part);
    };
    cases.push_back({test_util::concat(what, "/three_ints/", lines), run});
  };
  for (const int lines : {most_lines / 100, most_lines}) {
    add("log_kernel", lines, by_log, &Times::kernel);
    add("log_text", lines, by_log, &Times::text);
    add("log_ordered_text", lines, by_ordered_log, &Times::text);
  }
  return bench::run_cases(argc, argv, "Measures WARPBOOK_LOG beside device printf.", cases);
}
