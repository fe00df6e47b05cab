// The chores that every Warpbook program shares. Pulls in neither CUB nor Thrust.
//
// A program that needs more includes it by name: test_util/npy.h, cufft.h, cublas.h and others.
// Define WARPBOOK_NO_CUDA to build for Thrust's CPU back end with a plain C++ compiler.
#pragma once

#include "test_util/capture.h"
#include "test_util/compare.h"
#include "test_util/errors.h"
#include "test_util/format.h"
#include "test_util/host_memory.h"
#include "test_util/inputs.h"
#include "test_util/lines.h"
#include "test_util/printf_fifo.h"
#include "test_util/program.h"

#ifdef WARPBOOK_NO_CUDA
#include "test_util/no_cuda.h"
#else
#include "test_util/buffers.h"
#include "test_util/cuda_check.h"
#include "test_util/device.h"
#include "test_util/handles.h"
#include "test_util/timing.h"
#endif
