// Every line that a grid prints arrives, exactly as often as it was printed, and every call returns
// its number of arguments.

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <string>
#include <vector>

#include "reference/printf.h"
#include "support/printed.h"
#include "support/suite.h"
#include "test_util.h"

namespace {

using test_util::concat;
using Lines = std::vector<std::string>;

constexpr int blocks = 150;
constexpr int block_threads = 250;  // Its last warp is partial.
constexpr int threads = blocks * block_threads;
constexpr int no_call = -100;  // In place of the return value of a call that a thread leaves out.

__device__ int thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__host__ __device__ const char* phrase(int index) {
  switch (index % 3) {
    case 0:
      return "brief";
    case 1:
      return "The first long phrase fills about a hundred bytes, so that no small record can hold "
             "the whole of it.";
    default:
      return "A SECOND LONG PHRASE, IN CAPITALS, SHOWS AT ONCE IF ANY PART OF IT STRAYS INTO THE "
             "LINE OF A NEIGHBOUR.";
  }
}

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

struct Expected {
  Lines lines;
  std::vector<int> returns;

  void call(const std::string& line, int arguments) {
    lines.push_back(line);
    returns.push_back(arguments);
  }
};

// `add_calls(expected, thread)` says what one thread of `kernel` does.
template <class AddCalls>
void add_grid_case(support::Suite& suite, const std::string& name, void (*kernel)(int*),
                   AddCalls add_calls) {
  suite.add("grid/" + name, threads, [=] {
    Expected expected;
    for (int thread = 0; thread < threads; ++thread) add_calls(expected, thread);
    const test_util::DeviceBuffer<int> returns(expected.returns.size());
    const std::string text =
        support::printed_by([&] { kernel<<<blocks, block_threads>>>(returns.data()); });
    test_util::expect_lines_in_any_order("lines", text, expected.lines);
    test_util::expect_equal("return values", returns.to_host(), expected.returns);
  });
}

void add_grid_cases(support::Suite& suite) {
  add_grid_case(suite, "chosen_string", chosen_string,
                [](Expected& expected, int thread) { expected.call(phrase(thread), 1); });
  add_grid_case(suite, "divergent_calls", divergent_calls, [](Expected& expected, int thread) {
    expected.call(concat("abc"[thread % 3], ": ", phrase(thread)), 1);
  });
  add_grid_case(suite, "rotated_strings", rotated_strings, [](Expected& expected, int thread) {
    expected.call(concat(phrase(thread), '|', phrase(thread + 1), '|', phrase(thread + 2)), 3);
  });
  add_grid_case(suite, "short_between_long", short_between_long,
                [](Expected& expected, int thread) {
                  expected.call(concat(thread, ' ', phrase(1)), 2);
                  if (thread % 3 == 0) {
                    expected.call(phrase(0), 1);
                  } else {
                    expected.returns.push_back(no_call);
                  }
                  expected.call(concat(thread, ' ', phrase(2)), 2);
                });
  add_grid_case(suite, "consecutive_integers", consecutive_integers,
                [](Expected& expected, int thread) {
                  if (thread == 0) expected.lines = reference::counting_lines(7 * threads);
                  expected.returns.insert(expected.returns.end(), 7, 3);
                });
}

// Prints "LAUNCH THREAD STEP" from the lanes in `lanes`.
__global__ void print_steps(int launch, int steps, unsigned lanes) {
  if ((lanes >> threadIdx.x % 32) % 2 == 0) return;
  for (int step = 0; step < steps; ++step) printf("%d %d %d\n", launch, thread_index(), step);
}

constexpr unsigned all_lanes = ~0U;

Lines step_lines(int launches, int thread_count, int steps, unsigned lanes = all_lanes) {
  Lines lines;
  for (int launch = 0; launch < launches; ++launch) {
    for (int thread = 0; thread < thread_count; ++thread) {
      if ((lanes >> thread % 32) % 2 == 0) continue;
      for (int step = 0; step < steps; ++step)
        lines.push_back(concat(launch, ' ', thread, ' ', step));
    }
  }
  return lines;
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
