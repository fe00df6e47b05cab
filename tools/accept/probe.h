// Asks CUDA what this node has. It makes no context, which would lock an exclusive GPU.
#pragma once

#include <cuda_runtime.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <iomanip>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "accept/deadline.h"
#include "accept/results.h"
#include "runner/child_process.h"
#include "test_util.h"

namespace accept {
namespace detail {

inline std::string cuda_version(int number) {
  return test_util::concat(number / 1000, '.', number % 1000 / 10);
}

// As nvidia-smi -L writes it.
inline std::string uuid_text(const cudaUUID_t& uuid) {
  std::ostringstream text;
  text << "GPU" << std::hex << std::setfill('0');
  for (std::size_t i = 0; i < sizeof(uuid.bytes); ++i) {
    if (i == 0 || i == 4 || i == 6 || i == 8 || i == 10) text << '-';
    text << std::setw(2) << int{static_cast<unsigned char>(uuid.bytes[i])};
  }
  return text.str();
}

// As nvidia-smi writes it.
inline std::string pci_bus_id(const cudaDeviceProp& device) {
  return test_util::concat(std::hex, std::uppercase, std::setfill('0'), std::setw(8),
                           device.pciDomainID, ':', std::setw(2), device.pciBusID, ':',
                           std::setw(2), device.pciDeviceID, ".0");
}

// None, if the loader misses one of them. The tests that need it then fail, and name it.
inline std::vector<Library> loaded_libraries(const std::filesystem::path& bin) {
  std::istringstream lines(runner::run_process({"timeout", "60", bin / "warpbook_libraries"}).out);
  std::vector<Library> libraries;
  for (Library library; std::getline(lines, library.name, '\t') &&
                        std::getline(lines, library.version, '\t') &&
                        std::getline(lines, library.path);) {
    libraries.push_back(library);
  }
  return libraries;
}

// The CUDA runtime does not know the driver's own version number.
inline std::optional<std::string> driver_version() {
  const runner::Outcome smi = runner::run_process(
      {"timeout", "60", "nvidia-smi", "--query-gpu=driver_version", "--format=csv,noheader"});
  if (smi.exit_code != 0 || smi.out.empty()) return std::nullopt;
  return test_util::split_lines(smi.out).front();
}

inline std::vector<Gpu> visible_gpus(int driver_cuda) {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  const std::string reason = test_util::detail::reason_for_no_gpu(status, driver_cuda);
  if (!reason.empty()) throw test_util::Failure(reason);
  test_util::detail::check_status(status, "cudaGetDeviceCount(&count)", test_util::Place::here());

  std::vector<Gpu> gpus(count);
  for (int index = 0; index < count; ++index) {
    cudaDeviceProp device{};
    int mode = 0;
    WARPBOOK_CHECK(cudaGetDeviceProperties(&device, index));
    WARPBOOK_CHECK(cudaDeviceGetAttribute(&mode, cudaDevAttrComputeMode, index));
    Gpu& gpu = gpus[index];
    gpu.index = index;
    gpu.name = device.name;
    gpu.uuid = uuid_text(device.uuid);
    gpu.compute_capability = test_util::concat(device.major, '.', device.minor);
    gpu.pci_bus_id = pci_bus_id(device);
    gpu.memory_bytes = device.totalGlobalMem;
    gpu.multiprocessors = device.multiProcessorCount;
    gpu.is_exclusive = mode == cudaComputeModeExclusiveProcess;
  }
  return gpus;
}

inline Node with_driver_facts(Node node) {
  int driver_cuda = 0;
  cudaDriverGetVersion(&driver_cuda);  // Leaves 0 where there is no driver.
  if (driver_cuda != 0) node.driver_cuda = cuda_version(driver_cuda);
  node.driver = driver_version();
  try {
    node.gpus = visible_gpus(driver_cuda);
  } catch (const test_util::Failure& error) {
    node.problems.emplace_back(error.what());
  }
  return node;
}

}  // namespace detail

// A missing, broken or hung driver becomes one of the node's problems, so that it is in the report.
// `bin` holds the suite's programs.
inline Node probe_node(const std::filesystem::path& bin) {
  Node node;
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  node.host = host.data();
  const std::time_t now = std::time(nullptr);
  node.started = test_util::concat(std::put_time(std::gmtime(&now), "%FT%TZ"));
  if (const char* visible = std::getenv("CUDA_VISIBLE_DEVICES")) node.visible_devices = visible;
  node.runtime = detail::cuda_version(CUDART_VERSION);
  node.libraries = detail::loaded_libraries(bin);

  constexpr std::chrono::seconds limit(300);  // As for a test.
  const auto probed = answer_within(limit, [node] { return detail::with_driver_facts(node); });
  if (probed) return *probed;
  node.problems.push_back(test_util::concat("the driver did not answer in ", limit.count(), " s"));
  return node;
}

}  // namespace accept
