// warpbook::fused_pipeline is right at each length and around each block's share of a batch, and is
// about as accurate as the library chain.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "device/pipeline/chain.cuh"
#include "device/pipeline/random_signals.h"
#include "reference/fft.h"
#include "reference/pipeline.h"
#include "support/guarded.h"
#include "support/refusal.h"
#include "support/suite.h"
#include "test_util.h"
#include "test_util/pipeline_check.h"
#include "warpbook/device/fused_pipeline.cuh"

namespace {

using pipeline_test::Complex;
using pipeline_test::random_job;
using support::Guarded;
using test_util::concat;
using test_util::DeviceBuffer;
using test_util::PipelineJob;
using warpbook::FusedScan;

constexpr float2 alpha{PipelineJob::alpha.real(), PipelineJob::alpha.imag()};

enum class Into : char { x, y, own_array };

// The arrays are aligned to 8 bytes and no more.
std::vector<float> run_fused(const PipelineJob& job, Into into = Into::own_array) {
  const std::size_t count = job.x.size();
  const Guarded<Complex> arrays[] = {{count, 1}, {count, 1}, {count, 1}};
  const auto pairs = [&](Into which) {
    return reinterpret_cast<float2*>(arrays[static_cast<int>(which)].data());
  };
  arrays[0].copy_from(job.x);
  arrays[1].copy_from(job.y);
  const DeviceBuffer<float2> twiddles(job.n);
  WARPBOOK_CHECK(warpbook::make_block_fft_twiddles(twiddles.data(), job.n));
  WARPBOOK_CHECK(warpbook::fused_pipeline(
      alpha, pairs(Into::x), pairs(Into::y), job.n, job.batch,
      reinterpret_cast<float*>(pairs(into)),
      job.exclusive ? FusedScan::exclusive : FusedScan::inclusive, twiddles.data()));
  if (into != Into::x) test_util::expect_equal("x, unchanged", arrays[0].to_host(), job.x);
  if (into != Into::y) test_util::expect_equal("y, unchanged", arrays[1].to_host(), job.y);
  const std::vector<Complex> sums = arrays[static_cast<int>(into)].to_host();
  const auto* const first = reinterpret_cast<const float*>(sums.data());
  return {first, first + 2 * count};
}

// A block takes a power of two of signals, and 2,048 values at most unless it takes one.
void check_batches(std::size_t n, bool exclusive, std::uint64_t seed) {
  for (std::size_t share = 2; share == 2 || share * n <= 2048; share *= 2) {
    for (const std::size_t batch : {share - 1, share, share + 1}) {
      const PipelineJob job = random_job(n, batch, exclusive, seed);
      const std::vector<float> sums = run_fused(job);
      test_util::check_fused_pipeline(job, {}, sums);
      test_util::expect_equal("sums in place", run_fused(job, exclusive ? Into::x : Into::y), sums);
    }
  }
}

// A signal that is all NaN must not reach its neighbours in the block.
void check_signals_stay_apart(std::size_t n, std::uint64_t seed) {
  PipelineJob job = random_job(n, 3, false, seed);
  std::vector<float> clean = run_fused(job);
  job.x[n] = std::nanf("");
  std::vector<float> sums = run_fused(job, Into::x);
  test_util::expect("the middle signal's last sum is NaN", std::isnan(sums[4 * n - 1]));
  for (auto* each : {&clean, &sums}) each->erase(each->begin() + 2 * n, each->begin() + 4 * n);
  test_util::expect_equal("the other signals' sums", sums, clean);
}

// Over enough signals that both errors are steady to a few per cent.
void check_accuracy(std::size_t n, std::uint64_t seed) {
  const PipelineJob job = random_job(n, 64 + 16384 / n, false, seed);
  const reference::Fft fft(n);
  std::vector<double> exact;
  for (std::size_t first = 0; first < job.x.size(); first += n) {
    const auto spectrum =
        reference::axpy(PipelineJob::alpha, fft(&job.x[first]), fft(&job.y[first]));
    const auto sums = reference::prefix_sums(spectrum, false, reference::any_scan_order).sums;
    exact.insert(exact.end(), sums.begin(), sums.end());
  }
  const auto error_of = [&](const std::vector<float>& sums) {
    double squares = 0;
    for (std::size_t i = 0; i < exact.size(); ++i) squares += std::pow(sums[i] - exact[i], 2);
    return std::sqrt(squares);
  };

  const test_util::Stream stream;
  pipeline_test::Chain chain(job, stream);
  chain.enqueue();
  const test_util::PipelineStages stages = chain.results();
  // A bad chain excuses nothing.
  test_util::check_pipeline(job, stages, reference::tiled_scan_order);
  const double ratio = error_of(run_fused(job)) / error_of(stages.sums);
  test_util::expect(concat("the error is at most twice the chain's: ", ratio), ratio <= 2);
}

void check_refusals() {
  constexpr std::size_t n = 16;
  const std::vector<Complex> ones(4 * n + 1, 1);
  const DeviceBuffer<Complex> memory(ones);
  auto* const x = reinterpret_cast<float2*>(memory.data());
  float2* const y = x + n;
  float2* const twiddles = x + 2 * n;
  auto* const sums = reinterpret_cast<float*>(x + 3 * n);
  const auto run = [](const float2* from_x, const float2* from_y, std::uint64_t length,
                      std::uint64_t batch, float* to, const float2* factors) {
    return warpbook::fused_pipeline(alpha, from_x, from_y, length, batch, to, FusedScan::inclusive,
                                    factors);
  };
  using support::expect_refused;
  expect_refused("another length", run(x, y, 15, 1, sums, twiddles));
  expect_refused("null twiddles", run(x, y, n, 1, sums, nullptr));
  expect_refused("a batch that overflows", run(x, y, n, std::uint64_t{1} << 60U, sums, twiddles));
  WARPBOOK_CHECK(run(nullptr, nullptr, n, 0, nullptr, nullptr));
  test_util::expect_equal("the untouched memory", memory.to_host(), ones);
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks warpbook::fused_pipeline against double precision.");
  for (std::size_t n = 1; n <= 8192; ++n) {
    if (!warpbook::is_block_fft_length(n)) continue;
    suite.add(concat(n, "/inclusive"), [&suite, n] { check_batches(n, false, suite.seed()); });
    suite.add(concat(n, "/exclusive"), [&suite, n] { check_batches(n, true, suite.seed()); });
    suite.add(concat(n, "/signals_stay_apart"),
              [&suite, n] { check_signals_stay_apart(n, suite.seed()); });
    suite.add(concat(n, "/accuracy"), 64 * n + 32768,
              [&suite, n] { check_accuracy(n, suite.seed()); });
  }
  suite.add("refusals", check_refusals);
  return suite.run(argc, argv);
}
