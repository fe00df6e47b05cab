// Measures warpbook::reduce and warpbook::exact_sum beside cub::DeviceReduce::Sum.

#include <cstddef>
#include <cstdint>
#include <cub/device/device_reduce.cuh>
#include <functional>
#include <string>
#include <type_traits>
#include <vector>

#include "benchmark_program.cuh"
#include "device_arrays.cuh"
#include "reference/exact_sum.h"
#include "reference/reduce.h"
#include "test_util.h"
#include "warpbook/device/exact_sum.cuh"
#include "warpbook/device/reduce.cuh"

template <class T, class Result>
class PeerSum {
 public:
  PeerSum(const test_util::DeviceBuffer<T>& values, cudaStream_t stream)
      : values_(values), stream_(stream) {
    (*this)();  // Given no scratch, CUB only says how much it needs.
    scratch_ = test_util::DeviceBuffer<std::byte>(scratch_bytes_);
  }

  // An int count gives CUB its 32-bit offsets.
  void operator()() {
    WARPBOOK_CHECK(cub::DeviceReduce::Sum(scratch_.data(), scratch_bytes_, values_.data(),
                                          sum_.data(), static_cast<int>(values_.size()), stream_));
  }

  [[nodiscard]] Result result() const { return sum_.to_host().front(); }

 private:
  const test_util::DeviceBuffer<T>& values_;
  cudaStream_t stream_;
  test_util::DeviceBuffer<Result> sum_{1};
  test_util::DeviceBuffer<std::byte> scratch_;
  std::size_t scratch_bytes_ = 0;
};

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

  PeerSum<T, Result> peer(values, race.stream());
  ours();
  peer();
  WARPBOOK_CHECK(cudaStreamSynchronize(race.stream()));
  verify_sum("our sum", our_sum.to_host().front(), host_values);
  verify_sum("CUB's sum", peer.result(), host_values);

  race.run(state, test_util::bytes_of<T>(count), ours, std::ref(peer));
}

template <class T, class Result>
void add_sums(std::vector<bench::Case>& cases, const std::string& type) {
  for (int log_count = 10; log_count <= 30; ++log_count) {
    bench::add_case(cases, "reduce_sum/" + type, 1 << log_count, race_sums<T, Result>);
  }
}

// Random bits, but for exponents so high that the sum would overflow.
struct AllExponents {
  std::uint64_t seed;

  __device__ float operator()(std::uint64_t index) const {
    const std::uint64_t word = test_util::random_word(seed, index);
    const auto exponent = static_cast<unsigned>((word >> 32U) % 236);
    return __uint_as_float((word & 0x807FFFFFU) | exponent << 23U);
  }
};

template <class Values>
void race_exact_sum(benchmark::State& state, bench::Race& race, int count, std::uint64_t seed) {
  const double bytes = test_util::bytes_of<float>(count);
  if (!bench::fits_in_memory(state, bytes)) return;
  test_util::require_host_memory(bytes);
  const auto values = bench::make_array<float>(count, Values{seed});

  const test_util::DeviceBuffer<float> sum(1);
  test_util::DeviceBuffer<std::byte> scratch(warpbook::exact_sum_scratch_bytes());
  scratch.fill_bytes(0);
  const auto ours = [&] {
    WARPBOOK_CHECK(warpbook::exact_sum(values.data(), count, sum.data(), scratch.data(),
                                       scratch.bytes(), race.stream()));
  };
  PeerSum<float, float> peer(values, race.stream());

  ours();
  WARPBOOK_CHECK(cudaStreamSynchronize(race.stream()));
  test_util::expect_equal("our sum", sum.to_host().front(), reference::exact_sum(values.to_host()));

  race.run(state, bytes, ours, std::ref(peer));
}

template <class Values>
void add_exact_sums(std::vector<bench::Case>& cases, const std::string& type) {
  for (int log_count = 10; log_count <= 28; log_count += 2) {
    bench::add_case(cases, "exact_sum/" + type, 1 << log_count, race_exact_sum<Values>);
  }
}

int main(int argc, char** argv) {
  std::vector<bench::Case> cases;
  add_sums<float, float>(cases, "f32");
  add_sums<std::int32_t, std::int32_t>(cases, "i32");
  add_sums<std::int32_t, std::int64_t>(cases, "i32_to_i64");
  add_exact_sums<bench::Normal>(cases, "f32");
  add_exact_sums<AllExponents>(cases, "f32_all_exponents");
  return bench::run_cases(argc, argv, "Measures our two sums beside cub::DeviceReduce.", cases);
}
