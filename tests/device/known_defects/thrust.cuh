// Known defects of Thrust.
#pragma once

#include <thrust/count.h>
#include <thrust/equal.h>
#include <thrust/execution_policy.h>
#include <thrust/random/linear_congruential_engine.h>
#include <thrust/random/uniform_int_distribution.h>

#include <algorithm>

#include "device/known_defects/reproducers.cuh"

namespace known_defects {

inline void equal_narrows(Trial& trial) {
  const int* const first = trial.input<int>({1});
  const auto* const second = trial.input<double>({1.5});
  judge(33, {thrust::equal(thrust::device, first, first + 1, second)}, {0}, {1});
}

struct SecondBit {
  __host__ __device__ int operator()(int value) const { return value & 2; }
};

inline void count_if_adds(Trial& trial) {
  const int* const in = trial.input<int>({1, 2, 3, 4, 5, 6, 7, 8});
  judge(34, {static_cast<int>(thrust::count_if(thrust::device, in, in + 8, SecondBit{}))}, {4},
        {8});
}

inline void uniform_negative(Trial& /*trial*/) {
  thrust::minstd_rand engine;
  thrust::uniform_int_distribution<int> draw(-2, -1);
  Ints draws(100);
  std::generate(draws.begin(), draws.end(), [&] { return draw(engine); });
  const auto [least, greatest] = std::minmax_element(draws.begin(), draws.end());
  judge(35, {*least, *greatest}, {-2, -1}, {-1, 0});
}

}  // namespace known_defects
