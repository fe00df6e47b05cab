// cuFFT, cuBLAS and CUB give the right result at each stage, and keep to their stream.

#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "device/pipeline/chain.cuh"
#include "device/pipeline/random_signals.h"
#include "reference/pipeline.h"
#include "support/suite.h"
#include "test_util.h"
#include "test_util/pipeline_check.h"

namespace {

using pipeline_test::Buffer;
using pipeline_test::Chain;
using pipeline_test::Complex;
using test_util::concat;
using test_util::PipelineJob;

void check_results(const PipelineJob& job, const Chain& chain) {
  test_util::check_pipeline(job, chain.results(), reference::tiled_scan_order);
}

void check_once(const PipelineJob& job) {
  const test_util::Stream stream;
  Chain chain(job, stream);
  chain.enqueue();
  check_results(job, chain);
}

// Answers from pencil and paper, which need no reference FFT.
void check_known_answer(const PipelineJob& job, const reference::Spectrum& x,
                        const reference::Spectrum& y) {
  const test_util::Stream stream;
  Chain chain(job, stream);
  chain.enqueue();
  const test_util::PipelineStages stages = chain.results();
  test_util::expect_near_in_norm("FFT(x)", stages.x_spectra, x, reference::fft_error_bound(x));
  test_util::expect_near_in_norm("FFT(y)", stages.y_spectra, y, reference::fft_error_bound(y));

  const auto scan = reference::with_input_error(
      reference::prefix_sums(reference::axpy(PipelineJob::alpha, x, y), job.exclusive,
                             reference::tiled_scan_order),
      reference::axpy_error_bound(PipelineJob::alpha, x, y));
  test_util::expect_near("scan", stages.sums, scan.sums, scan.error_bounds);
}

// An impulse at 0 has its height at every frequency.
void check_impulse(PipelineJob job) {
  job.x.assign(job.n, 0);
  job.y.assign(job.n, 0);
  job.x[0] = 1;
  job.y[0] = {0, -2};
  check_known_answer(job, reference::Spectrum(job.n, 1), reference::Spectrum(job.n, {0, -2}));
}

// A pure tone has n at its own frequency, and nothing elsewhere. An inverse FFT would mirror it.
void check_tone(PipelineJob job) {
  const auto n = static_cast<double>(job.n);
  const auto make_tone = [&](test_util::Signals& signal, std::size_t frequency) {
    for (std::size_t i = 0; i < job.n; ++i) {
      const auto turns = static_cast<double>(i * frequency % job.n) / n;
      signal[i] = Complex(std::polar(1.0, 2 * M_PI * turns));
    }
    reference::Spectrum spectrum(job.n);
    spectrum[frequency] = n;
    return spectrum;
  };
  const reference::Spectrum x = make_tone(job.x, 3);
  const reference::Spectrum y = make_tone(job.y, job.n / 3);
  check_known_answer(job, x, y);
}

__global__ void idle(long long cycles) {
  const long long start = clock64();
  while (clock64() - start < cycles) __nanosleep(1000);
}

// The inputs, and alpha on the device, are NaN until a slow kernel ahead in the stream has ended.
// A stage that did not wait for it would read those.
void check_slow_producer(const PipelineJob& job) {
  const test_util::Stream stream;
  Chain chain(job, stream);
  // Loading a kernel may wait for the whole device, which would hide a stage on the wrong stream.
  idle<<<1, 1, 0, stream>>>(0);
  chain.enqueue(CUBLAS_POINTER_MODE_DEVICE);
  support::finish_kernels();

  const Buffer x(job.x);
  const Buffer y(job.y);
  const Buffer alpha(std::vector<Complex>(1, PipelineJob::alpha));
  const std::pair<const Buffer*, Buffer*> copies[] = {
      {&x, &chain.x}, {&y, &chain.y}, {&alpha, &chain.device_alpha()}};
  const test_util::Event idle_ended;

  // From about 50 ms up, until the host wins the race that this case needs it to win.
  for (long long cycles = 100'000'000; cycles < 2'000'000'000; cycles *= 4) {
    for (const auto& [from, to] : copies) to->poison();
    chain.poison_outputs();
    idle<<<1, 1, 0, stream>>>(cycles);
    WARPBOOK_CHECK(cudaGetLastError());
    WARPBOOK_CHECK(cudaEventRecord(idle_ended, stream));
    for (const auto& [from, to] : copies) {
      WARPBOOK_CHECK(
          cudaMemcpyAsync(to->data(), from->data(), to->bytes(), cudaMemcpyDeviceToDevice, stream));
    }
    chain.enqueue(CUBLAS_POINTER_MODE_DEVICE);
    const bool enqueued_in_time = cudaEventQuery(idle_ended) == cudaErrorNotReady;
    check_results(job, chain);
    if (enqueued_in_time) return;
  }
  throw support::CannotRun("launches block the host, so nothing can queue behind a producer");
}

// The second run swaps x and y, so that nothing kept from the first can pass.
template <class Enqueue>
void check_twice(PipelineJob job, Chain& chain, const Enqueue& enqueue) {
  for (int run = 0; run < 2; ++run) {
    chain.x.copy_from(job.x);
    chain.y.copy_from(job.y);
    chain.poison_outputs();
    enqueue();
    check_results(job, chain);
    std::swap(job.x, job.y);
  }
}

template <cublasPointerMode_t AlphaMode>
void check_plan_twice(const PipelineJob& job) {
  const test_util::Stream stream;
  Chain chain(job, stream);
  check_twice(job, chain, [&] { chain.enqueue(AlphaMode); });
}

template <cublasPointerMode_t AlphaMode>
void check_graph_twice(const PipelineJob& job) {
  const test_util::Stream stream;
  Chain chain(job, stream);
  const auto graph = test_util::capture_graph(stream, [&] { chain.enqueue(AlphaMode); });
  check_twice(job, chain, [&] { WARPBOOK_CHECK(cudaGraphLaunch(graph, stream)); });
}

// A case for each scan, on random signals.
template <class Check>
void add(support::Suite& suite, const char* name, std::size_t n, std::size_t batch, Check check) {
  for (const bool exclusive : {false, true}) {
    suite.add(concat(name, "/n=", n, "/batch=", batch, exclusive ? "/exclusive" : "/inclusive"),
              n * batch,
              [=, &suite] { check(pipeline_test::random_job(n, batch, exclusive, suite.seed())); });
  }
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks each stage of the pipeline through cuFFT, cuBLAS and CUB.");
  for (const int n : {1, 2, 100, 3, 127, 1009, 65537, 64, 1024, 4096, 1 << 15, 1 << 20}) {
    add(suite, "random", n, 1, check_once);
  }
  using Shapes = std::vector<std::pair<int, int>>;
  for (const auto& [n, batch] : Shapes{{1, 1000}, {2, 3}, {100, 7}, {1009, 33}, {4096, 64}}) {
    add(suite, "random", n, batch, check_once);
  }
  for (const int n : {100, 1009, 4096}) {
    add(suite, "impulse", n, 1, check_impulse);
    add(suite, "tone", n, 1, check_tone);
  }
  for (const auto& [n, batch] : Shapes{{100, 1}, {4096, 3}}) {
    add(suite, "slow_producer", n, batch, check_slow_producer);
    add(suite, "plan_twice/host_alpha", n, batch, check_plan_twice<CUBLAS_POINTER_MODE_HOST>);
    add(suite, "plan_twice/device_alpha", n, batch, check_plan_twice<CUBLAS_POINTER_MODE_DEVICE>);
    add(suite, "graph_twice/host_alpha", n, batch, check_graph_twice<CUBLAS_POINTER_MODE_HOST>);
    add(suite, "graph_twice/device_alpha", n, batch, check_graph_twice<CUBLAS_POINTER_MODE_DEVICE>);
  }
  return suite.run(argc, argv);
}
