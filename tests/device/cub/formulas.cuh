// Arrays too long for the host to check, whose items follow from their index.
#pragma once

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cstdint>
#include <string>

#include "device/cub/calls.cuh"
#include "support/guarded.h"
#include "support/periodic.cuh"
#include "support/suite.h"
#include "test_util.h"

namespace cub_test {

using Index = std::int64_t;
using Byte = std::uint8_t;

inline constexpr Index cycle = period;
inline constexpr Index segment_length = 256 * cycle;

// Bytes that count from 0 to 250 again and again, and room for as many results.
struct Job {
  Index count;
  test_util::DeviceBuffer<Byte> values;
  Guarded<Byte> results;

  explicit Job(Index size) : count(size), values(periodic_values(size)), results(size, 0) {}

  [[nodiscard]] const Byte* in() const { return values.data(); }
  [[nodiscard]] Byte* out() const { return results.data(); }
  [[nodiscard]] Index segments() const { return count / segment_length; }
};

template <class Call, class... Arguments>
void run(const Call& call, Arguments... arguments) {
  run(Trial(Setup{}, 0), call, arguments...);
}

// Gives index * times / over.
struct Scaled {
  Index times;
  Index over;
  HOST_DEVICE Index operator()(Index index) const { return index * times / over; }
};

inline auto scaled(Index times, Index over = 1) {
  return thrust::make_transform_iterator(thrust::counting_iterator<Index>(0), Scaled{times, over});
}

template <class T, class Formula>
__global__ void count_wrong(const T* results, Index count, Formula formula,
                            unsigned long long* wrong) {
  const Index stride = Index{gridDim.x} * blockDim.x;
  for (Index i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += stride) {
    if (results[i] == static_cast<T>(formula(i))) continue;
    atomicAdd(&wrong[0], 1);
    atomicMin(&wrong[1], i);
  }
}

template <class T, class Formula>
void expect_formula(const std::string& what, const T* results, Index count, Formula formula,
                    test_util::Place place = test_util::Place::here()) {
  const test_util::DeviceBuffer<unsigned long long> wrong(std::vector{0ULL, ~0ULL});
  count_wrong<<<4096, 256>>>(results, count, formula, wrong.data());
  finish_kernels();
  const auto found = wrong.to_host();
  if (found[0] == 0) return;
  throw test_util::Failure(place, test_util::concat(what, ": ", found[0], " of ", count,
                                                    " values wrong, from [", found[1], "] on"));
}

// NAME/past_2^31 and NAME/past_2^32. Each count is a whole number of segments, and is still past
// its mark if one item in 251 is dropped.
inline void add_counts(Suite& suite, const std::string& name, void (*check)(const Job&)) {
  for (const int bits : {31, 32}) {
    const Index count = ((Index{1} << bits) / 250 * 251 / segment_length + 1) * segment_length;
    suite.add(test_util::concat(name, "/past_2^", bits), count, [=] {
      require_free_memory(4 * count);
      const Job job(count);
      check(job);
      job.results.expect_guards_unchanged("the results");
    });
  }
}

// For a function that this CCCL lacks, or whose count is an int.
inline void add_counts(Suite& suite, const std::string& name, const Check& missing) {
  for (const int bits : {31, 32}) {
    suite.add(test_util::concat(name, "/past_2^", bits), [=] {
      Trial trial(Setup{}, 0);
      missing(trial);
    });
  }
}

}  // namespace cub_test
