// Known defect 13: a kernel launch does not flush device printf's FIFO, where the CUDA Programming
// Guide says that it does.

#include "support/flush_probe.cuh"
#include "support/known_defect.h"
#include "support/suite.h"
#include "test_util.h"

__global__ void do_nothing() {}

void reproduce() {
  // Several rounds: loading the kernel flushes, and the driver's timer may do so by chance.
  bool always_flushed = true;
  for (int round = 0; round < 10; ++round) {
    if (!support::is_flushed_by([] { do_nothing<<<1, 1>>>(); })) always_flushed = false;
  }
  support::report_defect(13, !always_flushed);
}

int main(int argc, char** argv) {
  support::Suite suite("Reproduces known defect 13; docs/known-defects.md describes it.");
  suite.add("printf_launch_flush", reproduce);
  return suite.run(argc, argv);
}
