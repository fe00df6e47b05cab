#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "test_util/ladder_report.h"

namespace {

using test_util::Work;
using test_util::detail::LadderReport;
using testing::HasSubstr;

LadderReport two_steps(const Work& work) {
  return {"A \"card\"", "a sum", work, {{"slow", 1000}, {"fast", 250}}, {{"the peer", 200}}};
}

TEST(LadderReport, TheTableHasRatesGainsAndShares) {
  EXPECT_EQ(two_steps(Work::bytes(1e9)).table(),
            "step         time (us)          GB/s          gain   of the peer\n"
            "slow            1000.0        1000.0                       20.0%\n"
            "fast             250.0        4000.0         4.00x         80.0%\n"
            "the peer         200.0        5000.0                      100.0%\n");
}

TEST(LadderReport, TheJsonHasEachStepAndThePeer) {
  EXPECT_EQ(two_steps(Work::flops(1e9)).json(), R"({
  "device": "A \"card\"",
  "problem": "a sum",
  "rate_unit": "TFLOP/s",
  "steps": [
    {"name": "slow", "us": 1000.000, "rate": 1},
    {"name": "fast", "us": 250.000, "rate": 4}
  ],
  "peer": "the peer",
  "peer_us": 200.000
}
)");
}

TEST(LadderReport, APeerThatCannotRunHasNoFigures) {
  LadderReport report = two_steps(Work::bytes(1e9));
  report.peer.reset();
  EXPECT_THAT(report.json(), HasSubstr("\"peer_us\": null"));
  EXPECT_THAT(report.table(), testing::Not(HasSubstr("%")));
}

}  // namespace
