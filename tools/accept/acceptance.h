// Runs the suite on the CPU and on every GPU of a node at once, with one CTest for each.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <future>
#include <iostream>
#include <random>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "accept/output_folder.h"
#include "accept/report.h"
#include "accept/results.h"
#include "runner/child_process.h"
#include "runner/verdict.h"
#include "runner/visible_devices.h"
#include "test_util/errors.h"
#include "test_util/output_file.h"
#include "test_util/text.h"
#include "test_util/verbose.h"

namespace accept {

class Acceptance {
 public:
  // `suite` is the folder that holds the suite's CTestTestfile.cmake.
  Acceptance(fs::path suite, const OutputFolder& output, Node& node)
      : suite_(std::move(suite)), output_(output), node_(node) {}

  // Fills in the node's runs and problems, and publishes the reports.
  void run() {
    std::vector<std::future<Run>> gpu_runs;
    gpu_runs.reserve(node_.gpus.size());
    for (const Gpu& gpu : node_.gpus) {
      gpu_runs.push_back(std::async(std::launch::async, [this, &gpu] { return test_gpu(gpu); }));
    }
    node_.cpu = run_suite("cpu", "cpu", 4, "-1");

    std::vector<std::string> names;
    const auto collect = [&](const Run& run) {
      names.push_back(run.name);
      for (const std::string& problem : run.problems) {
        node_.problems.push_back(run.name + ": " + problem);
      }
    };
    if (node_.gpus.empty()) node_.problems.emplace_back("no GPU was tested");
    collect(node_.cpu);
    for (std::size_t i = 0; i < gpu_runs.size(); ++i) {
      node_.gpus[i].run = gpu_runs[i].get();
      collect(node_.gpus[i].run);
    }
    write_node_junit();
    names.emplace_back("node");
    output_.publish(names, report_json(node_));
  }

 private:
  struct Conditions {
    std::string device;           // For CUDA_VISIBLE_DEVICES.
    std::string seed;             // Empty for each program's default.
    std::chrono::seconds load{};  // How long test.node.arithmetic runs. 0 for its default.
  };

  // Some faults need heat. Two minutes outlast the rest of a round, within a test's time limit.
  static std::chrono::seconds load_for(std::chrono::duration<double> time_left) {
    return std::min(std::chrono::ceil<std::chrono::seconds>(time_left), std::chrono::seconds(120));
  }

  [[nodiscard]] Run test_gpu(const Gpu& gpu) const {
    const char* const visible = node_.visible_devices ? node_.visible_devices->c_str() : nullptr;
    return run_suite(test_util::concat("gpu", gpu.index), "gpu", gpu.is_exclusive ? 1 : 8,
                     runner::only_device(gpu.index, visible));
  }

  // The set once as it is, and then with new seeds until the time is up or a round fails.
  [[nodiscard]] Run run_suite(const std::string& name, const std::string& kind, int jobs,
                              const std::string& device) const {
    const auto end = std::chrono::steady_clock::now() + node_.repeat_for;
    // The CPU takes whatever is not for a GPU, so that no check is left out for want of a label.
    std::vector<std::string> flags{kind == "gpu" ? "-L" : "-LE", "^gpu$", "-j",
                                   std::to_string(jobs)};
    if (node_.set == "quick") flags.insert(flags.end(), {"-L", "^quick$"});

    Run run = run_round(name, flags, {device, ""});
    std::random_device new_seed;
    for (run.rounds = 1; run.problems.empty() && std::chrono::steady_clock::now() < end;
         ++run.rounds) {
      const std::uint32_t seed = new_seed();
      const std::string repeat_name = name + "-repeat";
      const Run repeat = run_round(
          repeat_name, flags,
          {device, std::to_string(seed), load_for(end - std::chrono::steady_clock::now())});
      if (repeat.problems.empty()) continue;
      run.problems = repeat.problems;
      run.failing_seed = seed;
      copy_failures(repeat.tests, run.tests);
      copy_failures(repeat.known_defects, run.known_defects);
      fs::rename(output_.unfinished_junit(repeat_name), output_.unfinished_junit(name));
    }
    return run;
  }

  static void copy_failures(const Verdicts& from, Verdicts& to) {
    for (const auto& [test, verdict] : from) {
      if (verdict.outcome == "failed") to[test] = verdict;
    }
  }

