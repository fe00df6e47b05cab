#include <functional>
#include <new>
#include <string>
#include <vector>

#include "runner/child_process.h"
#include "support/host_support.h"
#include "test_util/host_memory.h"
#include "test_util/program.h"

namespace {

using testing::HasSubstr;

runner::Outcome run(std::vector<const char*> words, const std::function<void()>& body) {
  words.insert(words.begin(), "sample");
  std::string input;
  test_util::Program program("Does a thing.");
  program.add_text("--input", input, "what to read", "FILE");

  runner::Outcome outcome;
  testing::internal::CaptureStderr();
  outcome.out = test_util::capture_stdout(
      [&] { outcome.exit_code = program.run(static_cast<int>(words.size()), words.data(), body); });
  outcome.err = testing::internal::GetCapturedStderr();
  test_util::detail::verbose = false;
  return outcome;
}

void must_not_run() { ADD_FAILURE() << "the body ran"; }

TEST(Program, AFailureIsExit1WithTheCommandThatReproducesIt) {
  const auto outcome = run({"--input", "my data.npy"}, [] { throw test_util::Failure("wrong"); });
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_EQ(outcome.out, "");
  EXPECT_EQ(outcome.err, "FAILED: wrong\nreproduce with: sample --input 'my data.npy'\n");
}

TEST(Program, AnyOtherExceptionIsExit1) {
  EXPECT_EQ(run({}, [] { throw std::bad_alloc(); }).exit_code, 1);
}

TEST(Program, BadUsageIsExit2BeforeTheBodyRuns) {
  const auto outcome = run({"--devcie=1"}, must_not_run);
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("--devcie"));
}

TEST(Program, ASkipIsExit77WithItsReason) {
  const auto outcome = run({}, [] { throw test_util::Skip("no card"); });
  EXPECT_EQ(outcome.exit_code, 77);
  EXPECT_EQ(outcome.out, "");
  EXPECT_EQ(outcome.err, "SKIPPED: no card\n");
}

TEST(Program, ASizePastMemoryFailsWithBothFiguresAndDoesNotWrapAround) {
  const auto outcome =
      run({}, [] { test_util::require_host_memory(test_util::bytes_of<double>(1ULL << 61U)); });
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.err,
              testing::ContainsRegex("18446744073709551616 bytes needed, [0-9]+ bytes free"));
}

TEST(Program, ABodyThatReturnsHasPassed) {
  const auto outcome = run({}, [] { test_util::log_verbose("detail"); });
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_EQ(outcome.out, "PASSED\n");
  EXPECT_EQ(outcome.err, "");
}

TEST(Program, VerboseWritesToStderrOnly) {
  for (const char* flag : {"--verbose", "--v"}) {
    const auto outcome = run({flag}, [] { test_util::log_verbose("detail"); });
    EXPECT_EQ(outcome.out, "PASSED\n");
    EXPECT_EQ(outcome.err, "detail\n");
  }
}

TEST(Program, HelpListsEveryFlagAndRunsNothing) {
  const auto outcome = run({"--help"}, must_not_run);
  EXPECT_EQ(outcome.exit_code, 0);
  for (const char* text : {"Does a thing.", "--device N", "--verbose, --v", "--input FILE"}) {
    EXPECT_THAT(outcome.out, HasSubstr(text));
  }
}

TEST(ProgramProperty, AShellReadsTheReproducingCommandBackAsTheSameWords) {
  test_util::Random random(1);
  std::vector<std::string> words{"printf", "<%s>"};
  std::string expected;
  for (int i = 0; i < 500; ++i) {
    words.push_back(support::random_text(random, "ab '\"\\$*~#\n\t=", 6));
    expected += "<" + words.back() + ">";
  }
  EXPECT_EQ(runner::run_process({"sh", "-c", test_util::detail::shell_command(words)}).out,
            expected);
}

}  // namespace
