// Asks the CUDA driver for its GPUs. The runner links nothing of CUDA, so that it starts anywhere.
#pragma once

#include <dlfcn.h>

namespace runner {

// 0 if there is no driver, or it does not start.
inline int count_gpus() {
  void* const driver = dlopen("libcuda.so.1", RTLD_LAZY);
  if (driver == nullptr) return 0;
  const auto start = reinterpret_cast<int (*)(unsigned)>(dlsym(driver, "cuInit"));
  const auto get_count = reinterpret_cast<int (*)(int*)>(dlsym(driver, "cuDeviceGetCount"));
  int count = 0;
  return start(0) == 0 && get_count(&count) == 0 ? count : 0;
}

}  // namespace runner
