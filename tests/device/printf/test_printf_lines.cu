// Every line that a grid prints arrives, exactly as often as it was printed, and every call returns
// its number of arguments.

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <string>
#include <vector>

#include "support/line_patterns.cuh"
#include "support/printed.h"
#include "support/suite.h"
#include "test_util.h"

namespace {

using namespace support::line_patterns;
using test_util::concat;
using Lines = std::vector<std::string>;

__global__ void chosen_string(int* returns) {
  returns[thread_index()] = printf("%s\n", phrase(thread_index()));
}

// The formats differ, or the compiler would merge the three calls into one.
__global__ void divergent_calls(int* returns) {
  const int thread = thread_index();
  if (thread % 3 == 0) {
    returns[thread] = printf("a: %s\n", phrase(0));
  } else if (thread % 3 == 1) {
    returns[thread] = printf("b: %s\n", phrase(1));
  } else {
    returns[thread] = printf("c: %s\n", phrase(2));
  }
}

__global__ void rotated_strings(int* returns) {
  const int thread = thread_index();
  returns[thread] = printf("%s|%s|%s\n", phrase(thread), phrase(thread + 1), phrase(thread + 2));
}

__global__ void short_between_long(int* returns) {
  const int thread = thread_index();
  int* const own = &returns[std::ptrdiff_t{3} * thread];
  own[0] = printf("%d %s\n", thread, phrase(1));
  own[1] = thread % 3 == 0 ? printf("%s\n", phrase(0)) : no_call;
  own[2] = printf("%d %s\n", thread, phrase(2));
}

__global__ void consecutive_integers(int* returns) {
  for (int line = 7 * thread_index(); line < 7 * thread_index() + 7; ++line) {
    returns[line] = printf("%d %d %d\n", 3 * line, 3 * line + 1, 3 * line + 2);
  }
}

void add_grid_cases(support::Suite& suite) {
  const auto add = [&](const std::string& name, Pattern pattern, void (*kernel)(int*)) {
    suite.add("grid/" + name, threads, [=] {
      const Expected expected(pattern);
      const test_util::DeviceBuffer<int> returns(expected.returns.size());
      const std::string text =
          support::printed_by([&] { kernel<<<blocks, block_threads>>>(returns.data()); });
      test_util::expect_lines_in_any_order("lines", text, expected.lines);
      test_util::expect_equal("return values", returns.to_host(), expected.returns);
    });
  };
  add("chosen_string", Pattern::chosen_string, chosen_string);
  add("divergent_calls", Pattern::divergent_calls, divergent_calls);
  add("rotated_strings", Pattern::rotated_strings, rotated_strings);
  add("short_between_long", Pattern::short_between_long, short_between_long);
  add("consecutive_integers", Pattern::consecutive_integers, consecutive_integers);
}

// Prints "LAUNCH THREAD STEP" from the lanes in `lanes`.
__global__ void print_steps(int launch, int steps, unsigned lanes) {
  if ((lanes >> threadIdx.x % 32) % 2 == 0) return;
  for (int step = 0; step < steps; ++step) printf("%d %d %d\n", launch, thread_index(), step);
}

void check_partial_warp(int thread_count, unsigned lanes) {
  const std::string text =
      support::printed_by([&] { print_steps<<<1, thread_count>>>(0, 2, lanes); });
  test_util::expect_lines_in_any_order("lines", text, step_lines(1, thread_count, 2, lanes));
}

void check_own_order() {
  Lines lines = test_util::split_lines(
      support::printed_by([] { print_steps<<<4, block_threads>>>(0, 20, all_lanes); }));
  // Brings each thread's lines together, in the order in which they arrived.
  const auto group_by_thread = [](Lines all) {
    std::stable_sort(all.begin(), all.end(), [](const std::string& a, const std::string& b) {
      return a.substr(0, a.rfind(' ')) < b.substr(0, b.rfind(' '));
    });
    return all;
  };
  test_util::expect_equal("each thread's lines, in order", group_by_thread(lines),
                          group_by_thread(step_lines(1, 4 * block_threads, 20)));
}

void check_streams() {
  constexpr int stream_count = 8;
  const std::vector<test_util::Stream> streams(stream_count);
  const std::string text = support::printed_by([&] {
    for (int i = 0; i < stream_count; ++i) {
      print_steps<<<2, block_threads, 0, streams[i]>>>(i, 5, all_lanes);
    }
  });
  test_util::expect_lines_in_any_order("lines", text,
                                       step_lines(stream_count, 2 * block_threads, 5));
}

void check_graph() {
  const test_util::Stream stream;
  test_util::GraphExec graph;
  const std::string while_capturing = support::printed_by([&] {
    graph = test_util::capture_graph(
        stream, [&] { print_steps<<<2, block_threads, 0, stream>>>(0, 3, all_lanes); });
  });
  test_util::expect_lines_in_any_order("lines while capturing", while_capturing, {});

  const std::string text = support::printed_by([&] {
    for (int replay = 0; replay < 2; ++replay) WARPBOOK_CHECK(cudaGraphLaunch(graph, stream));
  });
  const Lines once = step_lines(1, 2 * block_threads, 3);
  Lines twice = once;
  twice.insert(twice.end(), once.begin(), once.end());
  test_util::expect_lines_in_any_order("lines of two replays", text, twice);
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks that every line of device printf arrives.");
  add_grid_cases(suite);
  for (const int thread_count : {1, 2, 31, 33, 63, 1023}) {
    suite.add(concat("partial_warp/", thread_count, "_threads"),
              [=] { check_partial_warp(thread_count, all_lanes); });
  }
  suite.add("partial_warp/last_lane", [] { check_partial_warp(96, 1U << 31U); });
  suite.add("partial_warp/odd_lanes", [] { check_partial_warp(96, 0xAAAAAAAA); });
  suite.add("own_order", 20000, check_own_order);
  suite.add("streams", 20000, check_streams);
  suite.add("graph_twice", 3000, check_graph);

  // The case with the most calls, and the one with the most text.
  const std::size_t fifo_bytes =
      std::max(test_util::printf_fifo_bytes(std::size_t{7} * threads, 21),
               test_util::printf_fifo_bytes(std::size_t{3} * threads, 112));
  return suite.run(argc, argv, support::size_printf_fifo(fifo_bytes));
}
