// Gives pipeline_libraries' result with a third of its memory traffic. The FFT is linear, so
//   alpha FFT(x) + FFT(y) = FFT(alpha x + y),
// which takes one transform; and if a signal fits in a block, the whole job takes one kernel.
//
//   nvcc -arch=sm_75 -Icommon samples/pipeline/pipeline_fused.cu -lcufft -lcublas -o pipeline_fused

#include <cublas_v2.h>
#include <cufft.h>

#include <complex>
#include <cstddef>
#include <iostream>
#include <string>
#include <vector>

#include "test_util.h"
#include "test_util/cublas.h"
#include "test_util/cufft.h"
#include "test_util/pipeline_check.h"
#include "test_util/pipeline_program.h"
#include "warpbook/device/fused_pipeline.cuh"
#include "warpbook/device/scan.cuh"

using test_util::PipelineJob;

constexpr float2 alpha{PipelineJob::alpha.real(), PipelineJob::alpha.imag()};

// `enqueue` neither allocates nor waits, so it can be captured as well as called.
template <class Enqueue>
void run(const Enqueue& enqueue, cudaStream_t stream, bool as_graph) {
  test_util::GraphExec graph;
  if (as_graph) {
    graph = test_util::capture_graph(stream, enqueue);
    WARPBOOK_CHECK(cudaGraphLaunch(graph, stream));
  } else {
    enqueue();
  }
  WARPBOOK_CHECK(cudaStreamSynchronize(stream));
}

// 24 bytes for each complex value: x and y are read, and the sums written.
void run_one_kernel(const PipelineJob& job, const float2* x, const float2* y, float* sums,
                    bool as_graph) {
  const test_util::Stream stream;
  const test_util::DeviceBuffer<float2> twiddles(job.n);
  // Once for each n: the same twiddle factors serve every launch.
  WARPBOOK_CHECK(warpbook::make_block_fft_twiddles(twiddles.data(), job.n, stream));

  const auto kind = job.exclusive ? warpbook::FusedScan::exclusive : warpbook::FusedScan::inclusive;
  const auto enqueue = [&] {
    WARPBOOK_CHECK(warpbook::fused_pipeline(alpha, x, y, job.n, job.batch, sums, kind,
                                            twiddles.data(), stream));
  };
  run(enqueue, stream, as_graph);
}

// For any n, at 56 bytes or more: 24 to combine, 16 for each pass of cuFFT, and 16 to scan. It
// leaves the spectra in y.
void run_one_fft(const PipelineJob& job, const float2* x, float2* y, float* sums, bool as_graph) {
  const test_util::Stream stream;
  auto n = static_cast<long long>(job.n);
  const auto batch = static_cast<long long>(job.batch);
  test_util::CublasHandle blas;
  WARPBOOK_CHECK(cublasCreate(blas.out()));
  WARPBOOK_CHECK(cublasSetStream(blas, stream));
  test_util::CufftPlan plan;
  std::size_t work_bytes = 0;
  WARPBOOK_CHECK(cufftCreate(plan.out()));
  WARPBOOK_CHECK(cufftMakePlanMany64(plan, 1, &n, nullptr, 1, n, nullptr, 1, n, CUFFT_C2C, batch,
                                     &work_bytes));
  WARPBOOK_CHECK(cufftSetStream(plan, stream));

  const auto* const spectra = reinterpret_cast<const float*>(y);
  const warpbook::EqualRows rows(job.batch, 2 * job.n);  // Each signal is a row.
  const test_util::DeviceBuffer<std::byte> scratch(warpbook::scan_scratch_bytes<float>(rows));
  const auto enqueue = [&] {
    WARPBOOK_CHECK(cublasCaxpy_64(blas, n * batch, &alpha, x, 1, y, 1));
    WARPBOOK_CHECK(cufftExecC2C(plan, y, y, CUFFT_FORWARD));
    if (job.exclusive) {
      WARPBOOK_CHECK(warpbook::exclusive_scan(spectra, rows, sums, warpbook::Sum{}, /*initial=*/0,
                                              scratch.data(), scratch.bytes(), stream));
    } else {
      WARPBOOK_CHECK(warpbook::inclusive_scan(spectra, rows, sums, warpbook::Sum{}, scratch.data(),
                                              scratch.bytes(), stream));
    }
  };
  run(enqueue, stream, as_graph);
}

int main(int argc, char** argv) {
  test_util::PipelineProgram program(
      "Runs the pipeline in one kernel, or for other lengths with one FFT.");
  bool as_graph = false;
  program.add_switch("--graph", as_graph, "capture the work in a CUDA graph and replay that");

  return program.run(argc, argv, [&] {
    const PipelineJob& job = program.read_job();
    const bool is_fused = warpbook::is_block_fft_length(job.n);
    // x, y, and cuFFT's work area.
    program.start_job(/*device_arrays=*/is_fused ? 2 : 3);

    // std::complex<float> and float2 are both two floats: real, then imaginary.
    const test_util::DeviceBuffer<std::complex<float>> x(job.x);
    const test_util::DeviceBuffer<std::complex<float>> y(job.y);
    auto* const x_pairs = reinterpret_cast<float2*>(x.data());
    auto* const y_pairs = reinterpret_cast<float2*>(y.data());
    auto* const sums = reinterpret_cast<float*>(x.data());  // They take the place of x.

    test_util::log_verbose(is_fused ? "one kernel" : "cuBLAS, one cuFFT and warpbook's scan");
    test_util::Signals spectra;  // The one kernel never stores them.
    if (is_fused) {
      run_one_kernel(job, x_pairs, y_pairs, sums, as_graph);
    } else {
      run_one_fft(job, x_pairs, y_pairs, sums, as_graph);
      spectra = y.to_host();
    }

    const std::vector<float> host_sums = x.to_host<float>();
    const std::string last = test_util::check_fused_pipeline(job, spectra, host_sums);
    std::cout << "n = " << job.n << ", batch = " << job.batch << "\nlast value: " << last << '\n';
    program.save_sums(host_sums);
  });
}
