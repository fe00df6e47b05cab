// The runner as a process, by itself and under a real CTest.

#include <chrono>
#include <filesystem>
#include <map>
#include <set>
#include <sstream>
#include <string>

#include "runner/child_process.h"
#include "runner/verdict.h"
#include "runner/visible_devices.h"
#include "support/host_support.h"

namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Runner : public testing::Test {
 protected:
  [[nodiscard]] runner::Outcome run(const std::string& script,
                                    const std::string& flag = "--exit-code=0") const {
    const std::string expected = folder.write("x.stdout", "PASSED\r\n");
    return runner::run_process({RUNNER, "--stdout", expected, flag, "--", "sh", "-c", script});
  }

  [[nodiscard]] runner::Outcome ctest(const std::string& tests,
                                      const std::string& variable = "WARPBOOK_SEED=") const {
    const auto configured = runner::run_process({CMAKE, "-G", GENERATOR, "-S", FIXTURE, "-B",
                                                 folder.path(), std::string("-DRUNNER=") + RUNNER});
    EXPECT_EQ(configured.exit_code, 0) << configured.err;
    return runner::run_process(
        {"env", "CUDA_VISIBLE_DEVICES=5,GPU-8932f937", "WARPBOOK_REQUIRE_GPU=0", "STAND_IN_GPUS=2",
         std::string("LD_LIBRARY_PATH=") + STAND_IN_DRIVER, variable, CTEST, "--test-dir",
         folder.path(), "--output-on-failure", "-j7", "-R", tests});
  }

  support::TemporaryFolder folder;
};

TEST_F(Runner, FailsRightOutputWithExit1) {
  const auto outcome = run("echo PASSED; exit 1");
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("exit code 1, expected 0"));
}

TEST_F(Runner, FailsRightOutputEndedByASignal) {
  const auto outcome = run("echo PASSED; kill -KILL $$");
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("ended by signal 9"));
}

TEST_F(Runner, FailsWrongOutputAndShowsTheDiffAndStderr) {
  const auto outcome = run("echo PASSED >&2; echo surprise");
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.err, testing::StartsWith("PASSED\n"));
  EXPECT_THAT(outcome.err, HasSubstr("\n- \"PASSED\" (expected 1, got 0)\n+ \"surprise\""));
}

TEST_F(Runner, FailsWithoutTheExpectedRefusal) {
  EXPECT_EQ(run("echo PASSED", "--exit-code=2").exit_code, 1);
  EXPECT_EQ(run("echo PASSED; echo other >&2", "--stderr-contains=cause").exit_code, 1);
}

TEST_F(Runner, FailsWithoutTheProgramOrTheExpectedFile) {
  const std::string absent = folder.path("absent");
  EXPECT_EQ(runner::run_process({RUNNER, "--", absent}).exit_code, 1);
  EXPECT_EQ(runner::run_process({RUNNER, "--stdout", absent, "--", "true"}).exit_code, 2);
  EXPECT_EQ(runner::run_process({RUNNER, "--"}).exit_code, 2);
}

TEST_F(Runner, RecordsWhyAProgramFailed) {
  const auto reason = [&](const std::string& program, const std::string& script) {
    runner::run_process({RUNNER, "--record", folder.path("verdict"), "--", program, "-c", script});
    return runner::read_verdict(folder.path("verdict")).detail;
  };
  EXPECT_EQ(reason("/absent", ""), "cannot run /absent: No such file or directory");
  EXPECT_EQ(reason("sh", "printf 'note\\nFAILED: 1 of 9\\nmore' >&2; exit 1"),
            "exit code 1, expected 0; FAILED: 1 of 9");
  EXPECT_EQ(
      reason("sh",
             "printf 'z failed: z\\ncase a failed: x\\ncase b failed: y\\nFAILED: 2' >&2; exit 1"),
      "exit code 1, expected 0; FAILED: 2; case a failed: x");
  EXPECT_EQ(reason("sh", "echo x: error while loading shared libraries >&2; exit 127"),
            "exit code 127, expected 0; x: error while loading shared libraries");
}

TEST_F(Runner, RecordsWhyAProgramSkipped) {
  const auto reason = [&](const std::string& err) {
    runner::run_process({RUNNER, "--record", folder.path("verdict"), "--", "sh", "-c",
                         R"(printf %s "$0" >&2; exit 77)", err});
    return runner::read_verdict(folder.path("verdict")).detail;
  };
  EXPECT_EQ(reason("note\nSKIPPED: no card\n========= ERROR SUMMARY: 0 errors\n"),
            "SKIPPED: no card");
  EXPECT_EQ(reason("SKIPPED: one part\nSKIPPED: the rest\n"), "SKIPPED: the rest");
  EXPECT_EQ(reason("note\nno licence\n\n"), "no licence");
  EXPECT_EQ(reason(""), "no reason given");
}

TEST_F(Runner, PassesAndSkips) {
  EXPECT_EQ(run("echo PASSED").exit_code, 0);
  EXPECT_EQ(run("echo PASSED; exit 2", "--exit-code=2").exit_code, 0);
  EXPECT_EQ(run("exit 77").exit_code, 77);
}

