#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <iostream>
#include <map>
#include <new>
#include <string>
#include <tuple>
#include <vector>

#include "runner/child_process.h"
#include "support/host_support.h"
#include "test_util/capture.h"
#include "test_util/free_host_memory.h"
#include "test_util/host_memory.h"
#include "test_util/program.h"

namespace {

using testing::HasSubstr;

using Variables = std::map<std::string, std::string>;
using Declare = std::function<void(test_util::Program&)>;

runner::Outcome run(
    std::vector<const char*> words, const std::function<void()>& body,
    const Variables& variables = {}, const Declare& declare = [](auto&) {}) {
  for (const char* name : {"CUDA_DEVICE_ORDER", "CUDA_VISIBLE_DEVICES", "WARPBOOK_SEED"}) {
    unsetenv(name);
  }
  for (const auto& [name, value] : variables) setenv(name.c_str(), value.c_str(), 1);
  words.insert(words.begin(), "sample");
  std::string input;
  test_util::Program program("Does a thing.");
  program.add_text("--input", input, "what to read", "FILE");
  declare(program);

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

TEST(Program, ThatCommandRunsOnTheSameGpuWithTheSameSeed) {
  const auto outcome = run({}, [] { throw test_util::Failure("wrong"); },
                           {{"CUDA_VISIBLE_DEVICES", "1, 2"}, {"WARPBOOK_SEED", "7"}});
  EXPECT_THAT(outcome.err, HasSubstr("with: CUDA_VISIBLE_DEVICES='1, 2' WARPBOOK_SEED=7 sample\n"));
}

TEST(Program, TheEnvironmentGivesTheSeedUnlessTheFlagDoes) {
  std::uint64_t seed = 1;
  const auto run_with = [&](const std::vector<const char*>& words, const char* variable) {
    return run(
        words, [&] { std::cout << seed; }, {{"WARPBOOK_SEED", variable}},
        [&](test_util::Program& program) { program.add_seed(seed); });
  };
  EXPECT_EQ(run_with({}, "").out, "1PASSED\n");
  EXPECT_EQ(run_with({}, "7").out, "7PASSED\n");
  EXPECT_EQ(run_with({"--seed=3"}, "7").out, "3PASSED\n");
  EXPECT_THAT(run_with({}, "0x7").err, HasSubstr("error: WARPBOOK_SEED: \"0x7\" is not"));
  EXPECT_EQ(run({}, must_not_run, {{"WARPBOOK_SEED", "abc"}}).exit_code, 2);  // It has no --seed.
}

TEST(Program, HasAVersionUnlessItDeclaresThatFlagItself) {
  EXPECT_THAT(run({"--version"}, must_not_run).out, testing::MatchesRegex("Warpbook [0-9.]+\n"));
  int version = 0;
  const auto own = run(
      {"--version=2"}, [&] { std::cout << version; }, {},
      [&](test_util::Program& program) { program.add_number("--version", version, "its own"); });
  EXPECT_EQ(own.out, "2PASSED\n");
}

TEST(FreeHostMemory, IsTheLeastOfTheMachineAndEachControlGroupAbove) {
  const support::TemporaryFolder root;
  const auto free_after = [&](const std::string& file, const std::string& text) {
    std::filesystem::create_directories(std::filesystem::path(root.path(file)).parent_path());
    std::ignore = root.write(file, text);
    return test_util::detail::free_host_memory(root.path());
  };
  EXPECT_EQ(free_after("proc/meminfo", "MemTotal: 99 kB\nMemAvailable:   10 kB\n"), 10240);
  EXPECT_EQ(free_after("proc/self/cgroup", "5:cpu:/other\n4:memory:/docker/1\n0::/job/step\n"),
            10240);
  EXPECT_EQ(free_after("sys/fs/cgroup/job/step/memory.max", "max\n"), 10240);
  EXPECT_EQ(free_after("sys/fs/cgroup/job/memory.max", "9000\n"), 9000);
  EXPECT_EQ(free_after("sys/fs/cgroup/job/memory.current", "4000\n"), 5000);
  EXPECT_EQ(
      free_after("sys/fs/cgroup/job/memory.stat", "anon 9\ninactive_file 200\nactive_file 30\n"),
      5230);
  // A container sees its own group at the root of the mount.
  EXPECT_EQ(free_after("sys/fs/cgroup/memory/memory.limit_in_bytes", "3000\n"), 3000);
  EXPECT_EQ(free_after("sys/fs/cgroup/memory/memory.usage_in_bytes", "3100\n"), 0);
  EXPECT_EQ(
      free_after("sys/fs/cgroup/memory/memory.stat", "active_file 1\ntotal_active_file 500\n"),
      400);
}

TEST(Program, AnyOtherExceptionIsExit1) {
  EXPECT_EQ(run({}, [] { throw std::out_of_range("at"); }).exit_code, 1);
}

TEST(Program, ALackOfMemorySaysWhatToLower) {
  int size = 1;
  const Declare declare = [&](auto& program) { program.add_number("--size", size, "how many"); };
  const auto allocate = [] { throw std::bad_alloc(); };
  const auto outcome = run({}, allocate, {}, declare);
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("FAILED: out of host memory (std::bad_alloc); lower --size,"));
  EXPECT_THAT(run({"--input=a.npy"}, allocate, {}, declare).err,
              HasSubstr("; lower the size of the --input file,"));
  EXPECT_THAT(run(
                  {}, [] { test_util::require_host_memory(1e30); }, {}, declare)
                  .err,
              HasSubstr("bytes free; lower --size,"));
}

TEST(Program, AnAnswerThatCannotBeWrittenIsExit1) {
  std::cout.setstate(std::ios::badbit);
  const int exit_code = run({"--version"}, must_not_run).exit_code;
  std::cout.clear();
  EXPECT_EQ(exit_code, 1);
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
