// The conformance programs' list of cases, and the verdict on a known defect.

#include <cstdint>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

#include "support/cases.h"
#include "support/host_support.h"
#include "support/known_defect.h"
#include "test_util/errors.h"

namespace {

using support::thrown;
using test_util::Failure;
using testing::ElementsAre;
using testing::HasSubstr;

class CasesTest : public testing::Test {
 public:
  CasesTest() {
    cases.add("a/wrong", [] { throw Failure("2 + 2 is not 5"); });
    cases.add("b/small", 10, [this] { ran.emplace_back("small"); });
    cases.add("b/large", 11, [this] { ran.emplace_back("large"); });
    cases.add("b/this_card", [] { throw support::CannotRun("too little memory"); });
    cases.add_not_run("b/never", "it would hang");
  }

  void run(const support::Selection& selection) {
    cases.run(selection, out, err, [this](const std::string& name, const std::string& message) {
      failures.push_back(name + ": " + message);
      return can_go_on;
    });
  }

  support::Cases cases;
  bool can_go_on = true;
  std::vector<std::string> ran;
  std::vector<std::string> failures;
  std::ostringstream out;
  std::ostringstream err;
};

TEST_F(CasesTest, GoesOnAfterAFailureAndFailsAtTheEnd) {
  EXPECT_EQ(thrown<Failure>([&] { run({}); }), "1 of 5 cases");
  EXPECT_THAT(failures, ElementsAre("a/wrong: 2 + 2 is not 5"));
  EXPECT_THAT(ran, ElementsAre("small", "large"));
  EXPECT_EQ(out.str(), "5 cases\n  1 not run: it would hang\n");
}

TEST_F(CasesTest, BlamesNoLaterCaseForALostContext) {
  can_go_on = false;
  EXPECT_EQ(thrown<Failure>([&] { run({}); }), "1 of 5 cases");
  EXPECT_TRUE(ran.empty());
  EXPECT_THAT(err.str(), HasSubstr("3 not run here: the CUDA context was lost in a/wrong"));
}

TEST_F(CasesTest, AWholeNameChoosesOneCase) {
  cases.add("small", [] {});
  EXPECT_EQ(cases.list({"small"}), "small\n");
}

TEST_F(CasesTest, KeepsWhatDependsOnTheCardOrTheSizeOffStdout) {
  run({"b/", 10});
  EXPECT_THAT(ran, ElementsAre("small"));
  EXPECT_EQ(out.str(), "4 cases\n  1 not run: it would hang\n");
  EXPECT_EQ(err.str(),
            "1 passed, 0 failed, 3 not run\n  1 not run here: larger than --size\n"
            "  1 not run here: too little memory\n");
}

TEST_F(CasesTest, RunningNothingIsNoPass) {
  EXPECT_EQ(thrown<test_util::Skip>([&] { run({"never"}); }), "it would hang");
  EXPECT_EQ(thrown<test_util::Skip>([&] { run({"this_card"}); }), "too little memory");
  EXPECT_THAT(thrown<test_util::UsageError>([&] { run({"absent"}); }),
              HasSubstr("name of any case"));
}

TEST_F(CasesTest, ListsWithoutRunning) {
  EXPECT_EQ(cases.list({"b/"}),
            "b/small\nb/large\nb/this_card\nb/never  (not run: it would hang)\n");
  EXPECT_EQ(cases.list({"large", 10}), "b/large  (not run: larger than --size)\n");
  EXPECT_TRUE(ran.empty());
}

TEST(DeviceMemory, ASmallCardLeavesACaseOutAndAFilledOneFails) {
  using test_util::detail::require_room;
  constexpr std::uint64_t gib = 1ULL << 30U;
  EXPECT_NO_THROW(require_room(16 * gib, 16 * gib, 17 * gib));
  for (const std::uint64_t total : {1 * gib, 8 * gib, 17 * gib}) {
    EXPECT_THROW(require_room(16 * gib, total / 2, total), support::CannotRun);
  }
  EXPECT_THAT(thrown<Failure>([] { require_room(16 * gib, 3 * gib, 80 * gib); }),
              HasSubstr("only 3072 of this GPU's 81920 MiB are free"));
}

std::string verdict_on(int actual, bool is_described_fault) {
  const std::ostringstream text;
  std::streambuf* const original = std::cerr.rdbuf(text.rdbuf());
  const std::string error =
      thrown<Failure>([&] { support::judge_defect(9, actual, 260, is_described_fault); });
  std::cerr.rdbuf(original);
  return text.str().empty() ? error : text.str();
}

TEST(KnownDefect, AnotherWrongResultFails) {
  EXPECT_THAT(verdict_on(5, false), HasSubstr("neither right nor known defect 9"));
}

TEST(KnownDefect, SaysWhichOfTheTwoItSaw) {
  EXPECT_EQ(verdict_on(4, true), "known defect 9: present\n");
  EXPECT_EQ(verdict_on(260, false), "known defect 9: mended\n");
  // A fault may be loosely described.
  EXPECT_EQ(verdict_on(260, true), "known defect 9: mended\n");
}

}  // namespace
