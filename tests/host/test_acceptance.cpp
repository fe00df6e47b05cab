// The acceptance run under a real CTest, on a suite of shell commands and a node of two named GPUs.

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <regex>
#include <set>
#include <string>

#include "accept/acceptance.h"
#include "accept/deadline.h"
#include "accept/json.h"
#include "support/host_support.h"

namespace {

namespace fs = std::filesystem;
using test_util::concat;
using testing::ElementsAre;
using testing::HasSubstr;

class Acceptance : public testing::Test {
 protected:
  Acceptance() {
    node.host = "node-7";
    node.started = "2026-12-25T12:00:00Z";
    node.set = "quick";
    node.has_device_tests = true;
    node.warpbook = "0.1.0";
    node.driver_cuda = node.runtime = "13.0";
    node.cccl = "3.0.1";
    node.visible_devices = "4,6";
    node.nvcc = "13.0.88";
    node.architectures = {"80", "90"};
    node.libraries = {{"cufft", "12.0.0", "/usr/local/cuda/lib64/libcufft.so.12"}};
    node.gpus = {{0, "First", "GPU-a", "9.0", false, {}, "00000000:1B:00.0", 80ULL << 30U, 132},
                 {1, "Second", "GPU-b", "8.0", true, {}, "00000000:43:00.0", 40ULL << 30U, 108}};
    add("sample.on_cpu", "cpu", "true");
  }

  void add(const std::string& name, const std::string& kind, const std::string& script,
           const std::string& label = "quick", const std::string& flag = "") {
    tests_ += concat("add_test(", name, " [[" RUNNER "]] --record=Testing/verdicts/", kind, '/',
                     tests_.size(), " --name=", name, ' ', flag, " -- sh -c [[", script,
                     "]])\nset_tests_properties(", name,
                     " PROPERTIES SKIP_RETURN_CODE 77 LABELS \"", kind, ';', label, "\")\n");
  }

  void add_defect(const std::string& name, const std::string& script) {
    add("test.known_defects." + name, "gpu", script, "quick", "[[--stderr-contains=known defect]]");
  }

  void run(const std::string& more_tests = "") {
    const fs::path suite = folder.write("CTestTestfile.cmake", tests_ + more_tests);
    const accept::OutputFolder output(folder.path("out"));
    accept::Acceptance(suite.parent_path(), output, node).run();
  }

  [[nodiscard]] std::string output(const std::string& name) const {
    return support::read_file(folder.path("out/" + name));
  }

  [[nodiscard]] std::set<std::string> files() const {
    std::set<std::string> names;
    for (const fs::path& file : fs::directory_iterator(folder.path("out"))) {
      names.insert(file.filename());
    }
    return names;
  }

  support::TemporaryFolder folder;
  accept::Node node;

