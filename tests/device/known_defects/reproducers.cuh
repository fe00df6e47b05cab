// What the reproducers of device-wide algorithms share. Each is a case of one program, and CTest
// starts that once for each case.
#pragma once

#include <csetjmp>
#include <csignal>
#include <vector>

#include "support/known_defect.h"
#include "support/launches.h"
#include "support/trials.h"

// Runs one of CUB's functions with guarded scratch. These are its arguments before the stream.
#define RUN_CUB(function, ...)                                                                   \
  support::run_in_two_steps(trial, [&](void* scratch, std::size_t& bytes, cudaStream_t stream) { \
    return function(scratch, bytes, __VA_ARGS__, stream);                                        \
  })

namespace known_defects {

using support::Trial;
using Ints = std::vector<int>;

// Passes on the right values, and on these wrong ones.
inline void judge(int number, const Ints& actual, const Ints& right, const Ints& described,
                  test_util::Place place = test_util::Place::here()) {
  support::judge_defect(number, actual, right, actual == described, place);
}

// Whether the call ends in SIGFPE on the host.
template <class Call>
bool divides_by_zero(const Call& call) {
#ifndef __x86_64__
  support::cannot_run("only an x86 host traps a division by zero");
#endif
  static sigjmp_buf way_back;
  std::signal(SIGFPE, [](int) { siglongjmp(way_back, 1); });
  volatile bool has_trapped = true;
  if (sigsetjmp(way_back, 1) == 0) {
    call();
    has_trapped = false;
  }
  std::signal(SIGFPE, SIG_DFL);
  return has_trapped;
}

}  // namespace known_defects
