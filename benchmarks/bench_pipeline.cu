// Measures the pipeline's upper rungs beside the chain of cuFFT, cuBLAS and CUB at its best.

#include <cublas_v2.h>
#include <cufft.h>

#include <complex>
#include <cstddef>
#include <cstdint>
#include <cub/device/device_scan.cuh>
#include <string>
#include <vector>

#include "benchmark_program.cuh"
#include "device_arrays.cuh"
#include "reference/pipeline.h"
#include "test_util.h"
#include "test_util/cublas.h"
#include "test_util/cufft.h"
#include "test_util/pipeline_job.h"
#include "warpbook/device/fused_pipeline.cuh"
#include "warpbook/device/scan.cuh"

using Floats = test_util::DeviceBuffer<float>;

constexpr float2 alpha{test_util::PipelineJob::alpha.real(), test_util::PipelineJob::alpha.imag()};

float2* pairs(const Floats& floats) { return reinterpret_cast<float2*>(floats.data()); }

class Pipelines {
 public:
  Pipelines(int n, int batch, std::uint64_t seed, cudaStream_t stream)
      : n_(n),
        batch_(batch),
        floats_(2 * n * batch),
        stream_(stream),
        x_(bench::make_array<float>(floats_, bench::Normal{seed})),
        y_(bench::make_array<float>(floats_, bench::Normal{~seed})),
        y_copy_(bench::make_array<float>(floats_, bench::Normal{~seed})),
        x_spectra_(floats_),
        spectra_(floats_),
        sums_(floats_),
        scan_scratch_(warpbook::scan_scratch_bytes<float>(floats_)) {
    WARPBOOK_CHECK(cufftPlan1d(plan_.out(), n, CUFFT_C2C, batch));
    WARPBOOK_CHECK(cufftSetStream(plan_, stream));
    WARPBOOK_CHECK(cublasCreate(blas_.out()));
    WARPBOOK_CHECK(cublasSetStream(blas_, stream));
    flat_scan();  // Given no scratch, CUB only says how much it needs.
    cub_scratch_ = test_util::DeviceBuffer<std::byte>(cub_bytes_);
    if (!warpbook::is_block_fft_length(n)) return;
    twiddles_ = test_util::DeviceBuffer<float2>(n);
    WARPBOOK_CHECK(warpbook::make_block_fft_twiddles(twiddles_.data(), n, stream));
  }

  // Its one scan runs on through every signal: less than the job, and faster than a scan by key.
  void chain() {
    WARPBOOK_CHECK(cufftExecC2C(plan_, pairs(x_), pairs(x_spectra_), CUFFT_FORWARD));
    WARPBOOK_CHECK(cufftExecC2C(plan_, pairs(y_), pairs(spectra_), CUFFT_FORWARD));
    WARPBOOK_CHECK(
        cublasCaxpy(blas_, n_ * batch_, &alpha, pairs(x_spectra_), 1, pairs(spectra_), 1));
    flat_scan();
  }

  // It adds to its own y, which stays random, so only its first run has the right result.
  void one_fft() {
    WARPBOOK_CHECK(cublasCaxpy(blas_, n_ * batch_, &alpha, pairs(x_), 1, pairs(y_copy_), 1));
    WARPBOOK_CHECK(cufftExecC2C(plan_, pairs(y_copy_), pairs(spectra_), CUFFT_FORWARD));
    WARPBOOK_CHECK(warpbook::inclusive_scan(spectra_.data(), warpbook::EqualRows(batch_, 2ULL * n_),
                                            sums_.data(), warpbook::Sum{}, scan_scratch_.data(),
                                            scan_scratch_.bytes(), stream_));
  }

  void fused() {
    WARPBOOK_CHECK(warpbook::fused_pipeline(alpha, pairs(x_), pairs(y_), n_, batch_, sums_.data(),
                                            warpbook::FusedScan::inclusive, twiddles_.data(),
                                            stream_));
  }

