// What test.node.every_multiprocessor concludes from where its blocks ran.

#include <sstream>
#include <string>

#include "runner/program_output.h"
#include "support/host_support.h"
#include "support/multiprocessors.h"
#include "test_util/errors.h"

namespace {

using testing::StartsWith;

class Tally : public testing::Test {
 public:
  Tally() {
    for (const unsigned id : {0, 2, 40}) tally.add({id, id}, "");
  }

  std::string failure() {
    return support::thrown<test_util::Failure>([&] { tally.conclude(err); });
  }

  runner::CasesNotRun reported() const { return runner::cases_not_run({0, 0, "", err.str()}); }

  support::MultiprocessorTally tally{"scan", 5};
  std::ostringstream err;
};

TEST_F(Tally, SaysHowManyItReached) {
  for (const unsigned id : {2, 7, 8}) tally.add({id, id}, "");
  EXPECT_TRUE(tally.has_reached_all());
  tally.conclude(err);
  EXPECT_EQ(err.str(), "scan: reached 5 of 5 multiprocessors\n");
}

TEST_F(Tally, MissingSomeIsReportedAndIsNoFailure) {
  tally.add({7, 8}, "");  // A block that moved has tested neither in full.
  EXPECT_FALSE(tally.has_reached_all());
  tally.conclude(err);
  EXPECT_THAT(err.str(), StartsWith("scan: reached 3 of 5 multiprocessors\n"));
  EXPECT_EQ(reported(), (runner::CasesNotRun{{"multiprocessors that scan did not reach", 2}}));
}

TEST_F(Tally, NamesOneThatIsWrongOnlySometimes) {
  tally.add({40, 40}, "first");
  tally.add({40, 40}, "second");
  tally.add({40, 40}, "");
  EXPECT_EQ(failure(), "multiprocessor 40 differs\n  first");
}

TEST_F(Tally, BlamesBothHomesOfABlockThatMovedUnlessOneIsKnownToBeWrong) {
  tally.add({0, 2}, "moved");
  tally.add({40, 0}, "moved");
  tally.add({40, 40}, "stayed");
  EXPECT_THAT(failure(), StartsWith("multiprocessors 0 or 2, 40 differ\n"));
}

}  // namespace
