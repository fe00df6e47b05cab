// The functions that the runner asks of the driver. It serves CUDA 12.8, and has STAND_IN_GPUS
// GPUs.

#include <cstdlib>
#include <string>

// NOLINTBEGIN(readability-identifier-naming): the driver's names.
extern "C" int cuDeviceGetCount(int* count) {
  const char* const text = std::getenv("STAND_IN_GPUS");
  *count = text != nullptr ? std::stoi(text) : 0;
  return 0;
}

extern "C" int cuDriverGetVersion(int* version) {
  *version = 12080;
  return 0;
}

extern "C" int cuInit(unsigned /*flags*/) {
  constexpr int no_device = 100;
  int count = 0;
  cuDeviceGetCount(&count);
  return count > 0 ? 0 : no_device;
}
// NOLINTEND(readability-identifier-naming)