  [[nodiscard]] Run run_round(const std::string& name, const std::vector<std::string>& flags,
                              const Conditions& conditions) const {
    const std::string tests = R"(set(suite "$ENV{WARPBOOK_SUITE}")
include("${suite}/CTestTestfile.cmake"))";
    fs::remove_all(output_.work(name));  // The round before must not speak for this one.
    const runner::Outcome ctest = run_ctest(name, tests, flags, conditions);
    if (ctest.exit_code != 0 || test_util::detail::verbose) {
      std::cerr << test_util::concat("CTest, for ", name, ":\n", ctest.out, ctest.err);
    }

    Run run;
    run.name = name;
    bool any_passed = false;
    for (const auto& [test, verdict] : read_verdicts(output_.work(name) / "Testing/verdicts")) {
      const bool is_defect = test_util::detail::starts_with(test, "test.known_defects.");
      (is_defect ? run.known_defects : run.tests)[test] = verdict;
      if (verdict.outcome == "failed") run.problems.push_back(test + " failed");
      any_passed = any_passed || (!is_defect && verdict.outcome == "passed");
    }
    // A test that could not start has left no verdict.
    if (run.problems.empty() && ctest.exit_code != 0) run.problems.emplace_back("CTest failed");
    if (run.problems.empty() && !any_passed) run.problems.emplace_back("no test ran");
    return run;
  }

  static Verdicts read_verdicts(const fs::path& folder) {
    Verdicts verdicts;
    fs::create_directories(folder);
    for (const fs::path& file : fs::recursive_directory_iterator(folder)) {
      if (fs::is_directory(file)) continue;
      const runner::Verdict verdict = runner::read_verdict(file);
      verdicts[verdict.name.empty() ? file.filename().string() : verdict.name] = verdict;
    }
    return verdicts;
  }

  // For whoever reads only JUnit: a missing GPU fails no test, so one more fails on any problem.
  void write_node_junit() const {
    fs::create_directories(output_.work("node"));
    test_util::detail::write_whole_file(output_.work("node") / "problems",
                                        {test_util::detail::join(node_.problems, "\n")});
    std::ignore = run_ctest("node", R"(add_test(node.accepted sh -c "! grep -a . problems"))", {},
                            {"-1", ""});
  }

  // `tests` is the text of a CTestTestfile.cmake. Users' text reaches it only as a variable.
  [[nodiscard]] runner::Outcome run_ctest(const std::string& name, const std::string& tests,
                                          const std::vector<std::string>& flags,
                                          const Conditions& conditions) const {
    const fs::path folder = output_.work(name);
    fs::create_directories(folder);
    test_util::detail::write_whole_file(folder / "CTestTestfile.cmake", {tests, "\n"});

    std::vector<std::string> command{"env",
                                     "--unset=WARPBOOK_LOAD_SECONDS",
                                     "--unset=WARPBOOK_POISON",
                                     "--unset=WARPBOOK_SEED",
                                     "--unset=WARPBOOK_UPDATE_STDOUT",
                                     "WARPBOOK_REQUIRE_GPU=1",
                                     "WARPBOOK_SUITE=" + suite_.string(),
                                     "CUDA_VISIBLE_DEVICES=" + conditions.device};
    if (!conditions.seed.empty()) command.push_back("WARPBOOK_SEED=" + conditions.seed);
    if (conditions.load.count() > 0) {
      command.push_back(test_util::concat("WARPBOOK_LOAD_SECONDS=", conditions.load.count()));
    }
    command.insert(command.end(), {"ctest", "--test-dir", folder, "--output-on-failure"});
    command.insert(command.end(),
                   {"--output-junit", output_.unfinished_junit(name), "--overwrite",
                    "BuildName=warpbook." + name, "--overwrite", "Site=" + node_.host});
    command.insert(command.end(), flags.begin(), flags.end());
    runner::Outcome ctest = runner::run_process(command);
    if (ctest.signal != 0 || !fs::exists(output_.unfinished_junit(name))) {
      throw test_util::Failure(
          "CTest did not finish, so there is no report. It must be on the "
          "PATH, from CMake 3.25 or later.\n" +
          ctest.err);
    }
    output_.require_whole_junit(name);
    return ctest;
  }

  fs::path suite_;
  const OutputFolder& output_;
  Node& node_;
};

}  // namespace accept
