// Known defects of Thrust.
#pragma once

#include <thrust/count.h>
#include <thrust/equal.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/random/linear_congruential_engine.h>
#include <thrust/random/uniform_int_distribution.h>
#include <thrust/reduce.h>
#include <thrust/reverse.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>

#include <algorithm>
#include <cmath>

#include "device/known_defects/reproducers.cuh"
#include "support/operators.h"
#include "support/sealed_keys.h"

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

// The padding of the last tile is written out as runs, so the outputs have room for any tile.
inline void reduce_by_nan_key(Trial& trial) {
  constexpr int room = 1 << 16;
  const auto* const in = trial.input<float>({NAN, 1});
  const int* const values = trial.input<int>({3, 4});
  auto* const keys = trial.output<float>(room);
  int* const sums = trial.output<int>(room);
  const auto count =
      thrust::reduce_by_key(thrust::device, in, in + 2, values, keys, sums).first - keys;
  const bool is_present = count > 2;
  if (!is_present) {
    support::expect_number("the count", count, 2);
    trial.expect("sums", sums, {3, 4});
  }
  support::report_defect(40, is_present);
}

inline void uniform_negative(Trial& /*trial*/) {
  thrust::minstd_rand engine;
  thrust::uniform_int_distribution<int> draw(-2, -1);
  Ints draws(100);
  std::generate(draws.begin(), draws.end(), [&] { return draw(engine); });
  const auto [least, greatest] = std::minmax_element(draws.begin(), draws.end());
  judge(35, {*least, *greatest}, {-2, -1}, {-1, 0});
}

inline void host_swaps_zipped(Trial& /*trial*/) {
  Ints first{1, 2, 3, 4, 5};
  Ints second = first;
  const auto rows = thrust::make_zip_iterator(first.data(), second.data());
  thrust::reverse(thrust::host, rows, rows + 5);
  judge(57, first, {5, 4, 3, 2, 1}, {5, 4, 3, 4, 5});
}

inline void host_sorts_negative_last(Trial& /*trial*/) {
  Ints keys{3, -1, 2};
  thrust::sort(thrust::host, keys.data(), keys.data() + 3);
  judge(58, keys, {-1, 2, 3}, {2, 3, -1});
}

inline void set_compares_strangers(Trial& trial) {
  const support::Seal seal{trial.random_bits()};
  const auto* const in = trial.input(seal.on_each({1, 3, 2, 3}));
  auto* const out = trial.output<support::SealedKey>(4);
  int* const has_seen_stranger = trial.in_place<int>({0});
  const support::Inspecting<support::Less> less{seal, has_seen_stranger};
  const auto* const end =
      thrust::set_intersection(thrust::device, in, in + 2, in + 2, in + 4, out, less);
  support::expect_number("the count", end - out, 1);
  judge(59, trial.after(has_seen_stranger), {0}, {1});
}

}  // namespace known_defects
