// Random expressions give the right values on the GPU, whichever compiler made their machine code.
// A wrong one is shrunk. It fails the test unless it is then a known defect.

#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

#include "device/compiler/fixed_set.h"
#include "device/compiler/gpu_compilers.h"
#include "device/compiler/known_defects.h"
#include "device/compiler/report.h"
#include "device/compiler/search.h"
#include "support/suite.h"
#include "test_util.h"

using namespace compiler_test;
using test_util::concat;

// nvcc is not at hand to shrink its faults. NVRTC of the same version makes the same ones.
Findings check_fixed_set(const std::vector<Function>& functions, int architecture) {
  std::vector<Compiler> stand_ins;
  const auto add = [&](Compiler (*make)(int), int target) {
    try {
      stand_ins.push_back(make(target));
    } catch (const support::CannotRun& reason) {
      test_util::log_verbose("one way less to shrink: ", reason.what());
    }
  };
  add(nvrtc_compiler, architecture);
  add(driver_compiler, oldest_architecture);

  const std::vector<Outcome> outcomes = run_kernels(functions, fixed_kernels());
  Findings findings;
  for (std::size_t i = 0; i < functions.size(); ++i) {
    std::vector<Finding> found = investigate(functions[i], outcomes[i], stand_ins);
    for (Finding& finding : found) {
      // A node may have another NVRTC, which has mended a defect of the nvcc that built this.
      if (finding.is_shrunk || nvrtc_version() == nvcc_version()) continue;
      finding.known_defect = known_defect_in(finding.fault, Evidence::pattern);
    }
    if (!found.empty()) findings[i] = std::move(found);
  }
  return findings;
}

int main(int argc, char** argv) {
  // Or these kernels would crowd the user's out of the driver's cache.
  setenv("CUDA_CACHE_DISABLE", "1", 1);
  std::uint64_t size = 4000;
  std::string folder;
  support::Suite suite("Checks three compilers on random expressions, and shrinks those that fail.",
                       size, "how many expressions NVRTC gets, and the driver too");
  suite.options().add_text("--output", folder,
                           "write a reproducer of each fault there, known or new; without it, "
                           "those of new faults go to compiler-faults",
                           "DIR");
  const auto architecture = [&] { return 10 * suite.device().major + suite.device().minor; };

  suite.add("nvrtc", [&] {
    const Subject subject{"nvrtc", "NVRTC", nvrtc_version(), concat("-arch=sm_", architecture())};
    const Compiler compiler = nvrtc_compiler(architecture());
    report(search(compiler, suite.seed(), architecture(), size), size, subject, folder);
  });
  suite.add("driver", [&] {
    const int target = newest_nvrtc_architecture(architecture());
    const Subject subject{"driver", "the driver's compiler, on PTX from NVRTC", nvrtc_version(),
                          concat("-arch=compute_", target)};
    report(search(driver_compiler(target), ~suite.seed(), target, size), size, subject, folder);
  });
  suite.add("nvcc", [&] {
    cudaFuncAttributes built{};
    WARPBOOK_CHECK(cudaFuncGetAttributes(&built, fixed_kernels().front()));
    const Subject subject{"nvcc", "nvcc", nvcc_version(), concat("-arch=sm_", built.ptxVersion)};
    const std::vector<Function> functions = fixed_functions();
    report(check_fixed_set(functions, architecture()), functions.size(), subject, folder);
  });
  return suite.run(argc, argv);
}
