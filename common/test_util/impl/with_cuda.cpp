// The harness's definitions that call CUDA, compiled once.

#include "test_util/impl/cuda_check.h"
#include "test_util/impl/device.h"
