// Hopper's Tensor Memory Accelerator (TMA) copies a box of a matrix between global and shared
// memory while the threads do other work. It reads zeros outside the matrix.
#pragma once

#include <cuda.h>
#include <cuda_runtime.h>

#include <cstdint>
#include <cuda/ptx>

#include "problem.cuh"

namespace tma {

namespace ptx = cuda::ptx;

// For an older GPU the functions below are empty, and the ladder never launches their kernels.
#if __CUDA_ARCH__ >= 900
inline constexpr bool is_present = true;
#else
inline constexpr bool is_present = false;
#endif

// A row of a box has 128 bytes, which is 8 packs. In shared memory, the box must start on a
// multiple of 1,024 bytes. It is swizzled there, so that a column of packs is spread over all the
// banks.
__device__ inline int swizzled(int row, int pack) { return pack ^ (row % 8); }

// Describes the matrix and the box. Pass it to the kernel as a const __grid_constant__ parameter.
inline CUtensorMap make_tensor_map(const Matrix<Bf16>& matrix, unsigned box_rows) {
  // The encoder is the driver's. Asking the runtime for it saves linking with -lcuda.
  void* encode = nullptr;
  WARPBOOK_CHECK(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &encode, 12000,
                                                  cudaEnableDefault));

  const cuuint64_t extents[] = {static_cast<cuuint64_t>(matrix.columns),
                                static_cast<cuuint64_t>(matrix.rows)};
  const cuuint64_t pitch_bytes = matrix.pitch * sizeof(Bf16);
  const cuuint32_t box[] = {128 / sizeof(Bf16), box_rows};
  const cuuint32_t strides[] = {1, 1};
  CUtensorMap map;
  const CUresult result = reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(encode)(
      &map, CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, 2, matrix.data, extents, &pitch_bytes, box, strides,
      CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_NONE,
      CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  WARPBOOK_CHECK(static_cast<cudaError_t>(result));  // The two share their error codes.
  return map;
}

// Makes this thread's writes to shared memory visible to the TMA.
__device__ inline void fence() {
  if constexpr (is_present) ptx::fence_proxy_async(ptx::space_shared);
}

// An mbarrier, in shared memory. A phase ends when all the expected threads and bytes have arrived,
// and the next phase then begins. Any thread may wait for that, whether it arrives or not.
struct Barrier {
  std::uint64_t state;

  // One thread calls it, and a __syncthreads() follows.
  __device__ void init(unsigned arrivals) {
    if constexpr (is_present) ptx::mbarrier_init(&state, arrivals);
    fence();
  }

  __device__ void arrive() {
    if constexpr (is_present) static_cast<void>(ptx::mbarrier_arrive(&state));
  }

  // A box counts in full, even if part of it lies outside the matrix.
  __device__ void arrive_and_expect(unsigned bytes) {
    if constexpr (is_present) {
      ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &state,
                                     bytes);
    }
  }

  // Phases count from 0. The barrier keeps only the lowest bit, so never fall two phases behind.
  __device__ void wait(unsigned phase) {
    if constexpr (is_present) {
      while (!ptx::mbarrier_try_wait_parity(&state, phase % 2)) continue;
    }
  }
};

// One thread starts the copy of the whole box. Its bytes arrive at `barrier`.
__device__ inline void load_box(void* box, const CUtensorMap& map, int row, int column,
                                Barrier& barrier) {
  if constexpr (is_present) {
    const int corner[] = {column, row};
    ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, box, &map, corner,
                              &barrier.state);
  }
}

// The threads that wrote the box must first call fence(), and then synchronise with this one.
__device__ inline void store_box(const void* box, const CUtensorMap& map, int row, int column) {
  if constexpr (is_present) {
    const int corner[] = {column, row};
    ptx::cp_async_bulk_tensor(ptx::space_global, ptx::space_shared, &map, corner, box);
    ptx::cp_async_bulk_commit_group();
  }
}

// Waits until all but this thread's last `Pending` stores have finished reading their boxes.
template <int Pending>
__device__ void wait_for_stores() {
  if constexpr (is_present) ptx::cp_async_bulk_wait_group_read(ptx::n32_t<Pending>{});
}

}  // namespace tma
