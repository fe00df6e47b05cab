// pipeline_libraries' job with Thrust alone, on a GPU or on the CPU. Thrust has no FFT, so this
// takes the Fourier transform by its definition, in n^2 steps: it is for short signals.
//
//   nvcc --extended-lambda -Icommon samples/pipeline/pipeline_thrust.cu -o pipeline_thrust

#include <thrust/complex.h>
#include <thrust/device_vector.h>
#include <thrust/scan.h>
#include <thrust/tabulate.h>
#include <thrust/transform.h>

#include <cstddef>
#include <iostream>
#include <limits>
#include <string>

#include "test_util.h"
#include "test_util/pipeline_check.h"
#include "test_util/pipeline_program.h"
#include "test_util/thrust.h"

using Complex = thrust::complex<float>;
using Signals = thrust::device_vector<Complex>;

constexpr std::size_t max_n = 4096;
constexpr float poison = std::numeric_limits<float>::quiet_NaN();  // Shows what goes unwritten.

// One item for each frequency of each signal. It sums in double, since n roundings in float would
// be far less accurate than an FFT's log n.
Signals fourier_transform(const Signals& signals, std::size_t n) {
  const Complex* values = thrust::raw_pointer_cast(signals.data());
  Signals spectra(signals.size(), poison);
  thrust::tabulate(spectra.begin(), spectra.end(), [=] __host__ __device__(std::size_t item) {
    const std::size_t frequency = item % n;
    const Complex* signal = values + (item - frequency);
    const double radians_per_step = -2 * 3.14159265358979323846 / static_cast<double>(n);
    thrust::complex<double> sum = 0;
    for (std::size_t j = 0; j < n; ++j) {
      const double angle = radians_per_step * static_cast<double>(j * frequency % n);
      sum += thrust::complex<double>(signal[j]) * thrust::polar(1.0, angle);
    }
    return Complex(sum);
  });
  return spectra;
}

Signals axpy(Complex alpha, const Signals& x, Signals y) {
  thrust::transform(x.begin(), x.end(), y.begin(), y.begin(),
                    [alpha] __host__ __device__(Complex a, Complex b) { return alpha * a + b; });
  return y;
}

// Sees each signal as 2n floats. A by-key scan starts afresh wherever the key changes.
thrust::device_vector<float> scan_each(const Signals& signals, std::size_t n, bool exclusive) {
  const thrust::device_ptr<const float> floats(
      reinterpret_cast<const float*>(thrust::raw_pointer_cast(signals.data())));
  thrust::device_vector<std::size_t> keys(2 * signals.size());
  thrust::tabulate(keys.begin(), keys.end(),
                   [n] __host__ __device__(std::size_t i) { return i / (2 * n); });

  thrust::device_vector<float> sums(keys.size(), poison);
  if (exclusive) {
    thrust::exclusive_scan_by_key(keys.begin(), keys.end(), floats, sums.begin());
  } else {
    thrust::inclusive_scan_by_key(keys.begin(), keys.end(), floats, sums.begin());
  }
  return sums;
}

test_util::PipelineStages run_stages(const test_util::PipelineJob& job) {
  const Signals x = fourier_transform(Signals(job.x.begin(), job.x.end()), job.n);
  const Signals y = fourier_transform(Signals(job.y.begin(), job.y.end()), job.n);
  const Signals combined = axpy(test_util::PipelineJob::alpha, x, y);
  const thrust::device_vector<float> sums = scan_each(combined, job.n, job.exclusive);

  const auto to_host = [](const Signals& signals) {
    const auto values = test_util::to_host(signals);
    return test_util::Signals(values.begin(), values.end());
  };
  return {to_host(x), to_host(y), to_host(combined), test_util::to_host(sums)};
}

int main(int argc, char** argv) {
  test_util::PipelineProgram program("Runs two Fourier transforms, an axpy and a scan with Thrust.",
                                     max_n);

  return program.run(argc, argv, [&] {
    const test_util::PipelineJob& job = program.read_job();
    program.start_job(/*device_arrays=*/7);

    const test_util::PipelineStages stages = run_stages(job);
    const std::string last = test_util::check_pipeline(job, stages, reference::any_scan_order);
    std::cout << "n = " << job.n << ", batch = " << job.batch << "\nlast value: " << last << '\n';
    program.save_sums(stages.sums);
  });
}
