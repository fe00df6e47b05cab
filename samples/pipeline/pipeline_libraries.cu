// Chains cuFFT, cuBLAS and CUB on the same device buffers and one stream:
//   x <- FFT(x), y <- FFT(y);   y <- alpha x + y;   x <- the prefix sums of y, seen as floats.
//
//   nvcc -Icommon samples/pipeline/pipeline_libraries.cu -lcufft -lcublas -o pipeline_libraries

#include <cublas_v2.h>
#include <cufft.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <climits>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <cub/device/device_scan.cuh>
#include <iostream>
#include <string>

#include "test_util.h"
#include "test_util/cublas.h"
#include "test_util/cufft.h"
#include "test_util/pipeline_check.h"
#include "test_util/pipeline_program.h"

// Says which signal a float belongs to. A by-key scan starts afresh wherever that changes.
struct SignalOf {
  std::int64_t floats_per_signal;
  __host__ __device__ std::int64_t operator()(std::int64_t i) const {
    return i / floats_per_signal;
  }
};

// Plans and allocates once, so that each stage only enqueues work and can be captured in a graph.
class Pipeline {
 public:
  // std::complex<float>, cufftComplex and cuComplex are all two floats: real, then imaginary.
  Pipeline(const test_util::PipelineJob& job, void* x, void* y, cudaStream_t stream)
      : n_(static_cast<long long>(job.n)),
        batch_(static_cast<long long>(job.batch)),
        exclusive_(job.exclusive),
        x_(static_cast<cuComplex*>(x)),
        y_(static_cast<cuComplex*>(y)),
        stream_(stream) {
    std::size_t work_bytes = 0;
    WARPBOOK_CHECK(cufftCreate(plan_.out()));
    WARPBOOK_CHECK(cufftMakePlanMany64(plan_, 1, &n_, nullptr, 1, n_, nullptr, 1, n_, CUFFT_C2C,
                                       batch_, &work_bytes));
    WARPBOOK_CHECK(cublasCreate(blas_.out()));
    // A library that is not told the stream uses the default one, and races with the others.
    WARPBOOK_CHECK(cufftSetStream(plan_, stream));
    WARPBOOK_CHECK(cublasSetStream(blas_, stream));

    WARPBOOK_CHECK(scan(nullptr));  // Given no scratch, CUB only says how much it needs.
    scan_scratch_ = test_util::DeviceBuffer<std::byte>(scan_bytes_);
  }

  void enqueue_ffts() {
    WARPBOOK_CHECK(cufftExecC2C(plan_, x_, x_, CUFFT_FORWARD));
    WARPBOOK_CHECK(cufftExecC2C(plan_, y_, y_, CUFFT_FORWARD));
  }

  // The stream orders the stages, so nothing waits or returns to the host between them.
  void enqueue_all() {
    enqueue_ffts();
    const cuComplex alpha{test_util::PipelineJob::alpha.real(),
                          test_util::PipelineJob::alpha.imag()};
    WARPBOOK_CHECK(cublasCaxpy_64(blas_, n_ * batch_, &alpha, x_, 1, y_, 1));
    WARPBOOK_CHECK(scan(scan_scratch_.data()));
  }

 private:
  cudaError_t scan(void* scratch) {
    const auto* in = reinterpret_cast<const float*>(y_);
    auto* out = reinterpret_cast<float*>(x_);
    const std::int64_t count = 2 * n_ * batch_;
    using cub::DeviceScan;
    if (batch_ == 1) {
      return exclusive_ ? DeviceScan::ExclusiveSum(scratch, scan_bytes_, in, out, count, stream_)
                        : DeviceScan::InclusiveSum(scratch, scan_bytes_, in, out, count, stream_);
    }
    // The keys are worked out as they are read, and take no memory.
    const auto keys = thrust::make_transform_iterator(thrust::counting_iterator<std::int64_t>(0),
                                                      SignalOf{2 * n_});
    const cuda::std::equal_to<> same_signal;
    return exclusive_ ? DeviceScan::ExclusiveSumByKey(scratch, scan_bytes_, keys, in, out, count,
                                                      same_signal, stream_)
                      : DeviceScan::InclusiveSumByKey(scratch, scan_bytes_, keys, in, out, count,
                                                      same_signal, stream_);
  }

  long long n_;
  long long batch_;
  bool exclusive_;
  cuComplex* x_;
  cuComplex* y_;
  cudaStream_t stream_;
  test_util::CufftPlan plan_;
  test_util::CublasHandle blas_;
  std::size_t scan_bytes_ = 0;
  test_util::DeviceBuffer<std::byte> scan_scratch_;
};

test_util::PipelineStages run_stages(const test_util::PipelineJob& job, bool as_graph) {
  test_util::DeviceBuffer<std::complex<float>> x(job.x);
  test_util::DeviceBuffer<std::complex<float>> y(job.y);
  const test_util::Stream stream;
  Pipeline pipeline(job, x.data(), y.data(), stream);
  test_util::PipelineStages stages;

  // The later stages overwrite both spectra, so the FFTs run once by themselves to be checked.
  pipeline.enqueue_ffts();
  WARPBOOK_CHECK(cudaStreamSynchronize(stream));
  stages.x_spectra = x.to_host();
  stages.y_spectra = y.to_host();
  x.copy_from(job.x);
  y.copy_from(job.y);

  if (as_graph) {
    const auto graph = test_util::capture_graph(stream, [&] { pipeline.enqueue_all(); });
    WARPBOOK_CHECK(cudaGraphLaunch(graph, stream));
  } else {
    pipeline.enqueue_all();
  }
  WARPBOOK_CHECK(cudaStreamSynchronize(stream));
  stages.combined = y.to_host();
  stages.sums = x.to_host<float>();
  return stages;
}

// Before CCCL 2.8, so in CUDA 12.8, a by-key scan takes an int and would narrow our count.
void check_batch_size(const test_util::PipelineJob& job) {
  constexpr std::size_t most = INT_MAX / 2;
  if (CUB_VERSION >= 200800 || job.batch == 1 || job.n <= most / job.batch) return;
  throw test_util::UsageError(
      test_util::concat("--size times --batch: with this CCCL a batch holds at most ", most,
                        " complex values; use a smaller batch, or build with CCCL 2.8 or later"));
}

int main(int argc, char** argv) {
  test_util::PipelineProgram program(
      "Runs two FFTs, an axpy and a scan with cuFFT, cuBLAS and CUB.");
  bool as_graph = false;
  program.add_switch("--graph", as_graph, "capture the stages in a CUDA graph and replay that");

  return program.run(argc, argv, [&] {
    const test_util::PipelineJob& job = program.read_job();
    check_batch_size(job);
    program.start_job(/*device_arrays=*/3);  // x, y, cuFFT's work area.

    const test_util::PipelineStages stages = run_stages(job, as_graph);
    const std::string last = test_util::check_pipeline(job, stages, reference::tiled_scan_order);
    std::cout << "n = " << job.n << ", batch = " << job.batch << "\nlast value: " << last << '\n';
    program.save_sums(stages.sums);
  });
}
