// Compiles a kernel that prints at run time, with NVRTC, for whichever GPU is present.
//
//   nvcc -Icommon samples/printf/printf_nvrtc.cu -lnvrtc -o printf_nvrtc

#include <nvrtc.h>

#include <algorithm>
#include <cstddef>
#include <iostream>
#include <string>
#include <vector>

#include "reference/printf.h"
#include "test_util.h"
#include "test_util/nvrtc.h"

// NVRTC declares printf and the built-in variables by itself, so this needs no header.
constexpr const char* kernel_source = R"(
__device__ unsigned linear_index(uint3 index, dim3 extent) {
  return (index.z * extent.y + index.y) * extent.x + index.x;
}

__global__ void print_value(int value) {
  printf("[%u, %u]:\t\tValue is: %d\n", linear_index(blockIdx, gridDim),
         linear_index(threadIdx, blockDim), value);
}
)";

// Any C++ expression that names a kernel will do, a template's instance too.
constexpr const char* name_expression = "print_value";

struct CompiledKernel {
  std::vector<char> code;  // Machine code or PTX.
  std::string mangled_name;
  bool is_ptx;
};

std::string compile_log(nvrtcProgram program) {
  std::size_t size = 0;
  WARPBOOK_CHECK(nvrtcGetProgramLogSize(program, &size));
  std::vector<char> log(size);
  WARPBOOK_CHECK(nvrtcGetProgramLog(program, log.data()));
  return log.data();
}

// The newest architecture that this NVRTC knows, of those that such a GPU can run.
int newest_known(int architecture) {
  int count = 0;
  WARPBOOK_CHECK(nvrtcGetNumSupportedArchs(&count));
  std::vector<int> known(count);  // In ascending order.
  WARPBOOK_CHECK(nvrtcGetSupportedArchs(known.data()));
  const auto too_new = std::upper_bound(known.begin(), known.end(), architecture);
  test_util::expect("NVRTC supports a GPU this old", too_new != known.begin());
  return too_new[-1];
}

// Needs no GPU and no driver.
CompiledKernel compile(int architecture, const std::string& extra_option) {
  test_util::NvrtcProgram program;
  WARPBOOK_CHECK(
      nvrtcCreateProgram(program.out(), kernel_source, "print_value.cu", 0, nullptr, nullptr));
  // Only an expression that was added before compiling can be looked up after it.
  WARPBOOK_CHECK(nvrtcAddNameExpression(program, name_expression));

  // sm_XY gives machine code, the first choice since an older driver may refuse PTX. A GPU that is
  // newer than NVRTC gets PTX, by compute_XY, and its driver compiles that.
  const int known = newest_known(architecture);
  const bool as_ptx = known != architecture;
  const std::string target =
      (as_ptx ? "--gpu-architecture=compute_" : "--gpu-architecture=sm_") + std::to_string(known);
  std::cerr << "NVRTC gets " << target << '\n';
  std::vector<const char*> options{target.c_str()};
  if (!extra_option.empty()) options.push_back(extra_option.c_str());
  const nvrtcResult status =
      nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data());
  std::cerr << compile_log(program);  // The status says only that it failed; the log says why.
  WARPBOOK_CHECK(status);

  const char* mangled_name = nullptr;  // Belongs to the program, so it is copied below.
  WARPBOOK_CHECK(nvrtcGetLoweredName(program, name_expression, &mangled_name));
  std::size_t size = 0;
  WARPBOOK_CHECK(as_ptx ? nvrtcGetPTXSize(program, &size) : nvrtcGetCUBINSize(program, &size));
  test_util::expect("NVRTC made code", size > 0);
  CompiledKernel compiled{std::vector<char>(size), mangled_name, as_ptx};
  char* const code = compiled.code.data();
  WARPBOOK_CHECK(as_ptx ? nvrtcGetPTX(program, code) : nvrtcGetCUBIN(program, code));
  std::cout << "Compiled " << name_expression << " as " << compiled.mangled_name << '\n';
  return compiled;
}

// A GPU that is newer than NVRTC has such a driver, but one named by --architecture may not.
void require_driver_for_ptx() {
  int driver = 0;
  int major = 0;
  int minor = 0;
  WARPBOOK_CHECK(cudaDriverGetVersion(&driver));
  WARPBOOK_CHECK(nvrtcVersion(&major, &minor));
  if (driver < 1000 * major + 10 * minor) {
    throw test_util::Skip("PTX needs a driver as new as NVRTC");
  }
}

// The runtime API can load the code, so there is no need to link the driver.
void launch_and_check(const CompiledKernel& compiled, int value) {
  if (compiled.is_ptx) require_driver_for_ptx();
  test_util::Owned<cudaLibrary_t, cudaLibraryUnload> library;
  WARPBOOK_CHECK(cudaLibraryLoadData(library.out(), compiled.code.data(), nullptr, nullptr, 0,
                                     nullptr, nullptr, 0));
  cudaKernel_t kernel = nullptr;
  WARPBOOK_CHECK(cudaLibraryGetKernel(&kernel, library, compiled.mangled_name.c_str()));

  const test_util::Stream stream;
  void* arguments[] = {&value};  // Nothing checks these against the kernel's parameters.
  const std::string printed = test_util::capture_stdout([&] {
    WARPBOOK_CHECK(cudaLaunchKernel(static_cast<const void*>(kernel), dim3(2, 2), dim3(2, 2, 2),
                                    arguments, 0, stream));
    WARPBOOK_CHECK(cudaStreamSynchronize(stream));
  });
  std::cout << printed;
  test_util::expect_lines_in_any_order("values", printed, reference::value_lines(4, 8, value));
}

int main(int argc, char** argv) {
  int value = 10;
  bool compile_only = false;
  int architecture = 75;
  std::string extra_option;
  test_util::Program program("Compiles a kernel that prints with NVRTC, and launches it.");
  program.add_number("--value", value, "the value that each thread prints");
  program.add_switch("--compile-only", compile_only, "compile and stop; needs no GPU");
  program.add_number("--architecture", architecture,
                     "compile as for a GPU of this sm number, and not for the one present", 75,
                     9999);
  program.add_text("--nvrtc-option", extra_option,
                   "one more option for NVRTC; -Dlinear_index=1 shows a compile error");
  program.add_conflict("--compile-only", {"--device", "--value"});

  return program.run(argc, argv, [&] {
    if (compile_only) {
      compile(architecture, extra_option);
      return;
    }
    const cudaDeviceProp device = test_util::select_device(program);
    if (!program.given("--architecture")) architecture = 10 * device.major + device.minor;
    launch_and_check(compile(architecture, extra_option), value);
  });
}