TEST_F(Runner, DoesNotBlockOnAFullPipe) {
  EXPECT_EQ(run("head -c 3000000 /dev/zero >&2; echo PASSED").exit_code, 0);
}

TEST_F(Runner, DoesNotWaitForAProcessThatIsLeftBehind) {
  const auto seconds_for = [&](const std::string& ending, const std::string& message) {
    const auto start = std::chrono::steady_clock::now();
    EXPECT_THAT(run("sleep 20 & echo last words >&2; " + ending).err,
                HasSubstr("last words\nwarpbook_run: " + message));
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  EXPECT_LT(seconds_for("kill -SEGV $$", "ended by signal 11"), 10);
  EXPECT_LT(seconds_for("exit 3", "exit code 3"), 10);
}

TEST_F(Runner, ReadsToTheEndWhileTheRunMayStillPass) {
  EXPECT_EQ(run("(sleep 2.5; echo PASSED) & exit 2", "--exit-code=2").exit_code, 0);
  EXPECT_EQ(run("echo PASSED; (sleep 2.5; echo late) &").exit_code, 1);
}

TEST_F(Runner, StopsAProgramThatNeverStopsWriting) {
  for (const char* program :
       {"yes", "cat /dev/zero", "head -c 10000001 /dev/zero | tr -c x '\\n'"}) {
    const auto outcome =
        runner::run_process({"sh", "-c", R"("$0" -- sh -c "$1" >/dev/null)", RUNNER, program});
    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_THAT(outcome.err, HasSubstr("more than the limit of 256 MiB or 10000000 lines"));
  }
}

TEST_F(Runner, ASkipOfAGpuTestFailsOnlyIfAGpuIsRequiredAndAbsent) {
  const auto exit_code = [](const std::string& required, const std::string& gpus,
                            const char* flag) {
    return runner::run_process({"env", "WARPBOOK_REQUIRE_GPU=" + required, "STAND_IN_GPUS=" + gpus,
                                "CUDA_VISIBLE_DEVICES=-1",
                                std::string("LD_LIBRARY_PATH=") + STAND_IN_DRIVER, RUNNER, flag,
                                "--", "sh", "-c", "exit 77"})
        .exit_code;
  };
  EXPECT_EQ(exit_code("1", "0", "--gpu"), 1);
  EXPECT_EQ(exit_code("1", "2", "--gpu"), 77);
  EXPECT_EQ(exit_code("0", "0", "--gpu"), 77);
  EXPECT_EQ(exit_code("1", "0", "--name=on_the_cpu"), 77);
}

TEST_F(Runner, ASkipUnderADriverThatIsTooOldFails) {
  const auto skip_with = [](const char* flag) {
    return runner::run_process({"env", "WARPBOOK_REQUIRE_GPU=0", "STAND_IN_GPUS=1",
                                std::string("LD_LIBRARY_PATH=") + STAND_IN_DRIVER, RUNNER, "--gpu",
                                flag, "--", "sh", "-c", "exit 77"});
  };
  EXPECT_EQ(skip_with("--cuda-major=12").exit_code, 77);
  const auto outcome = skip_with("--cuda-major=13");
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("too old for CUDA 13"));
}

TEST_F(Runner, FailsIfItCannotWrite) {
  for (const char* words :
       {"--record /dev/full -- true", "-- echo a >/dev/full", "--version >/dev/full"}) {
    const auto outcome = runner::run_process({"sh", "-c", std::string("\"$0\" ") + words, RUNNER});
    EXPECT_EQ(outcome.exit_code, 1) << words;
    EXPECT_THAT(outcome.err, HasSubstr("cannot write")) << words;
  }
}

TEST_F(Runner, AVerdictThatIsCutShortIsAFailure) {
  EXPECT_EQ(runner::read_verdict(folder.write("verdict", "passed\n")).outcome, "failed");
}

TEST_F(Runner, RefusesABadSeed) {
  const auto outcome = ctest("passes", "WARPBOOK_SEED=abc");
  EXPECT_NE(outcome.exit_code, 0);
  EXPECT_THAT(outcome.out, HasSubstr("WARPBOOK_SEED: \"abc\" is not a whole number"));
  EXPECT_THAT(outcome.out, HasSubstr("On the CPU: 0 passed, 1 failed"));
}

TEST_F(Runner, TheSummaryCountsThePassesWhoseOutputWentUnchecked) {
  EXPECT_THAT(ctest("passes|^sort", "WARPBOOK_SEED=7").out,
              HasSubstr("OUTPUT WENT UNCHECKED in 1 of the passes: WARPBOOK_SEED is set"));
  EXPECT_THAT(ctest("passes|^sort", "WARPBOOK_UPDATE_STDOUT=1").out,
              HasSubstr("OUTPUT WENT UNCHECKED in 1 of the passes: stdout is saved"));
  EXPECT_THAT(ctest("passes|^sort").out, Not(HasSubstr("UNCHECKED")));
}

