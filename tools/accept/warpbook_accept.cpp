// Gives a verdict on a GPU node, and writes it as JSON and JUnit.

#include <cstddef>
#include <filesystem>
#include <iostream>
#include <string>

#include "accept/acceptance.h"
#include "accept/output_folder.h"
#include "accept/probe.h"
#include "accept/results.h"
#include "test_util.h"

namespace {

using test_util::concat;

void keep_only(accept::Node& node, std::size_t device) {
  if (node.gpus.empty()) return;  // That is the node's fault, and not the flag's.
  if (device >= node.gpus.size()) {
    throw test_util::UsageError(concat("--device: there is no device ", device,
                                       "; the visible devices are 0 to ", node.gpus.size() - 1));
  }
  node.gpus = {node.gpus[device]};
}

void print_outcome(const accept::Run& run, const std::string& title) {
  std::size_t skipped = 0;
  for (const auto& [name, verdict] : run.tests) skipped += verdict.outcome == "skipped" ? 1 : 0;
  std::cerr << concat(run.name, title, ": ", run.problems.empty() ? "passed" : "FAILED", ", ",
                      run.tests.size() + run.known_defects.size(), " tests, ", skipped,
                      " skipped\n");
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
  test_util::Program program(
      "Runs the suite on every visible GPU, or on the one that --device names, and writes "
      "reports.\n"
      "A run that tests no GPU fails.");
  program.add_text("--output", output_path, "the reports' folder (default warpbook-reports)",
                   "DIR");
  program.add_choice("--set", set, "which tests to run", {"quick", "all"});
  program.add_number("--expect-gpus", expected_gpus,
                     "fail unless so many are visible; 0 for any number");

  return program.run(argc, argv, [&] {
    const accept::OutputFolder output(output_path);
    accept::Node node = accept::probe_node();
    node.set = set;
    node.has_device_tests = BUILT_DEVICE_TESTS;
    node.warpbook = BUILT_WARPBOOK;
    node.cccl = BUILT_CCCL;
    if (expected_gpus != 0 && node.gpus.size() != expected_gpus) {
      node.problems.push_back(
          concat("GPUs expected: ", expected_gpus, "; visible: ", node.gpus.size()));
    }
    if (program.given("--device")) keep_only(node, program.device());

    const auto prefix = std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
    accept::Acceptance(prefix / "share/warpbook", output, node).run();

    print_outcome(node.cpu, "");
    for (const accept::Gpu& gpu : node.gpus) {
      print_outcome(gpu.run, concat(" (", gpu.name, ", ", gpu.uuid, ')'));
    }
    print_limits(node);
    std::cerr << "report: " << output.report().string() << '\n';
    if (!node.problems.empty()) {
      throw test_util::Failure(test_util::detail::join(node.problems, "; "));
    }
  });
}
