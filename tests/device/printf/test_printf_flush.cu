// Each flush point in the CUDA Programming Guide delivers a line that waits in the FIFO.

#include <cuda.h>

#include <atomic>
#include <vector>

#include "support/flush_probe.cuh"
#include "support/suite.h"
#include "test_util.h"

namespace {

using support::Action;

// Several rounds, so that the driver's own timer cannot be what delivers the line each time.
void check_flush(const Action& flush, const Action& before = [] {}, const Action& after = [] {}) {
  for (int round = 0; round < 3; ++round) {
    test_util::expect("the line arrived at the flush point",
                      support::is_flushed_by(flush, before, after));
  }
}

// Calls the driver through the runtime: a program that links it cannot start where there is none.
template <class... Arguments>
void call_driver(const char* name, Arguments... arguments) {
  constexpr unsigned signatures_of_version = 11000;
  void* function = nullptr;
  WARPBOOK_CHECK(
      cudaGetDriverEntryPointByVersion(name, &function, signatures_of_version, cudaEnableDefault));
  if (function == nullptr) throw test_util::Failure(test_util::concat("the driver lacks ", name));
  const CUresult status = reinterpret_cast<CUresult (*)(Arguments...)>(function)(arguments...);
  test_util::expect_equal<int>(test_util::concat(name, "'s status"), status, CUDA_SUCCESS);
}

CUmodule load_module() {
  constexpr const char* ptx =
      ".version 7.0\n.target sm_75\n.address_size 64\n.visible .entry empty() { ret; }\n";
  CUmodule module = nullptr;
  call_driver("cuModuleLoadData", &module, ptx);
  return module;
}

void check_event() {
  const test_util::Event event;
  check_flush([&] { WARPBOOK_CHECK(cudaEventSynchronize(event)); }, [] {},
              [&] { WARPBOOK_CHECK(cudaEventRecord(event)); });
}

void check_blocking_copy() {
  const test_util::DeviceBuffer<int> source(std::vector<int>(1));
  int copy = 0;
  check_flush([&] {
    WARPBOOK_CHECK(cudaMemcpy(&copy, source.data(), sizeof(copy), cudaMemcpyDeviceToHost));
  });
}

void check_module_load() {
  std::vector<CUmodule> modules;
  check_flush([&] { modules.push_back(load_module()); });
  for (CUmodule module : modules) call_driver("cuModuleUnload", module);
}

void check_module_unload() {
  CUmodule module = nullptr;
  check_flush([&] { call_driver("cuModuleUnload", module); }, [&] { module = load_module(); });
}

// In a context of its own, so that the other cases keep theirs.
void check_context_destruction() {
  CUdevice device = 0;
  call_driver("cuCtxGetDevice", &device);
  CUcontext context = nullptr;
  check_flush([&] { call_driver("cuCtxDestroy", context); },
              [&] { call_driver("cuCtxCreate", &context, 0U, device); });
}

void check_callback() {
  static std::atomic<bool> called;  // Outlives this case, as a late callback would.
  check_flush([] {
    called = false;
    WARPBOOK_CHECK(cudaStreamAddCallback(
        nullptr, [](cudaStream_t, cudaError_t, void*) { called = true; }, nullptr, 0));
    support::wait_until("the callback ran", [] { return called.load(); });
  });
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks each point at which device printf's FIFO is flushed.");
  suite.add_not_run("launch", "a launch does not flush (known defect 13)");
  suite.add("device_synchronize",
            [] { check_flush([] { WARPBOOK_CHECK(cudaDeviceSynchronize()); }); });
  suite.add("stream_synchronize",
            [] { check_flush([] { WARPBOOK_CHECK(cudaStreamSynchronize(nullptr)); }); });
  suite.add("event_synchronize", check_event);
  suite.add("blocking_copy", check_blocking_copy);
  suite.add("module_load", check_module_load);
  suite.add("module_unload", check_module_unload);
  suite.add("context_destruction", check_context_destruction);
  suite.add("stream_callback", check_callback);
  return suite.run(argc, argv);
}
