// Gives a verdict on a GPU node, and writes it as JSON and JUnit.

#include <chrono>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <iterator>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "accept/acceptance.h"
#include "accept/known_defects.h"
#include "accept/output_folder.h"
#include "accept/probe.h"
#include "accept/results.h"
#include "test_util.h"
#include "test_util/gpu_presence.h"

namespace {

using test_util::concat;

std::vector<std::string> words_of(const std::string& text) {
  std::istringstream words(text);
  return {std::istream_iterator<std::string>(words), {}};
}

void keep_only(accept::Node& node, std::size_t device) {
  if (node.gpus.empty()) return;  // That is the node's fault, and not the flag's.
  if (device >= node.gpus.size()) {
    throw test_util::UsageError(concat("--device: there is no device ", device,
                                       "; the visible devices are 0 to ", node.gpus.size() - 1));
  }
  node.gpus = {node.gpus[device]};
}

// The driver leaves out a GPU that it cannot start, and offers the rest as if they were all.
void require_every_gpu(accept::Node& node) {
  const std::size_t present =
      test_util::detail::GpuPresence(test_util::detail::nvidia).least_count();
  if (node.visible_devices || node.gpus.empty() || node.gpus.size() >= present) return;
  node.problems.push_back(
      concat("GPUs expected: ", present, ", as on the PCI bus; visible: ", node.gpus.size()));
}

void print_outcome(const accept::Run& run, const std::string& title) {
  std::size_t skipped = 0;
  std::size_t cases_not_run = 0;
  for (const accept::Verdicts* verdicts : {&run.tests, &run.known_defects}) {
    for (const auto& [name, verdict] : *verdicts) {
      skipped += verdict.outcome == "skipped" ? 1 : 0;
      for (const auto& [reason, count] : verdict.cases_not_run) cases_not_run += count;
    }
  }
  std::cerr << concat(run.name, title, ": ", run.problems.empty() ? "passed" : "FAILED", ", ",
                      run.tests.size() + run.known_defects.size(), " tests, ", skipped,
                      " skipped, ", cases_not_run, " cases not run");
  if (!run.known_defects.empty()) {
    std::cerr << ", " << accept::count_present(run.known_defects) << " known defects present";
  }
  if (run.rounds > 1) std::cerr << ", " << run.rounds << " rounds";
  if (run.failing_seed) std::cerr << ", the last with WARPBOOK_SEED=" << *run.failing_seed;
  std::cerr << '\n';
}

// The GPUs of a node nearly always have the same ones, so each is named once.
void print_compiler_defects(const accept::Node& node) {
  std::set<std::string> lines;
  for (const accept::Gpu& gpu : node.gpus) {
    for (const auto& [name, verdict] : gpu.run.known_defects) {
      const auto defect = accept::defect_of(verdict);
      if (defect && !defect->compiler_name.empty()) lines.insert(verdict.detail);
    }
  }
  for (const std::string& line : lines) std::cerr << line << '\n';
}

// A pass that covers less than the whole node must say so.
void print_limits(const accept::Node& node) {
  if (node.visible_devices) {
    std::cerr << "note: CUDA_VISIBLE_DEVICES=" << *node.visible_devices << " hides any other GPU\n";
  }
  if (!node.has_device_tests) {
    std::cerr
        << "note: this build lacks tests; the preset device, with all the families, has them\n";
  }
}

}  // namespace

int main(int argc, char** argv) {
  std::string output_path = "warpbook-reports";
  std::string set = "quick";
  std::size_t expected_gpus = 0;
  int minutes = 0;
  test_util::Program program(
      "Runs the suite on every visible GPU, or on the one that --device names, and writes "
      "reports.\n"
      "A run that tests no GPU fails.");
  program.add_text("--output", output_path, "the reports' folder (default warpbook-reports)",
                   "DIR");
  program.add_choice("--set", set, "which tests to run", {"quick", "all"});
  program.add_number("--expect-gpus", expected_gpus,
                     "fail unless so many are visible; 0 for all that Linux shows");
  program.add_number("--minutes", minutes, "repeat the set with new seeds for so long");

  const int exit_code = program.run(argc, argv, [&] {
    const accept::OutputFolder output(output_path);
    const auto bin = std::filesystem::canonical("/proc/self/exe").parent_path();
    accept::Node node = accept::probe_node(bin);
    node.set = set;
    node.has_device_tests = BUILT_DEVICE_TESTS;
    node.repeat_for = std::chrono::minutes(minutes);
    node.warpbook = test_util::detail::warpbook_version;
    node.nvcc = BUILT_NVCC;
    node.architectures = words_of(BUILT_ARCHITECTURES);
    node.cccl = BUILT_CCCL;
    if (expected_gpus != 0 && node.gpus.size() != expected_gpus) {
      node.problems.push_back(
          concat("GPUs expected: ", expected_gpus, "; visible: ", node.gpus.size()));
    }
    if (expected_gpus == 0 && !program.given("--device")) require_every_gpu(node);
    if (program.given("--device")) keep_only(node, program.device());

    accept::Acceptance(bin.parent_path() / "share/warpbook", output, node).run();

    print_outcome(node.cpu, "");
    for (const accept::Gpu& gpu : node.gpus) {
      print_outcome(gpu.run, concat(" (", gpu.name, ", ", gpu.uuid, ')'));
    }
    print_compiler_defects(node);
    print_limits(node);
    std::cerr << "report: " << output.report().string() << '\n';
    if (!node.problems.empty()) {
      throw test_util::Failure(test_util::detail::join(node.problems, "; "));
    }
  });
  std::fflush(stdout);
  std::_Exit(exit_code);  // CUDA's exit handlers would wait for a driver that hangs.
}
