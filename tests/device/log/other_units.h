// What other_unit.cu and switched_off.cu offer to test_log_lines.cu.
#pragma once

#include "warpbook/log.cuh"

void launch_in_other_unit(const warpbook::Log& log);
void launch_switched_off(const warpbook::Log& log, int* evaluations);
