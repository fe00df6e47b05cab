// Runs one block's work on every multiprocessor, and checks each block's results.
//
// CUDA has no way to choose a multiprocessor. So each launch has several blocks for every one, all
// with the same input, and each block reports where it ran. No block waits for another.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <map>
#include <string>
#include <string_view>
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

// A tolerance would hide a wrong low bit of a float. But every block runs the same code on the same
// input, so it must also have the bits that most blocks have.
template <class Work>
std::vector<std::string> faults_by_block(const std::vector<typename Work::Result>& results,
                                         const std::vector<typename Work::Value>& values) {
  std::map<std::string_view, std::vector<std::size_t>> blocks_by_bits;
  const std::size_t blocks = results.size() / Work::result_count;
  for (std::size_t block = 0; block < blocks; ++block) {
    const auto* const bits = reinterpret_cast<const char*>(&results[block * Work::result_count]);
    blocks_by_bits[{bits, Work::result_count * sizeof(results[0])}].push_back(block);
  }
  std::vector<std::string> faults(blocks);
  for (const auto& [bits, alike] : blocks_by_bits) {
    const auto* const first = &results[alike.front() * Work::result_count];
    std::string fault = fault_in<Work>({first, first + Work::result_count}, values);
    if (fault.empty() && 2 * alike.size() <= blocks) {
      fault = "its results are within the tolerance, but most blocks got other bits";
    }
    for (const std::size_t block : alike) faults[block] = fault;
  }
  return faults;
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

    const std::vector<std::string> faults = faults_by_block<Work>(device_results.to_host(), values);
    const std::vector<support::Placement> places = placements.to_host();
    for (int block = 0; block < blocks; ++block) tally.add(places[block], faults[block]);
  }
  tally.conclude(std::cerr);
}

}  // namespace node_test
