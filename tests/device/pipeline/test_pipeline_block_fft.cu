// warpbook::BlockFft is right at each length, alone in a block and beside other signals.

#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "reference/fft.h"
#include "support/refusal.h"
#include "support/suite.h"
#include "test_util.h"
#include "warpbook/block/fft.cuh"

// Users' code often has such helpers, and they must not clash with the header's.
__device__ float2 add(float2 a, float2 b);
__device__ float2 multiply(float2 a, float2 b);

namespace {

using Complex = std::complex<float>;
using test_util::concat;
using test_util::DeviceBuffer;

// One block takes them all, `Signals` at a time and in the same storage.
template <unsigned N, unsigned Signals>
__global__ void __launch_bounds__(warpbook::BlockFft<N, Signals>::block_threads)
    transform_all(float2* signals, unsigned count, const float2* twiddles) {
  using Fft = warpbook::BlockFft<N, Signals>;
  constexpr std::size_t stride = Fft::threads_per_signal;
  __shared__ typename Fft::Storage storage;
  for (std::size_t signal = threadIdx.x / stride; signal < count; signal += Signals) {
    float2* const mine = signals + signal * N + threadIdx.x % stride;
    float2 values[Fft::values_per_thread];
    for (unsigned i = 0; i < Fft::values_per_thread; ++i) values[i] = mine[i * stride];
    Fft(storage).transform(values, twiddles);
    for (unsigned i = 0; i < Fft::values_per_thread; ++i) mine[i * stride] = values[i];
    __syncthreads();
  }
}

using Kernel = void (*)(float2*, unsigned, const float2*);

struct Shape {
  std::size_t n;
  unsigned signals;
  unsigned threads;
  Kernel kernel;

  [[nodiscard]] std::vector<Complex> transform(const std::vector<Complex>& host_signals) const {
    const DeviceBuffer<Complex> values(host_signals);
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): BlockFft has no length 0.
    const auto count = static_cast<unsigned>(host_signals.size() / n);
    const DeviceBuffer<float2> twiddles(n);
    WARPBOOK_CHECK(warpbook::make_block_fft_twiddles(twiddles.data(), n));
    kernel<<<1, threads>>>(reinterpret_cast<float2*>(values.data()), count, twiddles.data());
    support::finish_kernels();
    return values.to_host();
  }
};

constexpr double roundoff = std::numeric_limits<float>::epsilon() / 2;

// On random input the roundings add as a random walk, to about 0.6 sqrt(log2 n) roundoffs with
// correctly rounded twiddles (Gentleman and Sande). Twice that is far tighter than the worst case.
void check_random(const Shape& shape, std::uint64_t seed) {
  const std::size_t count = shape.signals * (2 + 2000 / shape.n);
  const auto signals = test_util::random_values<Complex>(count * shape.n, seed);
  const reference::Fft fft(shape.n);
  reference::Spectrum expected;
  double squares = 0;
  for (std::size_t signal = 0; signal < count; ++signal) {
    for (const auto& value : fft(&signals[signal * shape.n])) {
      squares += std::norm(expected.emplace_back(value));
    }
  }
  test_util::expect_near_in_norm("spectra", shape.transform(signals), expected,
                                 1.2 * std::sqrt(std::log2(shape.n) * squares) * roundoff);
}

// An impulse at j gives exp(-2 pi i j k / n) at frequency k, which needs no reference FFT.
void check_impulses(const Shape& shape) {
  constexpr double pi = 3.14159265358979323846;
  std::vector<Complex> signals;
  reference::Spectrum expected;
  for (const std::size_t first : {std::size_t{0}, shape.n / 3, shape.n - 1}) {
    for (std::size_t j = first; j < first + shape.signals; ++j) {
      for (std::size_t k = 0; k < shape.n; ++k) {
        signals.emplace_back(k == j % shape.n ? 1 : 0);
        const double turns = static_cast<double>(j * k % shape.n) / static_cast<double>(shape.n);
        expected.push_back(std::polar(1.0, -2 * pi * turns));
      }
    }
  }
  // Each level of butterflies multiplies it once, at under 4 roundoffs.
  test_util::expect_near("spectra", shape.transform(signals), expected,
                         std::vector<double>(expected.size(), 4 * std::log2(shape.n) * roundoff));
}

template <unsigned N, unsigned Signals = 1>
void add_cases(support::Suite& suite) {
  const Shape shape{N, Signals, warpbook::BlockFft<N, Signals>::block_threads,
                    transform_all<N, Signals>};
  const std::string name = concat(N, 'x', Signals);
  suite.add(name + "/random", [&suite, shape] { check_random(shape, suite.seed()); });
  suite.add(name + "/impulses", [shape] { check_impulses(shape); });
}

template <unsigned... Lengths>
void add_lengths(support::Suite& suite) {
  (add_cases<Lengths>(suite), ...);
}

void check_refusals() {
  const DeviceBuffer<float2> twiddles(16384);
  support::expect_refused("null twiddles", warpbook::make_block_fft_twiddles(nullptr, 16));
  auto* const misaligned = reinterpret_cast<float2*>(&twiddles.data()->y);
  support::expect_refused("misaligned twiddles", warpbook::make_block_fft_twiddles(misaligned, 16));
  for (const std::uint64_t n : {0ULL, 8ULL, 17ULL, 200ULL, 16384ULL, (1ULL << 32U) + 16}) {
    support::expect_refused(concat("length ", n),
                            warpbook::make_block_fft_twiddles(twiddles.data(), n));
  }
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks warpbook::BlockFft against double precision.");
  add_lengths<16, 32, 64, 100, 128, 256, 512, 1000, 1024, 2048, 4096, 8192>(suite);
  add_cases<16, 256>(suite);  // The most threads.
  add_cases<32, 5>(suite);
  add_cases<100, 7>(suite);
  add_cases<1000, 8>(suite);  // Moved through shared memory in halves, as 8,192 is.
  suite.add("refusals", check_refusals);
  return suite.run(argc, argv);
}
