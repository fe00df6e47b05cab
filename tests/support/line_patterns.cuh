// The lines that both device printf and the log must write: strings, divergence and integers.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "reference/printf.h"
#include "test_util.h"

namespace support::line_patterns {

inline constexpr int blocks = 150;
inline constexpr int block_threads = 250;  // Its last warp is partial.
inline constexpr int threads = blocks * block_threads;
// In place of the return value of a call that a thread leaves out.
inline constexpr int no_call = -100;

__device__ inline int thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__host__ __device__ inline const char* phrase(int index) {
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

enum class Pattern : std::uint8_t {
  chosen_string,
  divergent_calls,
  rotated_strings,
  short_between_long,
  consecutive_integers
};

// In order of thread and call.
struct Expected {
  std::vector<std::string> lines;
  std::vector<int> returns;  // Of printf.

  explicit Expected(Pattern pattern) {
    for (int thread = 0; thread < threads; ++thread) add_calls(pattern, thread);
  }

 private:
  void call(const std::string& line, int arguments) {
    lines.push_back(line);
    returns.push_back(arguments);
  }

  void add_calls(Pattern pattern, int thread) {
    using test_util::concat;
    switch (pattern) {
      case Pattern::chosen_string:
        return call(phrase(thread), 1);
      case Pattern::divergent_calls:
        return call(concat("abc"[thread % 3], ": ", phrase(thread)), 1);
      case Pattern::rotated_strings:
        return call(concat(phrase(thread), '|', phrase(thread + 1), '|', phrase(thread + 2)), 3);
      case Pattern::short_between_long:
        call(concat(thread, ' ', phrase(1)), 2);
        thread % 3 == 0 ? call(phrase(0), 1) : returns.push_back(no_call);
        return call(concat(thread, ' ', phrase(2)), 2);
      case Pattern::consecutive_integers:
        if (thread == 0) lines = reference::counting_lines(7 * threads);
        returns.insert(returns.end(), 7, 3);
    }
  }
};

inline constexpr unsigned all_lanes = ~0U;

// "LAUNCH THREAD STEP", from the lanes in `lanes`, in that order.
inline std::vector<std::string> step_lines(int launches, int thread_count, int steps,
                                           unsigned lanes = all_lanes) {
  std::vector<std::string> lines;
  for (int launch = 0; launch < launches; ++launch) {
    for (int thread = 0; thread < thread_count; ++thread) {
      if ((lanes >> thread % 32) % 2 == 0) continue;
      for (int step = 0; step < steps; ++step) {
        lines.push_back(test_util::concat(launch, ' ', thread, ' ', step));
      }
    }
  }
  return lines;
}

}  // namespace support::line_patterns