 private:
  std::string tests_;
};

TEST_F(Acceptance, OneBadGpuFailsTheNodeAsInTheExample) {
  add("sample.fails_on_6", "gpu",
      "echo '  3 not run here: too large' >&2; echo 'digest of fp32: 0badcafe' >&2; "
      "test $CUDA_VISIBLE_DEVICES = 4");
  add("sample.skips", "gpu", R"(echo 'SKIPPED: no "feature"' >&2; exit 77)");
  add_defect("one", "echo known defect 1: present >&2");
  add_defect("three", "echo 'known defect 3: present (compiler: sum; mended in CUDA 13.3)' >&2");
  add_defect("two", "echo known defect 2: mended >&2; test $CUDA_VISIBLE_DEVICES = 4");
  run();
  std::string example = support::read_file(EXAMPLE_REPORT);
  example.erase(std::remove(example.begin(), example.end(), '\r'), example.end());
  const std::regex seconds(R"("seconds": [0-9]+\.[0-9]{3})");
  EXPECT_EQ(std::regex_replace(output("report.json"), seconds, R"("seconds": 0.250)"), example);
  EXPECT_THAT(output("junit-gpu0.xml"), HasSubstr("failures=\"0\""));
  EXPECT_THAT(output("junit-gpu1.xml"), HasSubstr("failures=\"2\""));
  EXPECT_THAT(output("junit-node.xml"), HasSubstr("gpu1: sample.fails_on_6 failed"));
}

TEST_F(Acceptance, FailsWithNoGpu) {
  node.gpus.clear();
  run();
  EXPECT_THAT(node.problems, ElementsAre("no GPU was tested"));
  EXPECT_THAT(output("junit-node.xml"), HasSubstr("failures=\"1\""));
}

TEST_F(Acceptance, SkipsAndKnownDefectsDoNotTestAGpu) {
  add("sample.skips", "gpu", "exit 77");
  add_defect("one", "echo known defect 1: present >&2");
  run();
  EXPECT_THAT(node.problems, ElementsAre("gpu0: no test ran", "gpu1: no test ran"));
}

TEST_F(Acceptance, ATestThatCannotStartFails) {
  add("sample.passes", "gpu", "true");
  run("add_test(lost /absent)\nset_tests_properties(lost PROPERTIES LABELS \"gpu;quick\")");
  EXPECT_THAT(node.problems, ElementsAre("gpu0: CTest failed", "gpu1: CTest failed"));
}

TEST_F(Acceptance, ARunThatIsCutOffLeavesNoReportOldOrNew) {
  add("sample.passes", "gpu", "true");
  run();
  add("sample.kills_ctest", "gpu", "kill -KILL $(cut -d' ' -f4 /proc/$PPID/stat)");
  EXPECT_THAT(support::thrown<test_util::Failure>([&] { run(); }), HasSubstr("did not finish"));
  EXPECT_THAT(files(), testing::Each(testing::EndsWith(".old")));
  EXPECT_THAT(output("report.json.old"), HasSubstr("sample.passes"));
}

TEST_F(Acceptance, AJunitFileThatIsCutShortIsNotPublished) {
  const accept::OutputFolder out(folder.path("out"));
  fs::create_directories(out.work("cpu"));
  std::ofstream(out.unfinished_junit("cpu")) << "<testsuite>\n<testcase name=";
  EXPECT_THAT(support::thrown<test_util::Failure>([&] { out.require_whole_junit("cpu"); }),
              HasSubstr("could not write the whole of junit-cpu.xml"));
}

TEST_F(Acceptance, ANewReportKeepsTheModeOfTheOld) {
  const auto own = fs::perms::owner_read | fs::perms::owner_write;
  run();
  for (const std::string& name : files()) fs::permissions(folder.path("out/" + name), own);
  node.problems.clear();
  run();
  for (const std::string& name : files()) {
    EXPECT_EQ(fs::status(folder.path("out/" + name)).permissions(), own) << name;
  }
}

TEST_F(Acceptance, ATestThatIsKilledHasNoTime) {
  add("sample.killed", "cpu", "kill -KILL $PPID");
  run();
  EXPECT_THAT(output("report.json"), HasSubstr(R"("did not finish", "seconds": null)"));
}

TEST_F(Acceptance, TheQuickSetPassesWhereAllFails) {
  add("sample.needs_gpu", "gpu", "test $WARPBOOK_REQUIRE_GPU = 1");
  add("test.slow", "gpu", "false", "slow");
  run();
  EXPECT_THAT(node.problems, ElementsAre());
  EXPECT_THAT(files(), ElementsAre("junit-cpu.xml", "junit-gpu0.xml", "junit-gpu1.xml",
                                   "junit-node.xml", "report.json"));
  EXPECT_THAT(output("report.json"), HasSubstr("\n  \"outcome\": \"passed\""));
  EXPECT_THAT(output("junit-node.xml"), HasSubstr("failures=\"0\""));

  node.set = "all";
  run();
  EXPECT_THAT(node.problems, ElementsAre("gpu0: test.slow failed", "gpu1: test.slow failed"));
}

TEST_F(Acceptance, AnExclusiveGpuRunsOneTestAtATime) {
  node.gpus.erase(node.gpus.begin());
  for (const char* name : {"a", "b", "c"}) {
    add(name, "gpu", "mkdir busy && sleep 0.1 && rmdir busy");
  }
  run();
  EXPECT_THAT(node.problems, ElementsAre());
}

TEST_F(Acceptance, ReportsATestOfAnyNameAndOneWithNoKind) {
  add("sort/u32", "gpu", "true");
  add("unlabelled", "other", "false");
  run();
  EXPECT_THAT(output("report.json"), HasSubstr(R"({"name": "sort/u32", "outcome": "passed")"));
  EXPECT_THAT(node.problems, ElementsAre("cpu: unlabelled failed"));
}

TEST_F(Acceptance, RepeatsWithNewSeedsAndChecksOnlyTheirExitCodes) {
  const std::string seeds = folder.path("seeds");
  node.gpus.pop_back();
  node.repeat_for = std::chrono::seconds(3);
  add("sample.seeded", "gpu", "echo seed ${WARPBOOK_SEED:-1} | tee -a '" + seeds + "'", "quick",
      "[[--stdout=" + folder.write("seeded.stdout", "seed 1\n") + "]]");
  run();
  const auto lines = test_util::split_lines(support::read_file(seeds));
  EXPECT_THAT(node.problems, ElementsAre());
  EXPECT_GT(node.gpus[0].run.rounds, 1U);
  EXPECT_EQ(std::set(lines.begin(), lines.end()).size(), node.gpus[0].run.rounds);
}

TEST_F(Acceptance, OnlyTheRepeatsLoadTheGpuAndForTheTimeThatIsLeft) {
  const std::string loads = folder.path("loads");
  node.gpus.pop_back();
  node.repeat_for = std::chrono::seconds(4);
  add("test.load", "gpu",
      "echo ${WARPBOOK_LOAD_SECONDS:-none} >>'" + loads + "'; sleep ${WARPBOOK_LOAD_SECONDS:-0}");
  run();
  EXPECT_THAT(test_util::split_lines(support::read_file(loads)),
              ElementsAre("none", testing::MatchesRegex("[1-4]")));
}

TEST_F(Acceptance, AFailureInARepeatEndsThemAndIsReportedWithItsSeed) {
  node.gpus.pop_back();
  node.repeat_for = std::chrono::hours(1);
  for (const char* kind : {"cpu", "gpu"}) {
    add(concat("third_time.", kind), kind,
        concat("log=../", kind,
               ".log; echo FAILED: $WARPBOOK_SEED | tee -a $log >&2; test $(wc -l <$log) != 3"));
  }
  run();
  const accept::Run& gpu = node.gpus[0].run;
  EXPECT_THAT(node.problems,
              ElementsAre("cpu: third_time.cpu failed", "gpu0: third_time.gpu failed"));
  EXPECT_EQ(gpu.rounds, 3U);
  EXPECT_THAT(gpu.tests.at("third_time.gpu").detail,
              testing::EndsWith(concat("FAILED: ", gpu.failing_seed.value_or(0))));
  EXPECT_THAT(output("junit-gpu0.xml"), HasSubstr("failures=\"1\""));
}

TEST(Deadline, GivesTheAnswerOrGivesUp) {
  EXPECT_EQ(accept::answer_within(std::chrono::minutes(1), [] { return 7; }), 7);
  EXPECT_EQ(accept::answer_within(std::chrono::milliseconds(10), pause), std::nullopt);
}

TEST(Json, AnyBytesStayText) {
  using accept::json::text;
  EXPECT_EQ(text(R"(a", "b": \)"), R"("a\", \"b\": \\")");
  EXPECT_EQ(text(std::string("\n\0\x1F", 3)), R"("\u000a\u0000\u001f")");
  EXPECT_EQ(text("é€😀"), "\"é€😀\"");
  EXPECT_EQ(text("caf\xE9 \xC0\x80 \xE2\x82"), R"("caf\ufffd \ufffd\ufffd \ufffd\ufffd")");
  EXPECT_EQ(text("\xED\xA0\x80 \xED\x9F\xBF"), "\"\\ufffd\\ufffd\\ufffd \xED\x9F\xBF\"");
  EXPECT_EQ(text("\xF4\x90\x80\x80\xED"), R"("\ufffd\ufffd\ufffd\ufffd\ufffd")");
}

}  // namespace
