// A test program of named cases: its flags and its GPU, or the CPU if WARPBOOK_NO_CUDA is set.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "test_util.h"
#include "test_util/cases.h"

namespace test_util {

// Add the cases, then return run(argc, argv) from main.
class Suite : public Cases {
 public:
  explicit Suite(std::string description) : program_(std::move(description)) {
    add_flags(selection_.max_size, "leave out cases that process more values; 0 for no limit", 0);
  }

  // For cases that make as much work as they are asked for: --size sets `size`.
  Suite(std::string description, std::uint64_t& size, const std::string& size_help)
      : program_(std::move(description)), work_size_(&size) {
    add_flags(size, size_help, 1);
  }

  // For declaring more flags.
  [[nodiscard]] Options& options() { return program_; }

  // These two are known once the cases run.
  [[nodiscard]] std::uint64_t seed() const { return seed_; }
#ifndef WARPBOOK_NO_CUDA
  [[nodiscard]] const cudaDeviceProp& device() const { return device_; }
#endif

  // `prepare` is called before the first case.
  int run(int argc, char** argv, const Body& prepare = [] {}) {
    const auto report = [&](const std::string& name, const std::string& message) {
      std::vector<std::string> command{argv[0], "--filter=" + name, concat("--seed=", seed_),
                                       concat("--device=", program_.device())};
      if (work_size_ != nullptr) command.push_back(concat("--size=", *work_size_));
      std::cerr << "case " << name << " failed: " << message
                << "\n  run it alone with: " << detail::reproducing_command(command) << '\n';
      return recover();
    };
    return program_.run(argc, argv, [&] {
      std::ignore = list(selection_);  // Refuses a bad --filter before the GPU is probed.
      select_device();
      prepare();
      Cases::run(selection_, std::cout, std::cerr, report);
    });
  }

 private:
  void add_flags(std::uint64_t& size, const std::string& size_help, std::uint64_t least_size) {
    program_.add_query("--list", "name the cases; needs no GPU",
                       [this] { return list(selection_); });
    program_.add_text("--filter", selection_.filter,
                      "only the case of this name, or those whose name holds it");
    program_.add_number("--size", size, size_help, least_size);
    program_.add_seed(seed_);
  }

#ifdef WARPBOOK_NO_CUDA
  void select_device() const { test_util::select_device(program_); }
  static bool recover() { return true; }
#else
  void select_device() { device_ = test_util::select_device(program_); }
  static bool recover() {
    cudaGetLastError();  // Or the next case would be blamed for this one's error.
    return cudaDeviceSynchronize() == cudaSuccess;  // A kernel's fault cannot be cleared.
  }

  cudaDeviceProp device_{};
#endif
  Program program_;
  Selection selection_;
  std::uint64_t seed_ = 1;
  const std::uint64_t* work_size_ = nullptr;
};

#ifndef WARPBOOK_NO_CUDA
// Leaves the case out on a GPU that is too small for these bytes, and a little more. Fails if the
// GPU is large enough but they are not free.
inline void require_free_memory(std::uint64_t bytes) {
  std::size_t free = 0;
  std::size_t total = 0;
  WARPBOOK_CHECK(cudaMemGetInfo(&free, &total));
  detail::require_room(bytes + bytes / 32, free, total);
}
#endif

}  // namespace test_util
