// Measures warpbook::reduce beside cub::DeviceReduce::Sum.

#include <cstddef>
#include <cstdint>
#include <cub/device/device_reduce.cuh>
#include <string>
#include <type_traits>
#include <vector>

#include "benchmark_program.cuh"
#include "reference/reduce.h"
#include "test_util.h"
#include "warpbook/device/reduce.cuh"

template <class T, class Result>
void verify_sum(const std::string& who, Result sum, const std::vector<T>& values) {
  if constexpr (std::is_integral_v<Result>) {
    test_util::expect_equal(who, sum, static_cast<Result>(reference::sum(values)));
  } else {
    // Both spread a large input over 2^15 threads or more, and then add in trees.
    const std::uint64_t depth = (values.size() >> 15U) + 64;
    test_util::expect_near(who, sum, reference::sum(values),
                           reference::sum_error_bound<Result>(values, depth));
  }
}

template <class T, class Result>
void race_sums(benchmark::State& state, bench::Race& race, int count, std::uint64_t seed) {
  if (!bench::fits_in_memory(state, test_util::bytes_of<T>(count))) return;
  test_util::require_host_memory(test_util::bytes_of<T>(count));
  // Positive, since the error bound of a sum that cancels would let almost anything through.
  const auto host_values = test_util::random_positive_integers<T>(count, 1 << 24, seed);
  const test_util::DeviceBuffer<T> values(host_values);

  const test_util::DeviceBuffer<Result> our_sum(1);
  test_util::DeviceBuffer<std::byte> our_scratch(warpbook::reduce_scratch_bytes());
  our_scratch.fill_bytes(0);
  const auto ours = [&] {
    WARPBOOK_CHECK(warpbook::reduce(values.data(), count, our_sum.data(), warpbook::Sum{},
                                    our_scratch.data(), our_scratch.bytes(), race.stream()));
  };

  // An int count gives CUB its 32-bit offsets.
  const test_util::DeviceBuffer<Result> peer_sum(1);
  std::size_t peer_bytes = 0;
  const auto call_peer = [&](void* scratch) {
    WARPBOOK_CHECK(cub::DeviceReduce::Sum(scratch, peer_bytes, values.data(), peer_sum.data(),
                                          count, race.stream()));
  };
  call_peer(nullptr);
  const test_util::DeviceBuffer<std::byte> peer_scratch(peer_bytes);
  const auto peer = [&] { call_peer(peer_scratch.data()); };

  ours();
  peer();
  WARPBOOK_CHECK(cudaStreamSynchronize(race.stream()));
  verify_sum("our sum", our_sum.to_host().front(), host_values);
  verify_sum("CUB's sum", peer_sum.to_host().front(), host_values);

  race.run(state, test_util::bytes_of<T>(count), ours, peer);
}

template <class T, class Result>
void add_sums(std::vector<bench::Case>& cases, const std::string& type) {
  for (int log_count = 10; log_count <= 30; ++log_count) {
    const int count = 1 << log_count;
    cases.push_back({test_util::concat("reduce_sum/", type, '/', count),
                     [count](benchmark::State& state, bench::Race& race, std::uint64_t seed) {
                       race_sums<T, Result>(state, race, count, seed);
                     }});
  }
}

int main(int argc, char** argv) {
  std::vector<bench::Case> cases;
  add_sums<float, float>(cases, "f32");
  add_sums<std::int32_t, std::int32_t>(cases, "i32");
  add_sums<std::int32_t, std::int64_t>(cases, "i32_to_i64");
  return bench::run_cases(argc, argv, "Measures warpbook::reduce beside cub::DeviceReduce.", cases);
}
