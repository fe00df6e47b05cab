// The pipeline's library calls, with a buffer for each stage: every output can be poisoned before
// a run and read after it, and the inputs survive for the next.
#pragma once

#include <cublas_v2.h>
#include <cufft.h>

#include <complex>
#include <cstddef>
#include <cub/device/device_scan.cuh>
#include <vector>

#include "test_util.h"
#include "test_util/cublas.h"
#include "test_util/cufft.h"
#include "test_util/pipeline_check.h"
#include "test_util/pipeline_job.h"

namespace pipeline_test {

using Complex = std::complex<float>;
using Buffer = test_util::DeviceBuffer<Complex>;

class Chain {
 public:
  Buffer x;
  Buffer y;

  Chain(const test_util::PipelineJob& job, cudaStream_t stream)
      : x(job.x),
        y(job.y),
        x_spectra_(x.size()),
        y_spectra_(x.size()),
        combined_(x.size()),
        sums_(2 * x.size()),
        signal_of_float_(signal_numbers(job)),
        device_alpha_(std::vector<Complex>(1, host_alpha)),
        is_batched_(job.batch > 1),
        exclusive_(job.exclusive),
        stream_(stream) {
    WARPBOOK_CHECK(
        cufftPlan1d(plan_.out(), static_cast<int>(job.n), CUFFT_C2C, static_cast<int>(job.batch)));
    WARPBOOK_CHECK(cufftSetStream(plan_, stream));
    WARPBOOK_CHECK(cublasCreate(blas_.out()));
    WARPBOOK_CHECK(cublasSetStream(blas_, stream));
    WARPBOOK_CHECK(scan(nullptr));
    scan_scratch_ = test_util::DeviceBuffer<std::byte>(scan_bytes_);
  }

  // `alpha_mode` says whether cuBLAS reads alpha from host or from device memory.
  void enqueue(cublasPointerMode_t alpha_mode = CUBLAS_POINTER_MODE_HOST) {
    WARPBOOK_CHECK(cufftExecC2C(plan_, raw(x), raw(x_spectra_), CUFFT_FORWARD));
    WARPBOOK_CHECK(cufftExecC2C(plan_, raw(y), raw(y_spectra_), CUFFT_FORWARD));
    WARPBOOK_CHECK(cudaMemcpyAsync(combined_.data(), y_spectra_.data(), combined_.bytes(),
                                   cudaMemcpyDeviceToDevice, stream_));
    const cuComplex on_host{host_alpha.real(), host_alpha.imag()};
    const cuComplex* const alpha =
        alpha_mode == CUBLAS_POINTER_MODE_HOST ? &on_host : raw(device_alpha_);
    WARPBOOK_CHECK(cublasSetPointerMode(blas_, alpha_mode));
    WARPBOOK_CHECK(cublasCaxpy(blas_, static_cast<int>(x.size()), alpha, raw(x_spectra_), 1,
                               raw(combined_), 1));
    WARPBOOK_CHECK(scan(scan_scratch_.data()));
  }

  Buffer& device_alpha() { return device_alpha_; }

  void poison_outputs() {
    for (Buffer* buffer : {&x_spectra_, &y_spectra_, &combined_}) buffer->poison();
    sums_.poison();
    scan_scratch_.poison();
  }

  // Waits for the stream alone, so that work on any other would be missed.
  [[nodiscard]] test_util::PipelineStages results() const {
    WARPBOOK_CHECK(cudaStreamSynchronize(stream_));
    return {x_spectra_.to_host(), y_spectra_.to_host(), combined_.to_host(), sums_.to_host()};
  }

 private:
  static cuComplex* raw(const Buffer& buffer) {
    return reinterpret_cast<cuComplex*>(buffer.data());
  }

  static std::vector<int> signal_numbers(const test_util::PipelineJob& job) {
    std::vector<int> numbers;
    for (int signal = 0; numbers.size() < 2 * job.x.size(); ++signal) {
      numbers.insert(numbers.end(), 2 * job.n, signal);
    }
    return numbers;
  }

  cudaError_t scan(void* scratch) {
    const auto* const in = reinterpret_cast<const float*>(combined_.data());
    float* const out = sums_.data();
    const int* const keys = signal_of_float_.data();
    const int count = static_cast<int>(sums_.size());
    using Scan = cub::DeviceScan;
    if (is_batched_ && exclusive_) {
      return Scan::ExclusiveSumByKey(scratch, scan_bytes_, keys, in, out, count, {}, stream_);
    }
    if (is_batched_) {
      return Scan::InclusiveSumByKey(scratch, scan_bytes_, keys, in, out, count, {}, stream_);
    }
    if (exclusive_) return Scan::ExclusiveSum(scratch, scan_bytes_, in, out, count, stream_);
    return Scan::InclusiveSum(scratch, scan_bytes_, in, out, count, stream_);
  }

  static constexpr Complex host_alpha = test_util::PipelineJob::alpha;

  Buffer x_spectra_;
  Buffer y_spectra_;
  Buffer combined_;
  test_util::DeviceBuffer<float> sums_;
  test_util::DeviceBuffer<int> signal_of_float_;
  Buffer device_alpha_;
  bool is_batched_;
  bool exclusive_;
  cudaStream_t stream_;
  test_util::CufftPlan plan_;
  test_util::CublasHandle blas_;
  std::size_t scan_bytes_ = 0;
  test_util::DeviceBuffer<std::byte> scan_scratch_;
};

}  // namespace pipeline_test
