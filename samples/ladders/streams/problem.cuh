// What each step is given, and the kernel that they all run.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cuda/cmath>

#include "test_util/ladder.cuh"

struct HostArrays {
  const unsigned* in;
  unsigned* out;
};

// Copy the values to the GPU, run compute() on them, and copy the results back. Use either pair of
// host arrays. Start after what is on `stream`, and make `stream` wait for the last result.
struct Problem {
  HostArrays pageable;
  HostArrays pinned;
  unsigned* on_device;
  std::size_t count;
  cudaStream_t stream;
  cudaStream_t more_streams[2];
  cudaEvent_t event;
};

using Step = test_util::Step<Problem>;

// What is enqueued on `later` from now on waits for what is on `earlier` now. The wait takes the
// event as it is at this call, so the same event can serve again at once.
inline void order(cudaStream_t earlier, cudaStream_t later, cudaEvent_t event) {
  WARPBOOK_CHECK(cudaEventRecord(event, earlier));
  WARPBOOK_CHECK(cudaStreamWaitEvent(later, event));
}

// A stand-in for real work, which takes about half as long as a copy: many rounds of x = a x + b.
struct Rounds {
  unsigned a = 1664525;
  unsigned b = 1013904223;
  int count = 512;
};

__global__ void run_rounds(unsigned* values, std::size_t count, Rounds rounds) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= count) return;
  unsigned x = values[i];
  for (int round = 0; round < rounds.count; ++round) x = rounds.a * x + rounds.b;
  values[i] = x;
}

inline void compute(unsigned* values, std::size_t count, cudaStream_t stream) {
  run_rounds<<<cuda::ceil_div<std::size_t>(count, 256), 256, 0, stream>>>(values, count, {});
}
