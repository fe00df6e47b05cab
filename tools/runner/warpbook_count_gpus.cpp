// Prints the number of GPUs that CUDA can see, for CTest's resource file.

#include <cuda_runtime.h>

#include <cstdio>

int main() {
  int count = 0;
  // The tests meet the same error, and report it.
  std::printf("%d\n", cudaGetDeviceCount(&count) == cudaSuccess ? count : 0);
  return std::fflush(stdout) == 0 ? 0 : 1;
}
