// The calls of the primitives, behind plain pointers. So nvcc need not compile nanobind.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

struct Job {
  const void* keys;
  std::uint64_t rows;
  std::uint64_t length;
  std::optional<std::uint64_t> k;  // With none, the whole row is sorted.
  bool descending;
};

struct Outputs {
  void* keys;
  void* indices;  // int64.
  void* scratch;
  std::size_t scratch_bytes;
};

struct Calls {
  std::size_t (*scratch_bytes)(const Job&);
  cudaError_t (*enqueue)(const Job&, const Outputs&, cudaStream_t);
};

// By NumPy's name for the keys' type.
const std::map<std::string, Calls>& calls_by_dtype();
