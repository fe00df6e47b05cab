// The forward, unnormalised discrete Fourier transform of any length, in double precision and
// O(n log n) time: radix 2 for a power of two, Bluestein's algorithm for the rest.
#pragma once

#include <complex>
#include <cstddef>
#include <utility>
#include <vector>

namespace reference {

using Spectrum = std::vector<std::complex<double>>;

class Fft {
 public:
  explicit Fft(std::size_t n) : n_(n), padded_(padded_length(n)), twiddles_(padded_ / 2) {
    for (std::size_t k = 0; k < twiddles_.size(); ++k) twiddles_[k] = root_of_unity(k, padded_);
    if (padded_ == n_) return;

    // jk = (j^2 + k^2 - (k - j)^2) / 2 makes the transform a convolution with a chirp.
    chirp_.resize(n_);
    filter_.resize(padded_);
    std::size_t square = 0;  // k^2 modulo 2n, kept exact so that a large k loses no precision.
    for (std::size_t k = 0; k < n_; ++k) {
      chirp_[k] = root_of_unity(square, 2 * n_);
      filter_[k] = filter_[(padded_ - k) % padded_] = std::conj(chirp_[k]);
      square = (square + 2 * k + 1) % (2 * n_);
    }
    radix_2(filter_);
  }

  // An upper bound on the host memory that this object and one call hold together.
  static double bytes_needed(std::size_t n) {
    return 3.5 * sizeof(std::complex<double>) * static_cast<double>(padded_length(n));
  }

  // Transforms the n values at `signal`.
  template <class Float>
  Spectrum operator()(const std::complex<Float>* signal) const {
    Spectrum values(signal, signal + n_);
    if (padded_ == n_) {
      radix_2(values);
      return values;
    }
    for (std::size_t k = 0; k < n_; ++k) values[k] *= chirp_[k];
    values.resize(padded_);
    radix_2(values);
    // Conjugating before and after makes the forward transform an inverse one.
    for (std::size_t k = 0; k < padded_; ++k) values[k] = std::conj(values[k] * filter_[k]);
    radix_2(values);
    Spectrum spectrum(n_);
    for (std::size_t k = 0; k < n_; ++k) {
      spectrum[k] = std::conj(values[k]) * chirp_[k] / static_cast<double>(padded_);
    }
    return spectrum;
  }

 private:
  static std::size_t padded_length(std::size_t n) {
    if ((n & (n - 1)) == 0) return n;
    std::size_t padded = 1;
    while (padded < 2 * n - 1) padded *= 2;
    return padded;
  }

  static std::complex<double> root_of_unity(std::size_t k, std::size_t n) {
    constexpr double pi = 3.14159265358979323846;
    return std::polar(1.0, -2 * pi * static_cast<double>(k) / static_cast<double>(n));
  }

  void radix_2(Spectrum& values) const {
    for (std::size_t i = 1, reversed = 0; i < padded_; ++i) {
      std::size_t bit = padded_ / 2;
      for (; (reversed & bit) != 0; bit /= 2) reversed ^= bit;
      reversed |= bit;
      if (i < reversed) std::swap(values[i], values[reversed]);
    }
    for (std::size_t half = 1; half < padded_; half *= 2) {
      const std::size_t twiddle_step = padded_ / (2 * half);
      for (std::size_t start = 0; start < padded_; start += 2 * half) {
        for (std::size_t k = 0; k < half; ++k) {
          const std::complex<double> odd = values[start + half + k] * twiddles_[k * twiddle_step];
          values[start + half + k] = values[start + k] - odd;
          values[start + k] += odd;
        }
      }
    }
  }

  std::size_t n_;
  std::size_t padded_;
  Spectrum twiddles_;
  Spectrum chirp_;
  Spectrum filter_;
};

}  // namespace reference
