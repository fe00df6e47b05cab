// The pipeline's tolerances must be tight enough to notice one wrong value in any stage.

#include <complex>
#include <limits>
#include <string>

#include "support/host_support.h"
#include "test_util/pipeline_check.h"

namespace {

using testing::HasSubstr;

class PipelineCheck : public testing::Test {
 protected:
  // Starts from right results, rounded to float.
  PipelineCheck() {
    job.n = 100;
    job.batch = 2;
    job.draw_signals(1);
    const reference::Fft fft(job.n);
    for (std::size_t first = 0; first < job.x.size(); first += job.n) {
      const reference::Spectrum x = fft(&job.x[first]);
      const reference::Spectrum y = fft(&job.y[first]);
      float sum = 0;
      for (std::size_t k = 0; k < job.n; ++k) {
        const auto x_value = stages.x_spectra.emplace_back(x[k]);
        const auto y_value = stages.y_spectra.emplace_back(y[k]);
        stages.combined.push_back(test_util::PipelineJob::alpha * x_value + y_value);
        stages.sums.push_back(sum += stages.combined.back().real());
        stages.sums.push_back(sum += stages.combined.back().imag());
      }
    }
  }

  [[nodiscard]] std::string failure() const {
    return support::thrown<test_util::Failure>(
        [&] { test_util::check_pipeline(job, stages, reference::tiled_scan_order); });
  }

  test_util::PipelineJob job;
  test_util::PipelineStages stages;
};

TEST_F(PipelineCheck, NoticesTheFirstFft) {
  stages.x_spectra[150] += 0.001F;
  EXPECT_THAT(failure(), HasSubstr("FFT(x) of signal 1"));
}

TEST_F(PipelineCheck, NoticesTheSecondFft) {
  stages.y_spectra[0] = std::numeric_limits<float>::quiet_NaN();
  EXPECT_THAT(failure(), HasSubstr("FFT(y) of signal 0"));
}

TEST_F(PipelineCheck, NoticesTheAxpy) {
  stages.combined[99] += 0.002F;
  EXPECT_THAT(failure(), HasSubstr("axpy of signal 0"));
}

TEST_F(PipelineCheck, NoticesTheScan) {
  stages.sums.back() += 0.05F;
  EXPECT_THAT(failure(), HasSubstr("scan of signal 1: 1 of 200"));
}

TEST_F(PipelineCheck, NoticesTheWrongKindOfScan) {
  job.exclusive = true;
  EXPECT_THAT(failure(), HasSubstr("scan of signal 0"));
}

TEST_F(PipelineCheck, NoticesAFusedPipelineWithOrWithoutItsSpectra) {
  const auto fused_failure = [&](const test_util::Signals& combined) {
    return support::thrown<test_util::Failure>(
        [&] { test_util::check_fused_pipeline(job, combined, stages.sums); });
  };
  EXPECT_EQ(fused_failure({}), "(nothing thrown)");
  EXPECT_EQ(fused_failure(stages.combined), "(nothing thrown)");
  stages.sums.back() += 0.05F;
  EXPECT_THAT(fused_failure({}), HasSubstr("scan of signal 1: 1 of 200"));
  stages.combined[99] += 0.002F;
  EXPECT_THAT(fused_failure(stages.combined), HasSubstr("axpy of signal 0"));
}

TEST_F(PipelineCheck, PassesRightResults) { EXPECT_EQ(failure(), "(nothing thrown)"); }

}  // namespace
