// The known defect of cub::DeviceTransform.
#pragma once

#include <cstdint>
#include <cub/version.cuh>

#include "device/known_defects/reproducers.cuh"
#include "support/suite.h"
#include "test_util.h"

#if CUB_VERSION >= 200800
#include <cub/device/device_transform.cuh>
#endif

namespace known_defects {

struct PlusOne {
  __host__ __device__ std::int64_t operator()(std::int64_t value) const { return value + 1; }
};

// Only the last item is not 0, and an offset that wraps at 4 GiB reads an early one in its place.
inline void transform_past_4_gib([[maybe_unused]] Trial& trial) {
#if CUB_VERSION >= 200800
  constexpr int size = (1 << 29) + (1 << 20);
  support::require_free_memory(2 * test_util::bytes_of<std::int64_t>(size));
  test_util::DeviceBuffer<std::int64_t> in(size);
  const test_util::DeviceBuffer<std::int64_t> out(size);
  in.fill_bytes(0);
  std::int64_t last = 7;
  WARPBOOK_CHECK(cudaMemcpy(in.data() + size - 1, &last, sizeof(last), cudaMemcpyHostToDevice));
  support::finish_kernels();
  RUN_CUB(cub::DeviceTransform::Transform, in.data(), out.data(), size, PlusOne{});
  WARPBOOK_CHECK(cudaMemcpy(&last, out.data() + size - 1, sizeof(last), cudaMemcpyDeviceToHost));
  judge(63, {static_cast<int>(last)}, {8}, {1});
#else
  support::cannot_run("needs CCCL 2.8");
#endif
}

}  // namespace known_defects
