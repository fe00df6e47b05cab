// Runs one block's work on every multiprocessor, and checks each block's results.
//
// CUDA has no way to choose a multiprocessor. So each launch has several blocks for every one, all
// with the same input, and each block reports where it ran. No block waits for another.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iostream>
#include <string>
#include <vector>

#include "support/multiprocessors.h"
#include "support/suite.h"
#include "test_util.h"

namespace node_test {

inline constexpr int block_threads = 256;

__device__ inline unsigned own_multiprocessor() {
  unsigned id = 0;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(id) : : "memory");
  return id;
}

template <class Work>
__global__ void __launch_bounds__(block_threads)
    run_in_each_block(Work work, const typename Work::Value* values, typename Work::Result* results,
                      support::Placement* placements) {
  const unsigned start = own_multiprocessor();
  __syncthreads();
  work(values, results + std::size_t{blockIdx.x} * Work::result_count);
  __syncthreads();
  if (threadIdx.x == 0) placements[blockIdx.x] = {start, own_multiprocessor()};
}

inline bool have_same_bits(const void* a, const void* b, std::size_t bytes) {
  return std::memcmp(a, b, bytes) == 0;
}

// What Work::check says of the results, or nothing if they are right.
template <class Work>
std::string fault_in(const std::vector<typename Work::Result>& results,
                     const std::vector<typename Work::Value>& values) {
  try {
    Work::check(results, values);
  } catch (const test_util::Failure& failure) {
    return failure.what();
  }
  return "";
}

template <class Work>
void survey(const std::string& name, const Work& work, const support::Suite& suite) {
  using Result = typename Work::Result;
  // Each launch has a new input. Those past the least are for multiprocessors not yet reached.
  constexpr int least_launches = 4;
  constexpr int most_launches = 32;
  const int blocks = 4 * suite.device().multiProcessorCount;

  support::MultiprocessorTally tally(name, suite.device().multiProcessorCount);
  test_util::Random seeds(suite.seed());
  for (int launch = 0; launch < most_launches; ++launch) {
    if (launch >= least_launches && tally.has_reached_all()) break;
    const auto values =
        test_util::random_values<typename Work::Value>(Work::value_count, seeds.bits());
    const test_util::DeviceBuffer device_values(values);
    const test_util::DeviceBuffer<Result> device_results(blocks * Work::result_count);
    const test_util::DeviceBuffer<support::Placement> placements(blocks);
    run_in_each_block<<<blocks, block_threads>>>(work, device_values.data(), device_results.data(),
                                                 placements.data());
    support::finish_kernels();

    const std::vector<Result> results = device_results.to_host();
    const Result* own = results.data();
    const Result* right = nullptr;  // A block with the same bits needs no check of its own.
    for (const support::Placement& placement : placements.to_host()) {
      std::string fault;
      if (right == nullptr || !have_same_bits(own, right, Work::result_count * sizeof(Result))) {
        fault = fault_in<Work>({own, own + Work::result_count}, values);
        if (fault.empty()) right = own;
      }
      tally.add(placement, fault);
      own += Work::result_count;
    }
  }
  tally.conclude(std::cerr);
}

}  // namespace node_test
