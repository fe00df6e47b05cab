// A conformance program: its cases, its flags and its GPU.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <string>
#include <tuple>
#include <utility>

#include "support/cases.h"
#include "test_util.h"

namespace support {

// Add the cases, then return run(argc, argv) from main.
class Suite : public Cases {
 public:
  explicit Suite(std::string description) : program_(std::move(description)) {
    program_.add_query("--list", "name the cases; needs no GPU",
                       [this] { return list(selection_); });
    program_.add_text("--filter", selection_.filter,
                      "only the case of this name, or those whose name holds it");
    program_.add_number("--size", selection_.max_size,
                        "leave out cases that process more values; 0 for no limit");
    program_.add_seed(seed_);
  }

  // These two are known once the cases run.
  [[nodiscard]] std::uint64_t seed() const { return seed_; }
  [[nodiscard]] const cudaDeviceProp& device() const { return device_; }

  // `prepare` is called before the first case.
  int run(int argc, char** argv, const Body& prepare = [] {}) {
    const auto report = [&](const std::string& name, const std::string& message) {
      std::cerr << "case " << name << " failed: " << message << "\n  run it alone with: "
                << test_util::detail::shell_command(
                       {argv[0], "--filter=" + name, test_util::concat("--seed=", seed_),
                        test_util::concat("--device=", program_.device())})
                << '\n';
      cudaGetLastError();  // Or the next case would be blamed for this one's error.
      return cudaDeviceSynchronize() == cudaSuccess;  // A kernel's fault cannot be cleared.
    };
    return program_.run(argc, argv, [&] {
      std::ignore = list(selection_);  // Refuses a bad --filter before the GPU is probed.
      device_ = test_util::select_device(program_);
      prepare();
      Cases::run(selection_, std::cout, std::cerr, report);
    });
  }

 private:
  test_util::Program program_;
  Selection selection_;
  std::uint64_t seed_ = 1;
  cudaDeviceProp device_{};
};

// After a launch: fails unless it started and everything on the device has ended well.
inline void finish_kernels(test_util::Place place = test_util::Place::here()) {
  test_util::detail::check_status(cudaGetLastError(), "the launch", place);
  test_util::detail::check_status(cudaDeviceSynchronize(), "the kernel", place);
}

// Leaves the case out unless these bytes are free, and a little more.
inline void require_free_memory(std::uint64_t bytes) {
  std::size_t free = 0;
  std::size_t total = 0;
  WARPBOOK_CHECK(cudaMemGetInfo(&free, &total));
  const std::uint64_t needed = bytes + bytes / 32;
  if (free < needed) {
    throw CannotRun(test_util::concat("needs ", needed >> 20U, " MiB of free device memory"));
  }
}

}  // namespace support
