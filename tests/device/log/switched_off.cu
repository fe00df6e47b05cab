// A unit of test_log_lines.cu whose calls are compiled away.

#define WARPBOOK_NO_LOG
#include "warpbook/log.cuh"

namespace {

// `unused` is named only in the call, and must draw no warning.
__global__ void log_nothing(warpbook::Log log, int* evaluations, int unused) {
  WARPBOOK_LOG(log, "%d %d\n", ++*evaluations, unused);
}

}  // namespace

void launch_switched_off(const warpbook::Log& log, int* evaluations) {
  log_nothing<<<1, 1>>>(log, evaluations, 0);
}
