// warpbook::BlockFft: forward, unnormalised Fourier transforms of N complex floats, in a kernel.
//
// Lengths   100, 1,000, and each power of two from 16 to 8,192.
// Block     One-dimensional, of exactly `block_threads` threads, which all call transform().
//           Thread t works on signal t / threads_per_signal.
// Layout    Striped, before and after: values[i] of a signal's thread t is its value, and then its
//           frequency, number t + i * threads_per_signal.
// Twiddles  N values in device memory, which make_block_fft_twiddles() writes once for each N.
// Barriers  Two uses of one Storage need a __syncthreads() between them.
// The contract is in docs/primitives/block-fft.md.
//
// It is Stockham's algorithm: each pass transforms in registers, and the move through shared memory
// between two passes also sorts, so that no bit reversal is left at the end.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <cuda/cmath>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/launcher.cuh"
#include "warpbook/detail/core/spans.h"
#include "warpbook/detail/fft/butterfly.cuh"
#include "warpbook/detail/fft/exchange.cuh"

namespace warpbook {

constexpr bool is_block_fft_length(std::uint64_t n) {
  return n == 100 || n == 1000 || (n >= 16 && n <= 8192 && (n & (n - 1)) == 0);
}

namespace detail {

// Also the radix of every pass but the last. A signal has at least 4 threads, so that each of their
// striped accesses covers a 32-byte sector.
constexpr unsigned fft_values_per_thread(unsigned n) {
  return n % 10 == 0 ? 10 : n == 16 ? 4 : n <= 64 ? 8 : 16;
}

inline namespace WARPBOOK_DETAIL_BUILD {

// The pass that joins transforms of length `done` finds its factors from index `done` on, laid out
// so that adjacent threads read adjacent ones. A template, so that any number of units may hold it.
template <class Complex>
__global__ void write_twiddles(Complex* twiddles, unsigned n, unsigned radix) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= n) return;
  unsigned done = 1;
  while (done * radix <= index) done *= radix;
  const unsigned steps = (index / done) * (index % done);
  double sine = 0;
  double cosine = 0;
  sincospi(-2.0 * steps / min(done * radix, n), &sine, &cosine);
  twiddles[index] = {static_cast<float>(cosine), static_cast<float>(sine)};
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace detail

inline namespace WARPBOOK_DETAIL_BUILD {

// Enqueues the writing of the n twiddle factors for length n.
// Returns cudaErrorInvalidValue for a null or misaligned pointer, or a length that is not covered.
[[nodiscard]] inline cudaError_t make_block_fft_twiddles(float2* twiddles, std::uint64_t n,
                                                         cudaStream_t stream = nullptr) {
  if (!is_block_fft_length(n) || !detail::span_of(twiddles, n).is_valid()) {
    return cudaErrorInvalidValue;
  }
  constexpr int threads = 128;
  const auto length = static_cast<unsigned>(n);
  detail::Launcher launcher(stream);
  launcher.launch(detail::write_twiddles<float2>,
                  {cuda::ceil_div<std::uint64_t>(n, threads), threads}, twiddles, length,
                  detail::fft_values_per_thread(length));
  return launcher.status();
}

}  // namespace WARPBOOK_DETAIL_BUILD

template <unsigned N, unsigned Signals = 1>
class BlockFft {
  static_assert(is_block_fft_length(N),
                "BlockFft takes a length of 100, 1000, or a power of two from 16 to 8192.");
  static_assert(Signals >= 1 && N * Signals <= 8192,
                "BlockFft takes at least one signal, and at most 8192 values in all.");

 public:
  static constexpr unsigned values_per_thread = detail::fft_values_per_thread(N);
  static constexpr unsigned threads_per_signal = N / values_per_thread;
  static constexpr unsigned block_threads = Signals * threads_per_signal;
  static_assert(block_threads <= 1024, "BlockFft would need more than 1,024 threads.");

  using Storage = detail::ComplexExchange<block_threads, values_per_thread>;

  __device__ explicit BlockFft(Storage& storage) : storage_(storage) {}

  __device__ __forceinline__ void transform(float2 (&values)[values_per_thread],
                                            const float2* twiddles) {
    join<1>(values, twiddles);
  }

 private:
  // Joins transforms of length Done into longer ones, and goes on until one is left.
  template <unsigned Done>
  __device__ __forceinline__ void join(float2 (&values)[values_per_thread],
                                       const float2* twiddles) {
    constexpr unsigned radix = N / Done < values_per_thread ? N / Done : values_per_thread;
    constexpr unsigned butterflies = values_per_thread / radix;
    const unsigned thread = threadIdx.x % threads_per_signal;
    const unsigned frequency = thread % Done;
#pragma unroll
    for (unsigned b = 0; b < butterflies; ++b) {
      const float2* const factors = twiddles + frequency + std::size_t{b} * threads_per_signal;
      float2 inputs[radix];
#pragma unroll
      for (unsigned i = 0; i < radix; ++i) {
        inputs[i] = values[b + i * butterflies];
        if (Done > 1 && i > 0) {
          inputs[i] = detail::multiply(__ldg(factors + std::size_t{i} * Done), inputs[i]);
        }
      }
      detail::butterfly(inputs);
#pragma unroll
      for (unsigned i = 0; i < radix; ++i) values[b + i * butterflies] = inputs[i];
    }

    if constexpr (Done * radix < N) {
      const unsigned signal_first = threadIdx.x / threads_per_signal * N;
      if (Done > 1) __syncthreads();
      storage_.move(
          values, detail::Positions<Done>{signal_first + (thread - frequency) * radix + frequency},
          detail::Positions<threads_per_signal>{signal_first + thread});
      join<Done * radix>(values, twiddles);
    }
  }

  Storage& storage_;
};

}  // namespace warpbook
