// Runs one block's work on every multiprocessor, and checks each block's results.
//
// CUDA has no way to choose a multiprocessor. So each launch has several blocks for every one, all
// with the same input, and each block reports where it ran. No block waits for another.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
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

// Throws a Failure if one block's results are wrong.
template <class Work>
using Check = std::function<void(const std::vector<typename Work::Result>&)>;

// Collects the verdicts of any number of launches.
template <class Work>
class Survey {
 public:
  using Result = typename Work::Result;

  Survey(const std::string& name, const cudaDeviceProp& device)
      : tally_(name, device.multiProcessorCount),
        blocks_(std::size_t{4} * device.multiProcessorCount),
        values_(Work::value_count),
        results_(blocks_ * Work::result_count),
        placements_(blocks_) {}

  // Returns the results that most blocks got. A tolerance would hide a wrong low bit of a float.
  // But every block runs the same code on the same input, so it must also have the bits that most
  // have.
  std::vector<Result> launch(const Work& work, const std::vector<typename Work::Value>& values,
                             const Check<Work>& check) {
    values_.copy_from(values);
    results_.poison();
    run_in_each_block<<<blocks_, block_threads>>>(work, values_.data(), results_.data(),
                                                  placements_.data());
    support::finish_kernels();
    const std::vector<Result> results = results_.to_host();
    const std::vector<support::Placement> placements = placements_.to_host();

    std::vector<Result> commonest;
    std::size_t most_blocks = 0;
    for (const auto& [bits, alike] : group_blocks(results)) {
      const Result* const first = &results[alike.front() * Work::result_count];
      const std::vector<Result> own(first, first + Work::result_count);
      std::string fault = fault_in(own, check);
      if (fault.empty() && 2 * alike.size() <= blocks_) fault = "most blocks got other bits";
      for (const std::size_t block : alike) tally_.add(placements[block], fault);
      if (alike.size() > most_blocks) commonest = own;
      most_blocks = std::max(most_blocks, alike.size());
    }
    ++launches_;
    return commonest;
  }

  // Whether another launch may find a multiprocessor that none has reached.
  [[nodiscard]] bool is_incomplete() const { return !tally_.has_reached_all() && launches_ < 32; }

  // Throws a Failure that names the multiprocessors which went wrong.
  void conclude() const { tally_.conclude(std::cerr); }

 private:
  // The blocks that have each pattern of bits.
  [[nodiscard]] auto group_blocks(const std::vector<Result>& results) const {
    std::map<std::string_view, std::vector<std::size_t>> groups;
    for (std::size_t block = 0; block < blocks_; ++block) {
      const auto* const bits = reinterpret_cast<const char*>(&results[block * Work::result_count]);
      groups[{bits, Work::result_count * sizeof(Result)}].push_back(block);
    }
    return groups;
  }

  static std::string fault_in(const std::vector<Result>& results, const Check<Work>& check) {
    try {
      check(results);
    } catch (const test_util::Failure& failure) {
      return failure.what();
    }
    return "";
  }

  support::MultiprocessorTally tally_;
  std::size_t blocks_;
  test_util::DeviceBuffer<typename Work::Value> values_;
  test_util::DeviceBuffer<Result> results_;
  test_util::DeviceBuffer<support::Placement> placements_;
  int launches_ = 0;
};

}  // namespace node_test
