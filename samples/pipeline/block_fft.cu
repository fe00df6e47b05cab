// Finds the strongest frequency of each of many signals, in one kernel built on warpbook::BlockFft.
// The spectra stay in registers, where a library's FFT would write them to memory.
//
//   nvcc -arch=sm_75 -Icommon samples/pipeline/block_fft.cu -o block_fft

#include <complex>
#include <cstddef>
#include <cstdint>
#include <cub/block/block_reduce.cuh>
#include <iostream>
#include <vector>

#include "test_util.h"
#include "warpbook/block/fft.cuh"

constexpr int length = 1024;
using Fft = warpbook::BlockFft<length>;

struct Peak {
  float power;
  int frequency;
};

// A block for each signal.
__global__ void find_peaks(const float2* signals, const float2* twiddles, int* frequencies) {
  // The layout is striped: values[i] is element threadIdx.x + i * threads_per_signal, of the signal
  // before the transform and of the spectrum after it. So a warp's loads are coalesced.
  const float2* const signal = signals + std::size_t{blockIdx.x} * length;
  float2 values[Fft::values_per_thread];
  for (unsigned i = 0; i < Fft::values_per_thread; ++i) {
    values[i] = signal[threadIdx.x + i * Fft::threads_per_signal];
  }
  __shared__ Fft::Storage storage;
  Fft(storage).transform(values, twiddles);

  Peak peak{-1, -1};
  for (unsigned i = 0; i < Fft::values_per_thread; ++i) {
    const float power = values[i].x * values[i].x + values[i].y * values[i].y;
    const int frequency = threadIdx.x + i * Fft::threads_per_signal;
    if (power > peak.power) peak = {power, frequency};
  }
  const auto stronger = [](Peak a, Peak b) { return b.power > a.power ? b : a; };
  peak = cub::BlockReduce<Peak, Fft::block_threads>().Reduce(peak, stronger);
  if (threadIdx.x == 0) frequencies[blockIdx.x] = peak.frequency;
}

// Each is a tone of amplitude 4 in noise of less than sqrt(2). The noise can move no value of the
// spectrum by more than sqrt(2) * length, so the tone's is the strongest by a wide margin.
std::vector<std::complex<float>> make_signals(const std::vector<int>& tones, std::uint64_t seed) {
  auto signals = test_util::random_values<std::complex<float>>(tones.size() * length, seed);
  for (std::size_t i = 0; i < signals.size(); ++i) {
    const float turns = static_cast<float>(tones[i / length] * i % length) / length;
    signals[i] += std::polar(4.0F, 2 * 3.14159265F * turns);
  }
  return signals;
}

int main(int argc, char** argv) {
  int count = 100;
  std::uint64_t seed = 1;
  test_util::Program program("Finds each signal's strongest frequency with warpbook::BlockFft.");
  program.add_number("--size", count, "how many signals of 1,024 values", 1);
  program.add_seed(seed);

  return program.run(argc, argv, [&] {
    test_util::select_device(program);
    const double bytes = test_util::bytes_of<float2>(count) * length;
    test_util::require_memory(bytes, bytes);
    const auto tones = test_util::random_positive_integers<int>(count, length - 1, ~seed);
    const test_util::DeviceBuffer<std::complex<float>> signals(make_signals(tones, seed));
    const test_util::DeviceBuffer<int> frequencies(count);
    const test_util::DeviceBuffer<float2> twiddles(length);
    const test_util::Stream stream;

    // Once for each length: the same twiddle factors serve every launch.
    WARPBOOK_CHECK(warpbook::make_block_fft_twiddles(twiddles.data(), length, stream));
    // std::complex<float> and float2 are both two floats: real, then imaginary.
    find_peaks<<<count, Fft::block_threads, 0, stream>>>(
        reinterpret_cast<const float2*>(signals.data()), twiddles.data(), frequencies.data());
    WARPBOOK_CHECK(cudaGetLastError());
    WARPBOOK_CHECK(cudaStreamSynchronize(stream));

    test_util::expect_equal("frequencies", frequencies.to_host(), tones);
    std::cout << test_util::first_few("frequencies", frequencies.to_host());
  });
}
