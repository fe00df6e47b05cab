// Prints the name, the version and the file of each library that the suite's programs load, a line
// each, with tabs between. It is linked as they are, so the loader gives it the same copies.

#include <cublas_v2.h>
#include <cufft.h>
#include <dlfcn.h>
#include <nvrtc.h>

#include <filesystem>
#include <iostream>
#include <string>

#include "test_util/text.h"

namespace {

using test_util::concat;

template <class GetProperty>
std::string version_by(GetProperty get_property) {
  int major = 0;
  int minor = 0;
  int patch = 0;
  get_property(MAJOR_VERSION, &major);
  get_property(MINOR_VERSION, &minor);
  get_property(PATCH_LEVEL, &patch);
  return concat(major, '.', minor, '.', patch);
}

void print(const char* name, const std::string& version, const char* function) {
  Dl_info library{};
  dladdr(dlsym(RTLD_NEXT, function), &library);
  std::cout << name << '\t' << version << '\t'
            << std::filesystem::canonical(library.dli_fname).string() << '\n';
}

}  // namespace

int main() {
  int major = 0;
  int minor = 0;
  nvrtcVersion(&major, &minor);
  print("cublas", version_by(cublasGetProperty), "cublasGetProperty");
  print("cufft", version_by(cufftGetProperty), "cufftGetProperty");
  print("nvrtc", concat(major, '.', minor), "nvrtcVersion");
  return std::cout.flush() ? 0 : 1;
}
