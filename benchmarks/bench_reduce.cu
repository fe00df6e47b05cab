// Measures warpbook's reductions beside cub::DeviceReduce. An int count gives CUB its 32-bit
// offsets.

#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cub/device/device_reduce.cuh>
#include <cuda/std/functional>
#include <cuda/std/tuple>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "benchmark_program.cuh"
#include "cub_call.cuh"
#include "device_arrays.cuh"
#include "reference/exact_sum.h"
#include "reference/reduce.h"
#include "test_util.h"
#include "warpbook/device/arg_extremes.cuh"
#include "warpbook/device/exact_sum.cuh"
#include "warpbook/device/reduce.cuh"

using test_util::DeviceBuffer;

// The GPU and the host each hold the input.
bool has_room_for(benchmark::State& state, double bytes) {
  if (!bench::fits_in_memory(state, bytes)) return false;
  test_util::require_host_memory(bytes);
  return true;
}

// With its scratch allocated, as CUB's is.
warpbook::Workspace ready_workspace(const bench::Race& race) {
  warpbook::Workspace workspace(race.stream());
  WARPBOOK_CHECK(workspace.reserve());
  return workspace;
}

enum class Form : char { workspace, raw_scratch };

// Gives work that passes `call` the last arguments of that form.
template <class Call>
bench::Race::Work in_form(Form form, const bench::Race& race, const Call& call) {
  if (form == Form::workspace) {
    const auto workspace = std::make_shared<warpbook::Workspace>(ready_workspace(race));
    return [=] { WARPBOOK_CHECK(call(*workspace)); };
  }
  const auto scratch = std::make_shared<DeviceBuffer<std::byte>>(warpbook::reduce_scratch_bytes());
  return [=, &race] { WARPBOOK_CHECK(call(scratch->data(), scratch->bytes(), race.stream())); };
}

// Runs one side of the race once.
template <class Work, class Result>
Result result_of(Work& work, const DeviceBuffer<Result>& result) {
  work();
  WARPBOOK_CHECK(cudaDeviceSynchronize());
  return result.to_host().front();
}

template <class T, class Result>
bench::CubCall peer_sum_of(const DeviceBuffer<T>& values, const DeviceBuffer<Result>& sum,
                           cudaStream_t stream) {
  return bench::CubCall([&values, &sum, stream](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::Sum(scratch, bytes, values.data(), sum.data(),
                                  static_cast<int>(values.size()), stream);
  });
}

// Whole numbers from 1 to `most`.
struct PositiveIntegers {
  std::uint64_t most;
  std::uint64_t seed;

  __device__ std::uint64_t operator()(std::uint64_t index) const {
    return 1 + test_util::random_word(seed, index) % most;
  }
};

template <class T, class Result>
void verify_sums(Result ours, Result peers, const std::vector<T>& values) {
  const auto expected = reference::sum(values);
  if constexpr (std::is_integral_v<Result>) {
    test_util::expect_equal("our sum", ours, static_cast<Result>(expected));
    test_util::expect_equal("CUB's sum", peers, static_cast<Result>(expected));
  } else {
    // Both spread a large input over 2^15 threads or more, and then add in trees.
    const std::uint64_t depth = (values.size() >> 15U) + 64;
    const double bound = reference::sum_error_bound<Result>(values, depth);
    test_util::expect_near("our sum", ours, expected, bound);
    test_util::expect_near("CUB's sum", peers, expected, bound);
  }
}

