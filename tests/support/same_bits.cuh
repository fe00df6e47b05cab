// Repeats a call beside a stream that competes with it, and requires the same floats each time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "support/suite.h"
#include "test_util.h"

namespace support {

// Counts the sums whose bits differ from the first run's, and spoils them for the next.
static __global__ void compare_and_spoil(float* sums, const float* first_run, std::size_t count,
                                         unsigned* differences) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= count) return;
  if (__float_as_uint(sums[i]) != __float_as_uint(first_run[i])) atomicAdd(differences, 1);
  sums[i] = nanf("");
}

// Holds multiprocessors and the memory bus, each block for another time.
static __global__ void compete(unsigned* words, unsigned count, std::uint64_t seed) {
  const unsigned rounds = test_util::random_word(seed, blockIdx.x) % 16;
  for (unsigned round = 0; round < rounds; ++round) {
    words[((round * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x) % count] += 1;
  }
}

// `enqueue` puts work on `stream` that writes `sums`, which must equal `first` after each run.
inline void expect_same_bits(float* sums, const std::vector<float>& first, int runs,
                             std::uint64_t seed, cudaStream_t stream,
                             const std::function<void()>& enqueue) {
  using test_util::DeviceBuffer;
  const DeviceBuffer<float> first_run(first);
  const DeviceBuffer<unsigned> differences(std::vector<unsigned>(runs, 0));
  DeviceBuffer<unsigned> words(1U << 24U);
  words.fill_bytes(0);
  const test_util::Stream rival;
  // In graphs, so that the host's pace does not keep the two streams apart.
  const auto calls = test_util::capture_graph(stream, [&] {
    for (int run = 0; run < runs; ++run) {
      enqueue();
      compare_and_spoil<<<first.size() / 256 + 1, 256, 0, stream>>>(
          sums, first_run.data(), first.size(), differences.data() + run);
    }
  });
  const auto noise = test_util::capture_graph(rival, [&] {
    for (int launch = 0; launch < 10; ++launch) {
      compete<<<1 + 97 * launch, 512, 0, rival>>>(words.data(), words.size(), seed + launch);
    }
  });
  WARPBOOK_CHECK(cudaGraphLaunch(noise, rival));
  WARPBOOK_CHECK(cudaGraphLaunch(calls, stream));
  for (unsigned replay = 0; cudaStreamQuery(stream) == cudaErrorNotReady; ++replay) {
    WARPBOOK_CHECK(cudaGraphLaunch(noise, rival));
    if (replay % 8 == 7) WARPBOOK_CHECK(cudaStreamSynchronize(rival));
  }
  finish_kernels();
  test_util::expect_equal("sums that differ, by run", differences.to_host(),
                          std::vector<unsigned>(runs, 0));
}

}  // namespace support
