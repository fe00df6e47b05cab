// Five patterns of divergent device printf in HIP, from one source for AMD's GPUs and NVIDIA's. It
// checks that every line arrives, and what each call returns. It has not been run on an AMD GPU.
//
// clang-format off
//   nvcc -D__HIP_PLATFORM_NVIDIA__ -isystem "$HIP_PATH/include" -Icommon samples/printf/printf_hip.cu -o printf_hip
//   hipcc -std=c++17 --offload-arch=gfx90a -Icommon samples/printf/printf_hip.cu -o printf_hip
// clang-format on

#include <hip/hip_runtime.h>

#include <cstddef>
#include <cstdio>
#include <iostream>
#include <string>
#include <vector>

#include "test_util/capture.h"
#include "test_util/compare.h"
#include "test_util/hip.h"
#include "test_util/lines.h"

constexpr int blocks = 4;
constexpr int block_threads = 75;  // Its last warp is partial, whether warps have 32 lanes or 64.
constexpr int threads = blocks * block_threads;
constexpr int most_calls = 7;
constexpr int longest_line = 256;
constexpr int no_call = -100;
const char* const patterns[] = {"a chosen string", "divergent calls", "rotated strings",
                                "a short line between long ones", "consecutive integers"};

__host__ __device__ const char* phrase(int index) {
  if (index % 3 == 0) return "brief";
  return index % 3 == 1
             ? "A phrase that is long enough to need more than one packet on its way to the host."
             : "ANOTHER, IN CAPITALS, WHICH SHOWS AT ONCE IF IT STRAYS INTO A NEIGHBOUR'S LINE.";
}

// The calls of one thread. The kernel gives them to printf, and the host's reference to snprintf.
template <class Print>
__host__ __device__ void make_calls(int pattern, int thread, Print& print) {
  if (pattern == 0) print("%s\n", phrase(thread));
  // The formats differ, or the compiler would merge the three calls into one.
  if (pattern == 1 && thread % 3 == 0) print("a: %s\n", phrase(0));
  if (pattern == 1 && thread % 3 == 1) print("b: %s\n", phrase(1));
  if (pattern == 1 && thread % 3 == 2) print("c: %s\n", phrase(2));
  if (pattern == 2) print("%s|%s|%s\n", phrase(thread), phrase(thread + 1), phrase(thread + 2));
  if (pattern == 3) {
    print("%d %s\n", thread, phrase(1));
    if (thread % 3 == 0) print("%s\n", phrase(0));
    print("%d %s\n", thread, phrase(2));
  }
  for (int line = most_calls * thread; pattern == 4 && line < most_calls * (thread + 1); ++line) {
    print("%d %d %d\n", 3 * line, 3 * line + 1, 3 * line + 2);
  }
}

struct DevicePrint {
  int* next_return;

  template <class... Arguments>
  __host__ __device__ void operator()(const char* format, Arguments... arguments) {
    *next_return++ = printf(format, arguments...);
  }
};

__global__ void print_pattern(int pattern, int* returns) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  DevicePrint print{returns + std::ptrdiff_t{most_calls} * thread};
  make_calls(pattern, thread, print);
}

// The usual mistake is to rely on what printf returns. On AMD it is the number of characters, as in
// C. On NVIDIA it is the number of arguments.
struct HostPrint {
  char* end;
  int* next_return;

  template <class... Arguments>
  __host__ __device__ void operator()([[maybe_unused]] const char* format,
                                      [[maybe_unused]] Arguments... arguments) {
#ifndef __HIP_DEVICE_COMPILE__
    const int characters = std::snprintf(end, longest_line, format, arguments...);
    end += characters;
    *next_return++ = test_util::is_hip_on_amd ? characters : sizeof...(arguments);
#endif
  }
};

void print_and_check(int pattern) {
  std::vector<int> returns(std::size_t{threads} * most_calls, no_call);
  std::vector<int> expected_returns = returns;
  const std::size_t bytes = returns.size() * sizeof(int);
  int* device_returns = nullptr;
  WARPBOOK_CHECK_HIP(hipMalloc(&device_returns, bytes));
  WARPBOOK_CHECK_HIP(hipMemcpy(device_returns, returns.data(), bytes, hipMemcpyHostToDevice));
  const std::string text = test_util::capture_stdout([&] {
    print_pattern<<<blocks, block_threads>>>(pattern, device_returns);
    WARPBOOK_CHECK_HIP(hipGetLastError());
    WARPBOOK_CHECK_HIP(hipDeviceSynchronize());  // Only then has every line reached stdout.
  });
  WARPBOOK_CHECK_HIP(hipMemcpy(returns.data(), device_returns, bytes, hipMemcpyDeviceToHost));
  WARPBOOK_CHECK_HIP(hipFree(device_returns));

  std::vector<char> expected_text(returns.size() * longest_line);
  HostPrint print{expected_text.data(), nullptr};
  for (int thread = 0; thread < threads; ++thread) {
    print.next_return = &expected_returns[std::size_t{most_calls} * thread];
    make_calls(pattern, thread, print);
  }
  const std::vector<std::string> lines = test_util::split_lines(expected_text.data());
  test_util::expect_lines_in_any_order("lines", text, lines);
  test_util::expect_equal("return values", returns, expected_returns);
  std::cout << patterns[pattern] << ": " << lines.size() << " lines\n";
}

int main(int argc, char** argv) {
  test_util::Program program("Checks divergent device printf in HIP.");
  return program.run(argc, argv, [&] {
    test_util::select_hip_device(program);
    for (int pattern = 0; pattern < 5; ++pattern) print_and_check(pattern);
  });
}
