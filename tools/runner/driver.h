// Asks the CUDA driver for its GPUs. The runner links nothing of CUDA, so that it starts anywhere.
#pragma once

#include <dlfcn.h>

namespace runner {

struct Driver {
  int gpus = 0;        // 0 if there is no driver, or it does not start.
  int cuda_major = 0;  // Of the latest CUDA that it serves.
};

inline Driver ask_driver() {
  void* const library = dlopen("libcuda.so.1", RTLD_LAZY);
  if (library == nullptr) return {};
  const auto start = reinterpret_cast<int (*)(unsigned)>(dlsym(library, "cuInit"));
  const auto get = [&](const char* function) {
    int value = 0;
    return reinterpret_cast<int (*)(int*)>(dlsym(library, function))(&value) == 0 ? value : 0;
  };
  if (start(0) != 0) return {};
  return {get("cuDeviceGetCount"), get("cuDriverGetVersion") / 1000};
}

}  // namespace runner
