// An input whose sums follow from a formula, for the adapters of the primitives that add.
#pragma once

#include <cstdint>

#include "device/contract/adapter.cuh"
#include "support/periodic.cuh"

namespace contract {

template <class Value, class Total>
struct PeriodicSums : Adapter {
  using Input = Value;
  using Output = Total;

  __device__ static Input input(Job job, int /*array*/, std::uint64_t index) {
    return static_cast<Input>((index + job.seed % support::period) % support::period);
  }

  // An integer wraps around, and a float is rounded once.
  __device__ static Output sum_of_first(Job job, std::uint64_t count) {
    const std::uint64_t skipped = job.seed % support::period;
    return static_cast<Output>(support::periodic_sum(skipped + count) -
                               support::periodic_sum(skipped));
  }
};

}  // namespace contract
