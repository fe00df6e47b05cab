// Making and comparing arrays on the GPU, since a host would take minutes over the largest.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <string>
#include <vector>

#include "test_util.h"

namespace bench {

// Normally distributed values, by the Box-Muller method.
struct Normal {
  std::uint64_t seed;

  __device__ double operator()(std::uint64_t index) const {
    const auto angle = static_cast<double>(test_util::random_word(seed, 4 * index));
    const auto uniform = static_cast<double>(test_util::random_word(seed, 4 * index + 1) | 1U);
    return sqrt(-2 * log(uniform * 0x1p-64)) * cospi(angle * 0x1p-63);
  }
};

// From -3 to 3. Their sums stay far below 2^24, so floats add them exactly, in any order.
struct SmallIntegers {
  std::uint64_t seed;

  __device__ int operator()(std::uint64_t index) const {
    return static_cast<int>(test_util::random_word(seed, index) % 7) - 3;
  }
};

struct Indices {
  __device__ std::uint64_t operator()(std::uint64_t index) const { return index; }
};

template <class T, class ValueAt>
__global__ void tabulate(T* values, std::uint64_t count, ValueAt value_at) {
  const std::uint64_t index = std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < count) values[index] = static_cast<T>(value_at(index));
}

template <class T, class ValueAt>
test_util::DeviceBuffer<T> make_array(std::uint64_t count, ValueAt value_at) {
  test_util::DeviceBuffer<T> values(count);
  tabulate<<<count / 256 + 1, 256>>>(values.data(), count, value_at);
  WARPBOOK_CHECK(cudaGetLastError());
  WARPBOOK_CHECK(cudaDeviceSynchronize());
  return values;
}

template <class T>
__global__ void count_differences(const T* ours, const T* peers, std::uint64_t count,
                                  unsigned* differences) {
  const std::uint64_t index = std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < count && ours[index] != peers[index]) atomicAdd(differences, 1);
}

// From index `first` on.
template <class T>
void expect_same(const std::string& what, const test_util::DeviceBuffer<T>& ours,
                 const test_util::DeviceBuffer<T>& peers, std::uint64_t first = 0) {
  const test_util::DeviceBuffer<unsigned> differences(std::vector<unsigned>{0});
  count_differences<<<ours.size() / 256 + 1, 256>>>(ours.data() + first, peers.data() + first,
                                                    ours.size() - first, differences.data());
  WARPBOOK_CHECK(cudaGetLastError());
  test_util::expect_equal(what + " that differ from CUB's", differences.to_host().front(), 0U);
}

}  // namespace bench