  // A host would take minutes over these FFTs, so the two ways through cuFFT check each other, and
  // the host scans the spectra.
  void verify() {
    chain();
    const auto chain_spectra = take(spectra_);
    sums_.poison();
    one_fft();
    const auto spectra = take(spectra_);
    const auto sums = take(sums_);
    const bool can_fuse = warpbook::is_block_fft_length(n_);
    if (can_fuse) fused();
    const auto fused_sums = can_fuse ? take(sums_) : std::vector<float>();

    for (std::ptrdiff_t first = 0; first < floats_; first += 2LL * n_) {
      const auto spectrum_in = [&](const std::vector<float>& floats) {
        const auto* const values = reinterpret_cast<const std::complex<float>*>(&floats[first]);
        return reference::Spectrum(values, values + n_);
      };
      const auto check = [&](const char* what, const std::vector<float>& all,
                             const reference::PrefixSums& exact) {
        const std::vector<float> actual(all.begin() + first, all.begin() + first + 2LL * n_);
        test_util::expect_near(what, actual, exact.sums, exact.error_bounds);
      };
      const reference::Spectrum spectrum = spectrum_in(spectra);
      // One FFT's error on one side, and on the other at most two more and an axpy's.
      const double error = 4 * reference::fft_error_bound(spectrum);
      test_util::expect_near_in_norm("spectrum", spectrum, spectrum_in(chain_spectra), error);
      const auto exact = reference::prefix_sums(spectrum, false, reference::tree_scan_order);
      check("sums by one FFT", sums, exact);
      if (can_fuse) check("fused sums", fused_sums, reference::with_input_error(exact, error));
    }
  }

 private:
  void flat_scan() {
    WARPBOOK_CHECK(cub::DeviceScan::InclusiveSum(cub_scratch_.data(), cub_bytes_, spectra_.data(),
                                                 sums_.data(), floats_, stream_));
  }

  // Poisons it for the next run.
  std::vector<float> take(Floats& result) const {
    WARPBOOK_CHECK(cudaStreamSynchronize(stream_));
    std::vector<float> values = result.to_host();
    result.poison();
    return values;
  }

  int n_;
  int batch_;
  int floats_;
  cudaStream_t stream_;
  Floats x_;
  Floats y_;
  Floats y_copy_;
  Floats x_spectra_;
  Floats spectra_;
  Floats sums_;
  test_util::DeviceBuffer<std::byte> scan_scratch_;
  test_util::DeviceBuffer<std::byte> cub_scratch_;
  std::size_t cub_bytes_ = 0;
  test_util::DeviceBuffer<float2> twiddles_;
  test_util::CufftPlan plan_;
  test_util::CublasHandle blas_;
};

void race_pipelines(benchmark::State& state, bench::Race& race, int n, int batch,
                    std::uint64_t seed) {
  const double array_bytes = test_util::bytes_of<float2>(n) * batch;
  if (!bench::fits_in_memory(state, 8 * array_bytes)) return;  // Six, and cuFFT's work area.
  test_util::require_host_memory(4 * array_bytes + test_util::bytes_of<double>(16ULL * n));
  Pipelines pipelines(n, batch, seed, race.stream());
  pipelines.verify();

  const auto chain = test_util::capture_graph(race.stream(), [&] { pipelines.chain(); });
  const auto one_fft = test_util::capture_graph(race.stream(), [&] { pipelines.one_fft(); });
  const auto replay = [&](cudaGraphExec_t graph) {
    return [graph, &race] { WARPBOOK_CHECK(cudaGraphLaunch(graph, race.stream())); };
  };
  const double bytes = 3 * array_bytes;
  if (warpbook::is_block_fft_length(n)) {
    race.run(state, bytes, [&] { pipelines.fused(); }, replay(chain));
    state.counters["one_fft_us"] = race.median_time(replay(one_fft), bytes);
  } else {
    race.run(state, bytes, replay(one_fft), replay(chain));
  }
}

int main(int argc, char** argv) {
  std::vector<bench::Case> cases;
  const auto add = [&](int n, int batch) {
    cases.push_back({test_util::concat("pipeline/c64/", n, 'x', batch),
                     [n, batch](benchmark::State& state, bench::Race& race, std::uint64_t seed) {
                       race_pipelines(state, race, n, batch, seed);
                     }});
  };
  for (int n = 16; n <= 8192; n *= 2) add(n, (n == 1024 || n == 4096 ? 1 << 26 : 1 << 24) / n);
  add(1000, 16384);
  add(100, 524288);
  add(100, 1024);
  add(100, 1);
  add(1 << 26, 1);
  add(17, 524288);
  add(17, 1024);
  return bench::run_cases(argc, argv, "Measures the fused pipeline beside the library chain.",
                          cases);
}
