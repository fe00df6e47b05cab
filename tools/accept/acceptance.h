// Runs the suite on the CPU and on every GPU of a node at once, with one CTest for each.
#pragma once

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <future>
#include <iostream>
#include <set>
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
  [[nodiscard]] Run test_gpu(const Gpu& gpu) const {
    const char* const visible = node_.visible_devices ? node_.visible_devices->c_str() : nullptr;
    return run_suite(test_util::concat("gpu", gpu.index), "gpu", gpu.is_exclusive ? 1 : 8,
                     runner::only_device(gpu.index, visible));
  }

  [[nodiscard]] Run run_suite(const std::string& name, const std::string& kind, int jobs,
                              const std::string& device) const {
    std::vector<std::string> flags{"-L", '^' + kind + '$', "-j", std::to_string(jobs)};
    if (node_.set == "quick") flags.insert(flags.end(), {"-L", "^quick$"});
    const std::string tests = R"(set(suite "$ENV{WARPBOOK_SUITE}")
include("${suite}/CTestTestfile.cmake"))";
    const runner::Outcome ctest = run_ctest(name, tests, flags, device);
    if (ctest.exit_code != 0 || test_util::detail::verbose) {
      std::cerr << test_util::concat("CTest, for ", name, ":\n", ctest.out, ctest.err);
    }

    Run run{name, {}, {}, {}};
    bool any_passed = false;
    const fs::path verdicts = output_.work(name) / "Testing/verdicts" / kind;
    fs::create_directories(verdicts);
    for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(verdicts), {})) {
      const std::string test = file.filename();
      const runner::Verdict verdict = runner::read_verdict(file);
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

  // For whoever reads only JUnit: a missing GPU fails no test, so one more fails on any problem.
  void write_node_junit() const {
    fs::create_directories(output_.work("node"));
    std::ofstream(output_.work("node") / "problems")
        << test_util::detail::join(node_.problems, "\n");
    std::ignore =
        run_ctest("node", R"(add_test(node.accepted sh -c "! grep -a . problems"))", {}, "-1");
  }

  // `tests` is the text of a CTestTestfile.cmake. Users' text reaches it only as a variable.
  [[nodiscard]] runner::Outcome run_ctest(const std::string& name, const std::string& tests,
                                          const std::vector<std::string>& flags,
                                          const std::string& device) const {
    const fs::path folder = output_.work(name);
    fs::create_directories(folder);
    std::ofstream(folder / "CTestTestfile.cmake") << tests << '\n';

    std::vector<std::string> command{"env", "WARPBOOK_REQUIRE_GPU=1",
                                     "WARPBOOK_SUITE=" + suite_.string(),
                                     "CUDA_VISIBLE_DEVICES=" + device};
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
    return ctest;
  }

  fs::path suite_;
  const OutputFolder& output_;
  Node& node_;
};

}  // namespace accept
