// Logs from another translation unit than test_log_lines.cu, with one format of that unit's and one
// of its own.

#include "warpbook/log.cuh"

namespace {

__global__ void log_both(warpbook::Log log) {
  WARPBOOK_LOG(log, "%d %d %d\n", 7, 8, 9);
  WARPBOOK_LOG(log, "from the %s unit\n", "other");
}

}  // namespace

void launch_in_other_unit(const warpbook::Log& log) { log_both<<<1, 1>>>(log); }
