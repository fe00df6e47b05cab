// Writes the CUDA source of the fixed set.

#include <cstddef>
#include <string>
#include <vector>

#include "device/compiler/fixed_set.h"
#include "device/compiler/source.h"
#include "test_util/output_file.h"
#include "test_util/program.h"
#include "test_util/text.h"

int main(int argc, char** argv) {
  using namespace compiler_test;
  std::string path;
  test_util::Program program(
      "Writes the kernels that nvcc compiles for test_compiler_expressions.");
  program.add_text("--output", path, "the .cu file", "FILE");
  return program.run(argc, argv, [&] {
    const std::vector<Function> functions = fixed_functions();
    std::string list;
    for (std::size_t i = 0; i < functions.size(); ++i) {
      list += test_util::concat("    reinterpret_cast<const void*>(", kernel_name(i), "),\n");
    }
    constexpr const char* before_list = R"(
namespace compiler_test {
int nvcc_version() { return 1000 * __CUDACC_VER_MAJOR__ + 10 * __CUDACC_VER_MINOR__; }
std::vector<const void*> fixed_kernels() {
  return {
)";
    test_util::detail::write_whole_file(
        path, {"#include <vector>\n\n", kernels(functions), before_list, list, "  };\n}\n}\n"});
  });
}
