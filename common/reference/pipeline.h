// The pipeline's stages in double precision, each with the error that float32 may add to it.
#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <limits>
#include <vector>

#include "reference/fft.h"

namespace reference {
namespace detail {

inline constexpr double float_roundoff = std::numeric_limits<float>::epsilon() / 2;

inline double norm(const Spectrum& values) {
  double squares = 0;
  for (const std::complex<double>& value : values) squares += std::norm(value);
  return std::sqrt(squares);
}

}  // namespace detail

// A bound on the 2-norm of the error of a float32 FFT whose true result is `spectrum`. Each of the
// log2(n) levels of butterflies adds under 8 roundoffs to the relative error. The second term
// allows for values so small that they are flushed to zero.
inline double fft_error_bound(const Spectrum& spectrum) {
  const auto n = static_cast<double>(spectrum.size());
  return 8 * (std::log2(n) + 1) *
         (detail::float_roundoff * detail::norm(spectrum) + n * std::numeric_limits<float>::min());
}

inline Spectrum axpy(std::complex<double> alpha, const Spectrum& x, Spectrum y) {
  for (std::size_t i = 0; i < y.size(); ++i) y[i] += alpha * x[i];
  return y;
}

// For axpy of two float32 FFTs: their errors, and 4 roundoffs for a complex multiply and add.
inline double axpy_error_bound(std::complex<double> alpha, const Spectrum& x, const Spectrum& y) {
  const double scale = std::abs(alpha);
  return scale * fft_error_bound(x) + fft_error_bound(y) +
         4 * detail::float_roundoff * (scale * detail::norm(x) + detail::norm(y));
}

// What is known of the order in which a scan adds: it sums runs of at least `run_length` values in
// trees at most `depth` deep, and then combines the totals of the runs in any way.
struct ScanOrder {
  double run_length;
  double depth;
};

inline constexpr ScanOrder any_scan_order{1, 0};
inline constexpr ScanOrder tiled_scan_order{256, 128};  // Generous for any of CUB's tunings.
// warpbook's scan and fused pipeline add in one tree.
inline constexpr ScanOrder tree_scan_order{std::numeric_limits<double>::infinity(), 100};

struct PrefixSums {
  std::vector<double> sums;
  std::vector<double> error_bounds;  // For a float32 scan, one for each sum.
};

// Scans the values as 2n numbers, real and imaginary interleaved.
//
// Inside the runs, a scan errs by at most depth * u * sum|x|. Each run then costs one more
// addition, whose result is the sum of a range, and so at most the spread of the prefix sums. Both
// terms are doubled to cover the higher orders.
template <class Float>
PrefixSums prefix_sums(const std::vector<std::complex<Float>>& values, bool exclusive,
                       ScanOrder order) {
  PrefixSums result;
  double sum = 0;
  double magnitudes = 0;
  double lowest = 0;
  double highest = 0;
  const auto record = [&] {
    const double runs = static_cast<double>(result.sums.size()) / order.run_length + 1;
    result.sums.push_back(sum);
    result.error_bounds.push_back(2 * detail::float_roundoff *
                                  (order.depth * magnitudes + runs * (highest - lowest)));
  };
  result.sums.reserve(2 * values.size());
  result.error_bounds.reserve(2 * values.size());
  for (const std::complex<Float>& value : values) {
    for (const double part : {value.real(), value.imag()}) {
      if (exclusive) record();
      sum += part;
      magnitudes += std::abs(part);
      lowest = std::min(lowest, sum);
      highest = std::max(highest, sum);
      if (!exclusive) record();
    }
  }
  return result;
}

// For a scan whose input may be off by `input_error` in the 2-norm. By Cauchy-Schwarz, k errors add
// up to at most sqrt(k) times their 2-norm.
inline PrefixSums with_input_error(PrefixSums scan, double input_error) {
  for (std::size_t i = 0; i < scan.error_bounds.size(); ++i) {
    scan.error_bounds[i] += std::sqrt(static_cast<double>(i + 1)) * input_error;
  }
  return scan;
}

}  // namespace reference