template <class T, class Result, Form Kind = Form::workspace>
void race_sums(benchmark::State& state, bench::Race& race, int count, std::uint64_t seed) {
  const double bytes = test_util::bytes_of<T>(count);
  if (!has_room_for(state, bytes)) return;
  // Positive, since the error bound of a sum that cancels would let almost anything through. Bytes
  // wrap around, and so take either sign.
  const auto values = bench::make_array<T>(count, PositiveIntegers{1 << 24, seed});

  const DeviceBuffer<Result> our_sum(1);
  const auto ours = in_form(Kind, race, [&](auto&&... scratch) {
    return warpbook::reduce(values.data(), count, our_sum.data(), warpbook::Sum{}, scratch...);
  });
  const DeviceBuffer<Result> peer_sum(1);
  bench::CubCall peer = peer_sum_of(values, peer_sum, race.stream());

  verify_sums(result_of(ours, our_sum), result_of(peer, peer_sum), values.to_host());
  race.run(state, bytes, ours, std::ref(peer));
}

struct Product {
  template <class Pair>
  __host__ __device__ float operator()(const Pair& pair) const {
    return cuda::std::get<0>(pair) * cuda::std::get<1>(pair);
  }
};

void race_dot_products(benchmark::State& state, bench::Race& race, int count, std::uint64_t seed) {
  const double bytes = 2 * test_util::bytes_of<float>(count);
  if (!has_room_for(state, bytes)) return;
  // Small enough for each product to be exact.
  const auto a = bench::make_array<float>(count, PositiveIntegers{1000, seed});
  const auto b = bench::make_array<float>(count, PositiveIntegers{1000, ~seed});
  std::vector<float> products = a.to_host();
  const std::vector<float> factors = b.to_host();
  std::transform(products.begin(), products.end(), factors.begin(), products.begin(),
                 std::multiplies<>{});
  const auto pairs = thrust::make_zip_iterator(a.data(), b.data());

  const DeviceBuffer<float> our_sum(1);
  warpbook::Workspace workspace = ready_workspace(race);
  const auto ours = [&] {
    WARPBOOK_CHECK(warpbook::reduce(thrust::make_transform_iterator(pairs, Product{}), count,
                                    our_sum.data(), warpbook::Sum{}, workspace));
  };
  const DeviceBuffer<float> peer_sum(1);
  bench::CubCall peer([&](void* scratch, std::size_t& scratch_bytes) {
    return cub::DeviceReduce::TransformReduce(scratch, scratch_bytes, pairs, peer_sum.data(), count,
                                              cuda::std::plus<>{}, Product{}, 0.0F, race.stream());
  });

  verify_sums(result_of(ours, our_sum), result_of(peer, peer_sum), products);
  race.run(state, bytes, ours, std::ref(peer));
}

void race_byte_maxima(benchmark::State& state, bench::Race& race, int count, std::uint64_t seed) {
  if (!has_room_for(state, count)) return;
  // Only one byte is this large, so a reduction that skips it fails.
  constexpr std::uint8_t greatest = 250;
  auto host_values =
      bench::make_array<std::uint8_t>(count, PositiveIntegers{greatest - 1, seed}).to_host();
  host_values[test_util::Random(seed).below(count)] = greatest;
  const DeviceBuffer<std::uint8_t> values(host_values);

  const DeviceBuffer<std::uint8_t> our_max(1);
  warpbook::Workspace workspace = ready_workspace(race);
  const auto ours = [&] {
    WARPBOOK_CHECK(
        warpbook::reduce(values.data(), count, our_max.data(), warpbook::Max{}, workspace));
  };
  const DeviceBuffer<std::uint8_t> peer_max(1);
  bench::CubCall peer([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::Max(scratch, bytes, values.data(), peer_max.data(), count,
                                  race.stream());
  });

  test_util::expect_equal("our maximum", result_of(ours, our_max), greatest);
  test_util::expect_equal("CUB's maximum", result_of(peer, peer_max), greatest);
  race.run(state, count, ours, std::ref(peer));
}

