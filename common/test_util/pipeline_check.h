// Checks each stage of the pipeline, signal by signal, against double precision.
#pragma once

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

// One signal's stages in double precision, and the checks against them.
class ExactSignal {
 public:
  ExactSignal(const PipelineJob& job, const reference::Fft& fft, std::size_t signal, Place place)
      : job_(job),
        signal_(signal),
        place_(place),
        x_(fft(job.x.data() + signal * job.n)),
        y_(fft(job.y.data() + signal * job.n)),
        combined_(reference::axpy(PipelineJob::alpha, x_, y_)),
        combined_error_(reference::axpy_error_bound(PipelineJob::alpha, x_, y_)) {}

  void check_ffts(const Signals& x_spectra, const Signals& y_spectra) const {
    check_spectrum("FFT(x)", x_spectra, x_, reference::fft_error_bound(x_));
    check_spectrum("FFT(y)", y_spectra, y_, reference::fft_error_bound(y_));
  }

  // The scan is held to its own input, so that the earlier stages' errors do not loosen its check.
  void check_axpy_and_scan(const Signals& combined, const std::vector<float>& sums,
                           reference::ScanOrder order) const {
    check_spectrum("axpy", combined, combined_, combined_error_);
    check_sums(sums, reference::prefix_sums(row(combined, job_.n, signal_), job_.exclusive, order));
  }

  void check_end_to_end(const std::vector<float>& sums, reference::ScanOrder order) const {
    check_sums(sums, end_to_end(order));
  }

  [[nodiscard]] std::string last_sum(float actual, reference::ScanOrder order) const {
    const reference::PrefixSums exact = end_to_end(order);
    return guaranteed_digits(actual, exact.sums.back(), exact.error_bounds.back());
  }

 private:
  [[nodiscard]] reference::PrefixSums end_to_end(reference::ScanOrder order) const {
    return reference::with_input_error(reference::prefix_sums(combined_, job_.exclusive, order),
                                       combined_error_);
  }

  void check_spectrum(const char* stage, const Signals& actual, const reference::Spectrum& exact,
                      double bound) const {
    expect_near_in_norm(concat(stage, " of signal ", signal_), row(actual, job_.n, signal_), exact,
                        bound, place_);
  }

  void check_sums(const std::vector<float>& actual, const reference::PrefixSums& exact) const {
    expect_near(concat("scan of signal ", signal_), row(actual, 2 * job_.n, signal_), exact.sums,
                exact.error_bounds, place_);
  }

  const PipelineJob& job_;
  std::size_t signal_;
  Place place_;
  reference::Spectrum x_;
  reference::Spectrum y_;
  reference::Spectrum combined_;
  double combined_error_;
};

}  // namespace detail

// Returns the last prefix sum, to the digits that the error bounds guarantee.
inline std::string check_pipeline(const PipelineJob& job, const PipelineStages& actual,
                                  reference::ScanOrder order, Place place = Place::here()) {
  const std::size_t count = job.x.size();
  expect("each stage has the size of the input",
         actual.x_spectra.size() == count && actual.y_spectra.size() == count &&
             actual.combined.size() == count && actual.sums.size() == 2 * count,
         place);

  const reference::Fft fft(job.n);
  std::string last_sum;
  for (std::size_t signal = 0; signal < job.batch; ++signal) {
    const detail::ExactSignal exact(job, fft, signal, place);
    exact.check_ffts(actual.x_spectra, actual.y_spectra);
    exact.check_axpy_and_scan(actual.combined, actual.sums, order);
    if (signal + 1 == job.batch) last_sum = exact.last_sum(actual.sums.back(), order);
  }
  return last_sum;
}

// The same for a pipeline that transforms alpha x + y, and ends with one of warpbook's scans.
// `combined` is that spectrum, or empty if it never reaches memory.
inline std::string check_fused_pipeline(const PipelineJob& job, const Signals& combined,
                                        const std::vector<float>& sums,
                                        Place place = Place::here()) {
  const std::size_t count = job.x.size();
  expect("each stage has the size of the input",
         (combined.empty() || combined.size() == count) && sums.size() == 2 * count, place);

  const reference::Fft fft(job.n);
  std::string last_sum;
  for (std::size_t signal = 0; signal < job.batch; ++signal) {
    const detail::ExactSignal exact(job, fft, signal, place);
    if (combined.empty()) {
      exact.check_end_to_end(sums, reference::tree_scan_order);
    } else {
      exact.check_axpy_and_scan(combined, sums, reference::tree_scan_order);
    }
    // To the digits that the library chain guarantees too, so that both print the same.
    if (signal + 1 == job.batch) {
      last_sum = exact.last_sum(sums.back(), reference::tiled_scan_order);
    }
  }
  return last_sum;
}

}  // namespace test_util
