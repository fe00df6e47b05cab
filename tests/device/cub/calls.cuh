// Naming one of CUB's functions so that a check can take it as an argument, and calling it.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstddef>
#include <cstdint>
#include <cub/version.cuh>
#include <vector>

#include "device/cub/algorithms.h"
#include "reference/segmented.h"
#include "reference/select.h"
#include "support/cases.h"
#include "support/launches.h"
#include "support/operators.h"
#include "support/values.h"
#include "test_util/memory_pools.h"

// The form that takes scratch. The check supplies the arguments between that and the last one,
// which is the stream, or `environment`: an expression that is made of `stream`.
#define CALL(...) CALL_WITH(stream, __VA_ARGS__)
#define CALL_WITH(environment, ...)                                                 \
  [](void* scratch, std::size_t& bytes, cudaStream_t stream, auto&&... arguments) { \
    return __VA_ARGS__(scratch, bytes, arguments..., environment);                  \
  }

// The form that allocates its own scratch, from a memory pool.
#define SINGLE_CALL(...) SINGLE_CALL_WITH(stream, __VA_ARGS__)
#define SINGLE_CALL_WITH(environment, ...)                                                \
  [](const void* scratch, std::size_t& bytes, cudaStream_t stream, auto&&... arguments) { \
    test_util::require_memory_pools<support::CannotRun>();                                \
    bytes = 1;                                                                            \
    return scratch == nullptr ? cudaSuccess : __VA_ARGS__(arguments..., environment);     \
  }

// Each gives the check, or with an older CCCL one that is counted as not run. So the cases' names
// and their number are the same with every version.
#if CUB_VERSION >= 200800
#define SINCE_2_8(...) __VA_ARGS__
#else
#define SINCE_2_8(...) support::needs("CCCL 2.8")
#endif
#if CUB_VERSION >= 300000
#define SINCE_3_0(...) __VA_ARGS__
#else
#define SINCE_3_0(...) support::needs("CCCL 3.0")
#endif
#if CUB_VERSION >= 300100
#define SINCE_3_1(...) __VA_ARGS__
#else
#define SINCE_3_1(...) support::needs("CCCL 3.1")
#endif
#if CUB_VERSION >= 300200
#define SINCE_3_2(...) __VA_ARGS__
#else
#define SINCE_3_2(...) support::needs("CCCL 3.2")
#endif
#if CUB_VERSION >= 300300
#define SINCE_3_3(...) __VA_ARGS__
#else
#define SINCE_3_3(...) support::needs("CCCL 3.3")
#endif
#if CUB_VERSION >= 300400
#define SINCE_3_4(...) __VA_ARGS__
#else
#define SINCE_3_4(...) support::needs("CCCL 3.4")
#endif
#if CUB_VERSION >= 300500
#define SINCE_3_5(...) __VA_ARGS__
#else
#define SINCE_3_5(...) support::needs("CCCL 3.5")
#endif
#if CUB_VERSION >= 300600
#define SINCE_3_6(...) __VA_ARGS__
#else
#define SINCE_3_6(...) support::needs("CCCL 3.6")
#endif

namespace cub_test {

using namespace support;

template <class Call, class... Arguments>
void run(const Trial& trial, const Call& call, Arguments&&... arguments) {
  run_in_two_steps(trial, [&](void* scratch, std::size_t& bytes, cudaStream_t stream) {
    return call(scratch, bytes, stream, arguments...);
  });
}

// For a function whose header promises the same bits on every run.
template <class T, class Run>
void expect_repeatable(const Trial& trial, const T* results, const Run& run_once) {
  run_once();
  const std::vector<T> first = trial.after(results);
  for (int again = 0; again < 3; ++again) {
    run_once();
    trial.expect("results of a later run", results, first);
  }
}

}  // namespace cub_test
