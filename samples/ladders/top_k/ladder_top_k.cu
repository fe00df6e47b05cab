// Finds the k largest floats in steps, from sorting them all to reading them once.
//
//   nvcc -O2 -arch=native -Icommon samples/ladders/top_k/ladder_top_k.cu -o ladder_top_k

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cub/device/device_radix_sort.cuh>
#include <functional>
#include <string>
#include <vector>
#if CUB_VERSION >= 300403  // It came in CCCL 3.2, but can give wrong results before 3.4.3.
#include <cub/device/device_topk.cuh>
#endif

#include "problem.cuh"

// The steps, in order. To add one, include its file here.
#include "1_sort_all.cuh"
#include "2_radix_select.cuh"
#include "3_fused_filter.cuh"
#include "4_threshold.cuh"
#include "5_early_launch.cuh"

std::vector<float> make_values(int count, const std::string& pattern, std::uint64_t seed) {
  test_util::Random random(seed);
  std::vector<float> values(count);
  for (float& value : values) {
    // The sum of twelve uniform numbers is nearly normal. Each random word gives four.
    int sum = 0;
    for (int word = 0; word < 3; ++word) {
      const std::uint64_t bits = random.bits();
      for (int shift = 0; shift < 64; shift += 16) sum += static_cast<std::int16_t>(bits >> shift);
    }
    value = sum * 0x1p-16F;
  }
  if (pattern == "ties") {
    for (float& value : values) value = std::round(value) - 3;
  }
  if (pattern == "ascending") std::sort(values.begin(), values.end());
  return values;
}

#if CUB_VERSION >= 300403
constexpr const char* peer_name = "cub::DeviceTopK";
void call_cub(const Problem& problem) {
  namespace execution = cuda::execution;
  const cuda::std::execution::env in_any_order{
      cuda::stream_ref{problem.stream}, execution::require(execution::determinism::not_guaranteed,
                                                           execution::output_ordering::unsorted)};
  std::size_t scratch_bytes = problem.scratch_bytes;
  WARPBOOK_CHECK(cub::DeviceTopK::MaxKeys(problem.scratch, scratch_bytes, problem.values,
                                          problem.top, problem.count, problem.k, in_any_order));
}
#else
constexpr const char* peer_name = "CUB's sort (its top-k needs CCCL 3.4.3)";
void call_cub(const Problem& problem) { sort_all::launch(problem); }
#endif

int main(int argc, char** argv) {
  int count = 1 << 26;
  int k = 100;
  std::string pattern = "normal";
  test_util::Ladder<Problem> ladder(
      "Finds the k largest floats in steps, each faster than the one before.");
  ladder.add_number("--size", count, "how many floats", 1, 1 << 30);
  ladder.add_number("--k", k, "how many to find", 1, 1 << 30);
  ladder.add_choice("--pattern", pattern, "the values", {"normal", "ties", "ascending"});

  return ladder.run(argc, argv, [&] {
    if (ladder.given("--k") && k > count) {
      throw test_util::UsageError("--k is more than --size; lower it, or raise --size");
    }
    ladder.start("--size", count, [&] {
      return test_util::MemoryBytes{13.0 * count + 4.0 * k, 4.0 * count + 8.0 * k};
    });
    k = std::min(k, count);  // The default k may be too many, or the size may have shrunk.
    const std::vector<float> host_values = make_values(count, pattern, ladder.seed());
    std::vector<float> expected(k);
    std::partial_sort_copy(host_values.begin(), host_values.end(), expected.begin(), expected.end(),
                           std::greater<>());
    const test_util::DeviceBuffer<float> values(host_values);
    test_util::DeviceBuffer<float> top(k);
    test_util::DeviceBuffer<float> spare(count);
    cudaStream_t stream = ladder.stream();

    std::size_t sort_bytes = 0;  // Given no scratch, CUB only says how much it needs.
    WARPBOOK_CHECK(cub::DeviceRadixSort::SortKeysDescending(nullptr, sort_bytes, values.data(),
                                                            spare.data(), count));
    test_util::DeviceBuffer<std::byte> scratch(sort_bytes + (2U << 20U));
    const Problem problem{values.data(),
                          count,
                          k,
                          top.data(),
                          spare.data(),
                          scratch.data(),
                          scratch.bytes(),
                          ladder.gpu().multiProcessorCount,
                          stream};

    const auto poison = [&] {
      top.poison();
      spare.poison();
      scratch.poison();
    };
    const auto verify = [&](const std::string& step) {
      std::vector<float> found = top.to_host();
      const auto first_nan = std::partition(found.begin(), found.end(),
                                            [](float value) { return !std::isnan(value); });
      std::sort(found.begin(), first_nan, std::greater<>());  // NaNs have no order.
      test_util::expect_equal(step, found, expected);
    };
    ladder.climb(test_util::concat("the ", k, " largest of ", count, " floats (", pattern, ")"),
                 problem, test_util::Work::bytes(values.bytes()),
                 {peer_name, [&] { call_cub(problem); }}, {poison, verify});
  });
}
