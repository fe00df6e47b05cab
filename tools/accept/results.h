// What an acceptance run learns about a node.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runner/verdict.h"

namespace accept {

using Verdicts = std::map<std::string, runner::Verdict>;  // By the test's name.

// The CPU's tests, or one GPU's.
struct Run {
  std::string name;  // cpu, gpu0, gpu1, ...
  Verdicts tests;
  Verdicts known_defects;
  std::vector<std::string> problems;  // It passed if there are none.
  std::size_t rounds = 0;
  std::optional<std::uint32_t> failing_seed;  // If it was a repeat that failed.
};

struct Gpu {
  std::size_t index = 0;  // Among the visible ones.
  std::string name;
  std::string uuid;
  std::string compute_capability;
  bool is_exclusive = false;  // It takes one process at a time.
  Run run;
  std::string pci_bus_id;
  std::size_t memory_bytes = 0;
  int multiprocessors = 0;
};

struct Library {
  std::string name;
  std::string version;
  std::string path;
};

struct Node {
  std::string host;
  std::string started;
  std::string set;
  std::chrono::duration<double> repeat_for{};
  bool has_device_tests = false;  // Else it has the samples alone, or only some families.
  std::string warpbook;
  std::optional<std::string> driver;       // As nvidia-smi names it.
  std::optional<std::string> driver_cuda;  // The latest CUDA that the driver serves.
  std::string runtime;
  std::string cccl;
  std::string nvcc;
  std::vector<std::string> architectures;
  std::vector<Library> libraries;
  std::optional<std::string> visible_devices;
  Run cpu;
  std::vector<Gpu> gpus;
  std::vector<std::string> problems;  // Its own and its runs'. It passed if there are none.
};

}  // namespace accept
