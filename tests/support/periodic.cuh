// Values too many for the host to check one by one, whose sums follow from a formula.
#pragma once

#include <cstdint>

#include "support/suite.h"
#include "test_util.h"

namespace support {

inline constexpr std::uint64_t two_to_32 = std::uint64_t{1} << 32U;

// 251 is prime, so an index that wrapped around at 2^32 would read other values.
inline constexpr std::uint64_t period = 251;

template <class T>
__global__ void fill_periodic(T* values, std::uint64_t count) {
  const std::uint64_t stride = std::uint64_t{gridDim.x} * blockDim.x;
  for (std::uint64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += stride) {
    values[i] = static_cast<T>(i % period);
  }
}

template <class T = std::uint8_t>
test_util::DeviceBuffer<T> periodic_values(std::uint64_t count) {
  test_util::DeviceBuffer<T> values(count);
  fill_periodic<<<4096, 256>>>(values.data(), count);
  finish_kernels();
  return values;
}

// Of the first `count`.
__host__ __device__ inline std::uint64_t periodic_sum(std::uint64_t count) {
  const std::uint64_t rest = count % period;
  return count / period * (period * (period - 1) / 2) + rest * (rest - 1) / 2;
}

}  // namespace support