TEST_F(Runner, RecordsTheTimeAndTheCasesNotRun) {
  const std::string script =
      "sleep 0.1; echo '  2 not run: it hangs'; "
      "printf '1 passed, 0 failed, 15 not run\\n  13 not run here: needs sm_90\\n' >&2";
  runner::run_process(
      {RUNNER, "--record", folder.path("verdict"), "--name=a/b", "--", "sh", "-c", script});
  const runner::Verdict verdict = runner::read_verdict(folder.path("verdict"));
  EXPECT_EQ(verdict.name, "a/b");
  EXPECT_GE(verdict.seconds.value_or(0), 0.1);
  EXPECT_EQ(verdict.cases_not_run, (runner::CasesNotRun{{"it hangs", 2}, {"needs sm_90", 13}}));
}

TEST_F(Runner, UpdatesTheExpectedFileOnlyFromAPassingRun) {
  const auto file_after = [&](const std::string& script, int exit_code) {
    EXPECT_EQ(run(script, "--update").exit_code, exit_code);
    return support::read_file(folder.path("x.stdout"));
  };
  EXPECT_EQ(file_after("echo new", 0), "new\n");
  EXPECT_EQ(file_after("echo PASSED", 0), "PASSED\r\n");
  EXPECT_EQ(file_after("echo new; exit 1", 1), "PASSED\r\n");
  EXPECT_EQ(file_after("echo new; exit 77", 77), "PASSED\r\n");
  EXPECT_EQ(file_after("printf 'new\\r\\n'", 1), "PASSED\r\n");

  const std::string absent = folder.path("first.stdout");
  runner::run_process({"env", "WARPBOOK_UPDATE_STDOUT=1", RUNNER, "--stdout", absent, "--", "sh",
                       "-c", "echo \"<$WARPBOOK_UPDATE_STDOUT>\""});
  EXPECT_EQ(support::read_file(absent), "<>\n");
}

TEST_F(Runner, CountsATestOfAnyName) {
  EXPECT_THAT(ctest("^sort").out, HasSubstr("On the CPU: 3 passed, 0 failed, 0 skipped"));
}

TEST_F(Runner, ATimeOutFailsAndKeepsStderr) {
  const auto outcome = ctest("hangs");
  EXPECT_NE(outcome.exit_code, 0);
  EXPECT_THAT(outcome.out, HasSubstr("Timeout"));
  EXPECT_THAT(outcome.out, HasSubstr("last words"));
  EXPECT_THAT(outcome.out, HasSubstr("On the CPU: 0 passed, 1 failed, 0 skipped"));
}

TEST_F(Runner, TheSummarySaysWhetherThisRunTestedAGpu) {
  const auto with_gpu = ctest("uses_gpu|skips");
  EXPECT_THAT(with_gpu.out, HasSubstr("On the GPU: 1 passed, 0 failed, 1 skipped"));
  EXPECT_THAT(with_gpu.out, Not(HasSubstr("NO GPU")));

  const auto without = ctest("passes|skips");
  EXPECT_EQ(without.exit_code, 0);
  EXPECT_THAT(without.out, ContainsRegex("skips \\.+\\*\\*\\*Skipped"));
  EXPECT_THAT(without.out, HasSubstr("On the GPU: 0 passed, 0 failed, 1 skipped\n"
                                     "  SKIPPED: no card\n  NO GPU WAS TESTED."));
}

TEST_F(Runner, TheSummaryCountsKnownDefectsAndNamesTheCompilers) {
  EXPECT_THAT(ctest("defect").out,
              HasSubstr("Known defects: 3 of the 4 that were tried are present. These are the "
                        "compiler's:\n    9, early: mended in CUDA 13.3\n"
                        "    10, late: not yet mended\n"));
  EXPECT_THAT(ctest("passes").out, Not(HasSubstr("Known defects")));
}

TEST_F(Runner, CTestSharesTheVisibleGpusAndGivesALargeTestOneAlone) {
  std::filesystem::permissions(folder.write("count_gpus", "#!/bin/sh\necho 2\n"),
                               std::filesystem::perms::owner_all);
  EXPECT_THAT(ctest("shares").out, HasSubstr("On the GPU: 7 passed"));

  std::map<std::string, std::set<std::string>> running;  // By GPU.
  std::istringstream log(support::read_file(folder.path("log")));
  for (std::string test, gpu; log >> test >> gpu;) {
    if (running[gpu].erase(test) == 0) running[gpu].insert(test);
    EXPECT_TRUE(running[gpu].count("large") == 0 || running[gpu].size() == 1) << log.str();
  }
  EXPECT_THAT(running, testing::ElementsAre(testing::Key("5"), testing::Key("GPU-8932f937")));
}

TEST(VisibleDevices, NarrowsToOneThatIsAlreadyAllowed) {
  EXPECT_EQ(runner::only_device(3, nullptr), "3");
  EXPECT_EQ(runner::only_device(0, "7,2"), "7");
  EXPECT_EQ(runner::only_device(1, "GPU-89,MIG-7a,-1"), "MIG-7a");
  EXPECT_THROW(runner::only_device(2, "7,2"), test_util::UsageError);
  EXPECT_THROW(runner::only_device(0, ""), test_util::UsageError);
}

}  // namespace
