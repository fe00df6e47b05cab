// The known defects of CUB's searches and loops, most of them on empty input.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cub/device/device_for.cuh>
#include <cub/device/device_reduce.cuh>

#include "device/known_defects/reproducers.cuh"
#include "support/values.h"
#include "test_util.h"

#if CUB_VERSION >= 300200
#include <cub/device/device_topk.cuh>
#endif
#if CUB_VERSION >= 300300
#include <cub/device/device_find.cuh>
#endif

namespace known_defects {

#if CUB_VERSION >= 200800
inline void arg_min_of_nothing(Trial& trial) {
  const int* const in = trial.input<int>({5});
  int* const least = trial.in_place<int>({-7});
  auto* const index = trial.in_place<std::int64_t>({-7});
  RUN_CUB(cub::DeviceReduce::ArgMin, in, least, index, 0);
  judge(21, {trial.after(least)[0], static_cast<int>(trial.after(index)[0])}, {INT32_MAX, 1},
        {-7, -7});
}

struct CountVisit {
  int* visits;
  __device__ void operator()(int index, int /*row*/, int /*column*/) const {
    atomicAdd(&visits[index], 1);
  }
};

inline Ints visits_in_extents(Trial& trial, int rows, int columns) {
  int* const visits = trial.in_place(Ints(static_cast<std::size_t>(rows) * columns));
  const cuda::std::dextents<int, 2> extents(rows, columns);
  RUN_CUB(cub::DeviceFor::ForEachInExtents, extents, CountVisit{visits});
  return trial.after(visits);
}

// The repeats grow with the square of the size, so keep it small.
inline void extents_repeated(Trial& trial) {
  const Ints visits = visits_in_extents(trial, 64, 32);
  const auto [fewest, most] = std::minmax_element(visits.begin(), visits.end());
  support::judge_defect(22, visits, Ints(2048, 1), *fewest == 1 && *most > 1);
}

inline void extents_empty(Trial& trial) {
  support::report_defect(26, divides_by_zero([&] { visits_in_extents(trial, 3, 0); }));
}
#else
inline void arg_min_of_nothing(Trial& /*trial*/) { support::cannot_run("needs CCCL 2.8"); }
inline void extents_repeated(Trial& /*trial*/) { support::cannot_run("needs CCCL 2.8"); }
inline void extents_empty(Trial& /*trial*/) { support::cannot_run("needs CCCL 2.8"); }
#endif

// Whether the call launches a grid of no blocks, which the runtime refuses.
inline bool launches_nothing(const support::TwoStepCall& call) {
  std::size_t bytes = 0;
  WARPBOOK_CHECK(call(nullptr, bytes, nullptr));
  const test_util::DeviceBuffer<std::byte> scratch(bytes + 1);
  const cudaError_t status = call(scratch.data(), bytes, nullptr);
  cudaGetLastError();
  if (status == cudaErrorInvalidValue || status == cudaErrorInvalidConfiguration) return true;
  WARPBOOK_CHECK(status);
  return false;
}

#if CUB_VERSION >= 300200
inline void top_k_of_nothing(Trial& trial) {
  const int* const in = trial.input<int>({5});
  int* const out = trial.output<int>(1);
  support::report_defect(37, launches_nothing([&](void* scratch, std::size_t& bytes, cudaStream_t) {
                           namespace execution = cuda::execution;
                           return cub::DeviceTopK::MaxKeys(
                               scratch, bytes, in, out, 0, 1,
                               execution::require(execution::determinism::not_guaranteed,
                                                  execution::output_ordering::unsorted));
                         }));
  trial.expect("the best keys", out, {});
}
#else
inline void top_k_of_nothing(Trial& /*trial*/) { support::cannot_run("needs CCCL 3.2"); }
#endif

#if CUB_VERSION >= 300300
inline void find_in_nothing(Trial& trial) {
  const int* const in = trial.input<int>({5});
  int* const index = trial.output<int>(1);
  const bool is_present = launches_nothing([&](void* scratch, std::size_t& bytes, cudaStream_t) {
    return cub::DeviceFind::FindIf(scratch, bytes, in, index, support::IsChosen{256}, 0);
  });
  if (!is_present) trial.expect("the index", index, {0});
  support::report_defect(25, is_present);
}
#else
inline void find_in_nothing(Trial& /*trial*/) { support::cannot_run("needs CCCL 3.3"); }
#endif

}  // namespace known_defects
