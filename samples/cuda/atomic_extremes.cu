// Finds each sensor's highest reading with cuda::atomic_ref. CUDA has no atomicMax for floats, and
// the readings include negative numbers and NaNs.
//
//   nvcc -arch=sm_75 -Icommon samples/cuda/atomic_extremes.cu -o atomic_extremes

#include <cmath>
#include <cstdint>
#include <cuda/atomic>
#include <iostream>
#include <string>
#include <vector>

#include "test_util.h"

constexpr int sensors = 4;
constexpr int block_threads = 256;

// The usual mistake is atomicMax on a float's bits as an int, which orders negative floats
// backwards. atomic_ref's fetch_max orders them correctly, and is enough if NaNs may be ignored.
//
// Here a NaN wins, as in NumPy. Every comparison with one is false, so it needs tests of its own.
// The exchange compares bits, so it works whatever `seen` is. If it fails, it updates `seen`.
__device__ void raise_to(float& highest, float value) {
  const cuda::atomic_ref<float, cuda::thread_scope_device> shared(highest);
  float seen = shared.load(cuda::memory_order_relaxed);
  while (!isnan(seen) && (value > seen || isnan(value))) {
    if (shared.compare_exchange_weak(seen, value, cuda::memory_order_relaxed)) break;
  }
}

// Few readings beat the highest so far, so most threads only load it.
__global__ void find_highest(const float* readings, int count, float* highest) {
  const int i = blockIdx.x * block_threads + threadIdx.x;
  if (i < count) raise_to(highest[i % sensors], readings[i]);
}

// Sensor 0 reads both signs, and the others stay below zero. Sensor 2 fails once.
std::vector<float> make_readings(int count, std::uint64_t seed) {
  std::vector<float> readings = test_util::random_values<float>(count, seed);
  for (int i = 0; i < count; ++i) readings[i] = 8 * readings[i] - 16.0F * (i % sensors);
  readings[count / 2 / sensors * sensors + 2] = NAN;
  return readings;
}

// Each float has its own shortest text, so comparing these compares their values, NaN included.
std::vector<std::string> texts_of(const std::vector<float>& values) {
  std::vector<std::string> texts(values.size());
  for (int s = 0; s < sensors; ++s) texts[s] = test_util::exact_digits(values[s]);
  return texts;
}

int main(int argc, char** argv) {
  int size = 100003;
  std::uint64_t seed = 1;
  test_util::Program program("Takes a maximum of floats with cuda::atomic_ref.");
  program.add_number("--size", size, "how many random readings", sensors, 1 << 26);
  program.add_seed(seed);

  return program.run(argc, argv, [&] {
    test_util::select_device(program);
    const std::vector<float> host_readings = make_readings(size, seed);
    const test_util::DeviceBuffer<float> readings(host_readings);
    // Not 0, and not FLT_MIN, which is the least positive float. Either would beat a negative one.
    const test_util::DeviceBuffer<float> highest(std::vector<float>(sensors, -INFINITY));
    find_highest<<<(size - 1) / block_threads + 1, block_threads>>>(readings.data(), size,
                                                                    highest.data());
    WARPBOOK_CHECK(cudaGetLastError());

    std::vector<float> expected(host_readings.begin(), host_readings.begin() + sensors);
    for (int i = 0; i < size; ++i) {
      float& so_far = expected[i % sensors];
      so_far =
          std::isunordered(so_far, host_readings[i]) ? NAN : std::fmax(so_far, host_readings[i]);
    }
    const std::vector<std::string> found = texts_of(highest.to_host());
    test_util::expect_equal("highest readings", found, texts_of(expected));
    for (int s = 0; s < sensors; ++s) std::cout << "sensor " << s << ": " << found[s] << '\n';
  });
}
