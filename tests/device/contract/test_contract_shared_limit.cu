// A kernel's limit on shared memory is common to all host threads, so none may lower it.

#include <atomic>
#include <cstddef>
#include <future>
#include <thread>
#include <vector>

#include "support/suite.h"
#include "test_util.h"
#include "warpbook/detail/core/launcher.cuh"

namespace {

constexpr std::size_t kibibyte = 1024;

__global__ void count_launch(unsigned* launches) { atomicAdd(launches, 1); }

cudaError_t launch_with(std::size_t shared_bytes, unsigned* launches) {
  warpbook::detail::Launcher launcher(cudaStreamPerThread);
  launcher.launch(count_launch, {1, 1, shared_bytes}, launches);
  return launcher.status();
}

// As before the kernel's first use.
void reset_limit(int device) {
  cudaKernel_t handle = nullptr;
  WARPBOOK_CHECK(cudaGetKernel(&handle, count_launch));
  WARPBOOK_CHECK(cudaKernelSetAttributeForDevice(
      handle, cudaFuncAttributeMaxDynamicSharedMemorySize, 48 * kibibyte, device));
}

void check_one_limit(int device, const cudaDeviceProp& properties) {
  const test_util::DeviceBuffer<unsigned> launches(std::vector<unsigned>{0});
  reset_limit(device);
  WARPBOOK_CHECK(launch_with(49 * kibibyte, launches.data()));
  support::finish_kernels();
  cudaFuncAttributes attributes{};
  WARPBOOK_CHECK(cudaFuncGetAttributes(&attributes, count_launch));
  test_util::expect_equal<std::size_t>("the limit", attributes.maxDynamicSharedSizeBytes,
                                       properties.sharedMemPerBlockOptin);
}

void check_first_uses(int device) {
  constexpr unsigned rounds = 2000;
  const test_util::DeviceBuffer<unsigned> launches(std::vector<unsigned>{0});
  std::atomic<unsigned> started = 0;
  std::atomic<unsigned> ended = 0;
  auto other = std::async(std::launch::async, [&] {
    cudaSetDevice(device);  // If it fails, so do the launches.
    for (unsigned round = 1; round <= rounds; ended = round++) {
      while (started < round) std::this_thread::yield();
      launch_with(50 * kibibyte, launches.data());
    }
  });
  try {
    for (unsigned round = 1; round <= rounds; ++round) {
      reset_limit(device);
      started = round;
      launch_with(60 * kibibyte, launches.data());
      while (ended < round) std::this_thread::yield();
    }
  } catch (...) {
    started = rounds;  // Or the other thread would wait for ever.
    throw;
  }
  other.get();
  WARPBOOK_CHECK(cudaDeviceSynchronize());
  test_util::expect_equal("launches that ran", launches.to_host().front(), 2 * rounds);
}

int current_device() {
  int device = 0;
  WARPBOOK_CHECK(cudaGetDevice(&device));
  return device;
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks that host threads cannot lower each other's shared memory.");
  suite.add("one_limit", [&] { check_one_limit(current_device(), suite.device()); });
  suite.add("first_uses_at_once", 1000000, [] { check_first_uses(current_device()); });
  return suite.run(argc, argv);
}
