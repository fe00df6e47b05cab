#include "device/compiler/gpu_compilers.h"

#include <cuda_runtime.h>
#include <nvrtc.h>

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "device/compiler/source.h"
#include "test_util/buffers.h"
#include "test_util/cases.h"
#include "test_util/handles.h"
#include "test_util/lines.h"
#include "test_util/nvrtc.h"

namespace compiler_test {
namespace {

using test_util::concat;

// A function has an array for its results and one for each operand. All lie in one buffer.
constexpr std::size_t array_bytes = max_inputs * sizeof(Bits);

void launch(const Function& function, const void* kernel, char* arrays, cudaStream_t stream) {
  const std::size_t operands = function.operands.size();
  const auto launch_with = [&](std::vector<Bits> values, char* results, std::size_t threads) {
    std::vector<void*> parameters;
    parameters.reserve(values.size() + 1);
    for (Bits& value : values) parameters.push_back(&value);  // Its low bytes come first.
    parameters.push_back(static_cast<void*>(&results));
    WARPBOOK_CHECK(cudaLaunchKernel(kernel, 1, threads, parameters.data(), 0, stream));
  };
  if (function.passing == Passing::kernel_parameters) {
    for (std::size_t i = 0; i < function.inputs.size(); ++i) {
      launch_with(function.inputs[i], arrays + i * function.body.type.bytes(), 1);
    }
    return;
  }
  std::vector<Bits> addresses(operands);
  for (std::size_t i = 0; i < operands; ++i) {
    addresses[i] = reinterpret_cast<std::uintptr_t>(arrays + (1 + i) * array_bytes);
  }
  launch_with(addresses, arrays, function.inputs.size());
}

// Each result starts as something other than the right one.
void append_arrays(const Function& function, std::vector<char>& bytes) {
  const auto append = [&](Type type, const auto& value_for) {
    const std::size_t start = bytes.size();
    bytes.resize(start + array_bytes);
    for (std::size_t i = 0; i < function.inputs.size(); ++i) {
      const Bits value = value_for(function.inputs[i]);
      std::memcpy(&bytes[start + i * type.bytes()], &value, type.bytes());
    }
  };
  append(function.body.type,
         [&](const Input& input) { return ~evaluate(function.body, input).value_or(0); });
  for (std::size_t i = 0; i < function.operands.size(); ++i) {
    append(function.operands[i], [i](const Input& input) { return input[i]; });
  }
}

struct Compiled {
  std::vector<char> code;
  std::string error;
};

Compiled compile(const std::string& source, int architecture, bool as_ptx) {
  test_util::NvrtcProgram program;
  WARPBOOK_CHECK(
      nvrtcCreateProgram(program.out(), source.c_str(), "expressions.cu", 0, nullptr, nullptr));
  const std::string target =
      concat("--gpu-architecture=", as_ptx ? "compute_" : "sm_", architecture);
  const char* const options[] = {target.c_str(), no_contraction, "--disable-warnings"};
  const nvrtcResult status = nvrtcCompileProgram(program, 3, options);
  std::size_t size = 0;
  if (status == NVRTC_ERROR_COMPILATION) {
    WARPBOOK_CHECK(nvrtcGetProgramLogSize(program, &size));
    std::string log(size, '\0');
    WARPBOOK_CHECK(nvrtcGetProgramLog(program, log.data()));
    return {{}, "NVRTC says: " + log.substr(0, log.find_first_of({'\n', '\0'}))};
  }
  WARPBOOK_CHECK(status);
  WARPBOOK_CHECK(as_ptx ? nvrtcGetPTXSize(program, &size) : nvrtcGetCUBINSize(program, &size));
  std::vector<char> code(size);
  WARPBOOK_CHECK(as_ptx ? nvrtcGetPTX(program, code.data()) : nvrtcGetCUBIN(program, code.data()));
  return {code, ""};
}

std::vector<Outcome> compile_and_run(const std::vector<Function>& functions, int architecture,
                                     bool as_ptx) {
  const Compiled compiled = compile(kernels(functions), architecture, as_ptx);
  if (!compiled.error.empty()) {
    if (functions.size() == 1) return {{{}, compiled.error}};
    const auto middle = functions.begin() + functions.size() / 2;
    auto outcomes = compile_and_run({functions.begin(), middle}, architecture, as_ptx);
    const auto rest = compile_and_run({middle, functions.end()}, architecture, as_ptx);
    outcomes.insert(outcomes.end(), rest.begin(), rest.end());
    return outcomes;
  }
  test_util::Owned<cudaLibrary_t, cudaLibraryUnload> library;
  WARPBOOK_CHECK(cudaLibraryLoadData(library.out(), compiled.code.data(), nullptr, nullptr, 0,
                                     nullptr, nullptr, 0));
  std::vector<const void*> loaded;
  for (std::size_t i = 0; i < functions.size(); ++i) {
    cudaKernel_t kernel = nullptr;
    WARPBOOK_CHECK(cudaLibraryGetKernel(&kernel, library, kernel_name(i).c_str()));
    loaded.push_back(kernel);
  }
  return run_kernels(functions, loaded);
}

// Any thread may call the result, and a new thread starts on device 0.
Compiler on_current_device(int architecture, bool as_ptx) {
  int device = 0;
  WARPBOOK_CHECK(cudaGetDevice(&device));
  return [=](const std::vector<Function>& functions) {
    WARPBOOK_CHECK(cudaSetDevice(device));
    return compile_and_run(functions, architecture, as_ptx);
  };
}

}  // namespace

std::vector<Outcome> run_kernels(const std::vector<Function>& functions,
                                 const std::vector<const void*>& kernels) {
  std::vector<char> bytes;
  std::vector<std::size_t> starts;
  for (const Function& function : functions) {
    starts.push_back(bytes.size());
    append_arrays(function, bytes);
  }
  const test_util::DeviceBuffer<char> arrays(bytes);
  const test_util::Stream stream;
  for (std::size_t i = 0; i < functions.size(); ++i) {
    launch(functions[i], kernels[i], arrays.data() + starts[i], stream);
  }
  WARPBOOK_CHECK(cudaStreamSynchronize(stream));
  bytes = arrays.to_host();

  std::vector<Outcome> outcomes;
  for (std::size_t i = 0; i < functions.size(); ++i) {
    const std::size_t size = functions[i].body.type.bytes();
    std::vector<Bits> results(functions[i].inputs.size());
    for (std::size_t j = 0; j < results.size(); ++j) {
      std::memcpy(&results[j], &bytes[starts[i] + j * size], size);
    }
    outcomes.push_back({results});
  }
  return outcomes;
}

Compiler nvrtc_compiler(int architecture) {
  if (newest_nvrtc_architecture(architecture) != architecture) {
    throw test_util::CannotRun("NVRTC has no machine code for this GPU");
  }
  return on_current_device(architecture, false);
}

Compiler driver_compiler(int architecture) {
  int driver = 0;
  WARPBOOK_CHECK(cudaDriverGetVersion(&driver));
  if (driver < nvrtc_version()) {
    throw test_util::CannotRun("PTX needs a driver as new as NVRTC");
  }
  return on_current_device(architecture, true);
}

int newest_nvrtc_architecture(int architecture) {
  int count = 0;
  WARPBOOK_CHECK(nvrtcGetNumSupportedArchs(&count));
  std::vector<int> known(count);
  WARPBOOK_CHECK(nvrtcGetSupportedArchs(known.data()));
  int newest = oldest_architecture;
  for (const int each : known) newest = each <= architecture ? std::max(newest, each) : newest;
  return newest;
}

int nvrtc_version() {
  int major = 0;
  int minor = 0;
  WARPBOOK_CHECK(nvrtcVersion(&major, &minor));
  return 1000 * major + 10 * minor;
}

}  // namespace compiler_test
