// Checks each stage of the pipeline, signal by signal, against double precision.
#pragma once

#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include "reference/fft.h"
#include "reference/pipeline.h"
#include "test_util/compare.h"
#include "test_util/errors.h"
#include "test_util/format.h"
#include "test_util/pipeline_job.h"

namespace test_util {

struct PipelineStages {
  Signals x_spectra;
  Signals y_spectra;
  Signals combined;         // alpha * x_spectra + y_spectra
  std::vector<float> sums;  // 2n to a signal
};

namespace detail {

template <class T>
std::vector<T> row(const std::vector<T>& rows, std::size_t length, std::size_t index) {
  const T* const first = rows.data() + index * length;
  return {first, first + length};
}

}  // namespace detail

// Returns the last prefix sum, to the digits that the error bounds guarantee.
inline std::string check_pipeline(const PipelineJob& job, const PipelineStages& actual,
                                  reference::ScanOrder order, Place place = Place::here()) {
  const std::size_t n = job.n;
  const std::size_t count = job.x.size();
  expect("each stage has the size of the input",
         actual.x_spectra.size() == count && actual.y_spectra.size() == count &&
             actual.combined.size() == count && actual.sums.size() == 2 * count,
         place);

  const reference::Fft fft(n);
  std::string last_sum;
  for (std::size_t signal = 0; signal < job.batch; ++signal) {
    const std::string of_signal = " of signal " + std::to_string(signal);
    const reference::Spectrum x = fft(job.x.data() + signal * n);
    const reference::Spectrum y = fft(job.y.data() + signal * n);
    expect_near_in_norm("FFT(x)" + of_signal, detail::row(actual.x_spectra, n, signal), x,
                        reference::fft_error_bound(x), place);
    expect_near_in_norm("FFT(y)" + of_signal, detail::row(actual.y_spectra, n, signal), y,
                        reference::fft_error_bound(y), place);

    const Signals combined = detail::row(actual.combined, n, signal);
    const reference::Spectrum exact = reference::axpy(PipelineJob::alpha, x, y);
    const double axpy_error = reference::axpy_error_bound(PipelineJob::alpha, x, y);
    expect_near_in_norm("axpy" + of_signal, combined, exact, axpy_error, place);

    // Against the scan's own input, so that the earlier stages' errors do not loosen this check.
    const auto scan = reference::prefix_sums(combined, job.exclusive, order);
    expect_near("scan" + of_signal, detail::row(actual.sums, 2 * n, signal), scan.sums,
                scan.error_bounds, place);

    if (signal + 1 == job.batch) {
      // By Cauchy-Schwarz, 2n errors add up to at most sqrt(2n) times their 2-norm.
      const double inherited = std::sqrt(2.0 * static_cast<double>(n)) * axpy_error;
      const auto whole = reference::prefix_sums(exact, job.exclusive, order);
      last_sum = guaranteed_digits(actual.sums.back(), whole.sums.back(),
                                   whole.error_bounds.back() + inherited);
    }
  }
  return last_sum;
}

}  // namespace test_util
