// What an acceptance run learns about a node.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runner/verdict.h"

namespace accept {

// One run of CTest: the CPU's tests, or one GPU's.
struct Run {
  std::string name;  // cpu, gpu0, gpu1, ...
  std::map<std::string, runner::Verdict> tests;
  std::map<std::string, runner::Verdict> known_defects;
  std::vector<std::string> problems;  // It passed if there are none.
};

struct Gpu {
  std::size_t index = 0;  // Among the visible ones.
  std::string name;
  std::string uuid;
  std::string compute_capability;
  bool is_exclusive = false;  // It takes one process at a time.
  Run run;
};

struct Node {
  std::string host;
  std::string started;
  std::string set;
  bool has_device_tests = false;  // Else it has the samples alone, or only some families.
  std::string warpbook;
  std::optional<std::string> driver;       // As nvidia-smi names it.
  std::optional<std::string> driver_cuda;  // The latest CUDA that the driver serves.
  std::string runtime;
  std::string cccl;
  std::optional<std::string> visible_devices;
  Run cpu;
  std::vector<Gpu> gpus;
  std::vector<std::string> problems;  // Its own and its runs'. It passed if there are none.
};

}  // namespace accept