void race_argmax(benchmark::State& state, bench::Race& race, int count, std::uint64_t seed) {
  const double bytes = test_util::bytes_of<float>(count);
  if (!has_room_for(state, bytes)) return;
  const auto values = bench::make_array<float>(count, bench::Normal{seed});
  const std::int64_t expected = reference::argmax(values.to_host());

  const DeviceBuffer<std::int64_t> our_index(1);
  warpbook::Workspace workspace = ready_workspace(race);
  const auto ours = [&] {
    WARPBOOK_CHECK(warpbook::argmax(values.data(), count, our_index.data(), workspace));
  };
  test_util::expect_equal("our index", result_of(ours, our_index), expected);

#if CUB_VERSION >= 200800
  const DeviceBuffer<float> peer_max(1);
  const DeviceBuffer<std::int64_t> peer_index(1);
  bench::CubCall peer([&](void* scratch, std::size_t& scratch_bytes) {
    return cub::DeviceReduce::ArgMax(scratch, scratch_bytes, values.data(), peer_max.data(),
                                     peer_index.data(), count, race.stream());
  });
  test_util::expect_equal("CUB's index", result_of(peer, peer_index), expected);
#else
  const DeviceBuffer<cub::KeyValuePair<int, float>> peer_pair(1);
  bench::CubCall peer([&](void* scratch, std::size_t& scratch_bytes) {
    return cub::DeviceReduce::ArgMax(scratch, scratch_bytes, values.data(), peer_pair.data(), count,
                                     race.stream());
  });
  test_util::expect_equal<std::int64_t>("CUB's index", result_of(peer, peer_pair).key, expected);
#endif
  race.run(state, bytes, ours, std::ref(peer));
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

template <class Float, class Values, Form Kind = Form::workspace>
void race_exact_sum(benchmark::State& state, bench::Race& race, int count, std::uint64_t seed) {
  const double bytes = test_util::bytes_of<Float>(count);
  if (!has_room_for(state, bytes)) return;
  const auto values = bench::make_array<Float>(count, Values{seed});

  const DeviceBuffer<Float> our_sum(1);
  const auto ours = in_form(Kind, race, [&](auto&&... scratch) {
    return warpbook::exact_sum(values.data(), count, our_sum.data(), scratch...);
  });
  const DeviceBuffer<Float> peer_sum(1);
  bench::CubCall peer = peer_sum_of(values, peer_sum, race.stream());

  test_util::expect_equal("our sum", result_of(ours, our_sum),
                          reference::exact_sum(values.to_host()));
  race.run(state, bytes, ours, std::ref(peer));
}

int main(int argc, char** argv) {
  std::vector<bench::Case> cases;
  for (int log_count = 10; log_count <= 30; ++log_count) {
    const int count = 1 << log_count;
    bench::add_case(cases, "reduce_sum/f32", count, race_sums<float, float>);
    bench::add_case(cases, "reduce_sum/i32", count, race_sums<std::int32_t, std::int32_t>);
    bench::add_case(cases, "reduce_sum/i32_to_i64", count, race_sums<std::int32_t, std::int64_t>);
  }
  for (const int log_count : {10, 12, 14, 16, 18, 20, 22, 24, 26, 27, 28}) {
    const int count = 1 << log_count;
    bench::add_case(cases, "reduce_sum/i8", count, race_sums<std::int8_t, std::int64_t>);
    bench::add_case(cases, "reduce_max/u8", count, race_byte_maxima);
    bench::add_case(cases, "dot/f32", count, race_dot_products);
    bench::add_case(cases, "argmax/f32", count, race_argmax);
    bench::add_case(cases, "exact_sum/f32", count, race_exact_sum<float, bench::Normal>);
    bench::add_case(cases, "exact_sum/f32_all_exponents", count,
                    race_exact_sum<float, AllExponents>);
    bench::add_case(cases, "exact_sum/f64", count, race_exact_sum<double, bench::Normal>);
    bench::add_case(cases, "reduce_sum/f32_raw_scratch", count,
                    race_sums<float, float, Form::raw_scratch>);
    bench::add_case(cases, "exact_sum/f32_raw_scratch", count,
                    race_exact_sum<float, bench::Normal, Form::raw_scratch>);
  }
  return bench::run_cases(argc, argv, "Measures our reductions beside cub::DeviceReduce.", cases);
}
