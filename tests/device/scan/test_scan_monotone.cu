// In every scan, a float sum of weights never falls, and stays as it is at a zero. So a search of
// the sums cannot choose an item of no weight.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cuda/std/functional>
#include <limits>
#include <string>
#include <vector>

#include "support/lengths.h"
#include "support/suite.h"
#include "test_util.h"
#include "warpbook/device/segmented_scan.cuh"

namespace {

using test_util::concat;
using test_util::DeviceBuffer;

// Tiles of 128 floats, so that a short input climbs four levels of the tree.
struct TinyTiles : warpbook::ScanPolicy {
  static constexpr int block_threads = 32;
  static constexpr int bytes_per_thread = 16;
  static constexpr int few_tiles = 1;
  static constexpr std::size_t most_bytes_by_segment = 0;
};

// With more warps than one group of lanes.
struct ManyWarps : warpbook::ScanPolicy {
  static constexpr int block_threads = 608;
  static constexpr int bytes_per_thread = 48;
};

// Half are zeros, and the rest span 2^24, so that many are near the last bit of their sum.
template <class T>
std::vector<T> random_weights(std::size_t count, std::uint64_t seed) {
  test_util::Random random(seed);
  std::vector<T> weights(count);
  for (T& weight : weights) {
    const auto size = static_cast<double>(random.below(1ULL << 52U));
    weight = static_cast<T>(
        random.below(2) == 0 ? 0 : std::ldexp(size, -52 - static_cast<int>(random.below(24))));
  }
  return weights;
}

// `is_head` says which items start a segment, and `step` how far apart a segment's items are.
template <class T, class Scan>
void check_steps(const std::vector<bool>& is_head, std::size_t step, std::uint64_t seed,
                 Scan scan) {
  const std::vector<T> weights = random_weights<T>(is_head.size(), seed);
  const DeviceBuffer<T> values(weights);
  for (const bool is_exclusive : {false, true}) {
    const T initial = is_exclusive ? T{1} / 3 : T{0};
    const DeviceBuffer<T> results(weights.size());
    warpbook::Workspace workspace;
    WARPBOOK_CHECK(
        scan(values.data(), results.data(), is_exclusive ? &initial : nullptr, workspace));
    const std::vector<T> sums = results.to_host();

    std::vector<long double> exact(step);
    std::size_t wrong_steps = 0;
    std::size_t inexact = 0;
    for (std::size_t i = 0; i < sums.size(); ++i) {
      const T weight = !is_exclusive ? weights[i] : is_head[i] ? 0 : weights[i - step];
      const T before = is_head[i] ? initial : sums[i - step];
      wrong_steps += (weight > 0 ? sums[i] >= before : sums[i] == before) ? 0 : 1;
      long double& sum = exact[i % step];
      sum = (is_head[i] ? initial : sum) + weight;
      inexact += std::abs(sums[i] - sum) <= 100 * std::numeric_limits<T>::epsilon() * sum ? 0 : 1;
    }
    test_util::expect_equal<std::size_t>("wrong steps", wrong_steps, 0);
    test_util::expect_equal<std::size_t>("sums past their error bound", inexact, 0);
  }
}

template <class T, class Policy = warpbook::ScanPolicy, class Op = warpbook::Sum, class Shape>
void check_plain(const Shape& shape, std::size_t outer, std::size_t length, std::size_t inner,
                 std::uint64_t seed) {
  std::vector<bool> is_head(outer * length * inner);
  for (std::size_t i = 0; i < is_head.size(); ++i) is_head[i] = i / inner % length == 0;
  check_steps<T>(
      is_head, inner, seed, [&](const T* values, T* sums, const T* initial, auto& workspace) {
        return initial != nullptr
                   ? warpbook::exclusive_scan<Policy>(values, shape, sums, Op{}, *initial,
                                                      workspace)
                   : warpbook::inclusive_scan<Policy>(values, shape, sums, Op{}, workspace);
      });
}

template <class T, class Policy = warpbook::ScanPolicy, class Op = warpbook::Sum>
void check_array(std::size_t count, std::uint64_t seed) {
  check_plain<T, Policy, Op>(count, 1, count, 1, seed);
}

template <class Policy>
void check_ragged(const std::string& pattern, int size, std::uint64_t seed) {
  const std::vector<std::int64_t> offsets =
      support::offsets_of(support::random_lengths(pattern, size, seed));
  std::vector<bool> is_head(offsets.back() + 1);
  for (const std::int64_t offset : offsets) is_head[offset] = true;
  is_head.pop_back();
  const DeviceBuffer<std::int64_t> on_device(offsets);
  const warpbook::RaggedSegments segments(on_device.data(), offsets.size() - 1, is_head.size());
  check_steps<float>(is_head, 1, seed,
                     [&](const float* values, float* sums, const float* initial, auto& workspace) {
                       return initial != nullptr
                                  ? warpbook::segmented_exclusive_scan<Policy>(
                                        values, segments, sums, warpbook::Sum{}, *initial,
                                        workspace)
                                  : warpbook::segmented_inclusive_scan<Policy>(
                                        values, segments, sums, warpbook::Sum{}, workspace);
                     });
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks that running sums of weights never fall, and ignore zeros.");
  // One tile, a flat tree of one group and of many, and a tree of two levels.
  for (const std::size_t count : {5003, 24007, 1000003, 9000011}) {
    const auto add = [&](const char* name, void (*check)(std::size_t, std::uint64_t)) {
      suite.add(concat("array/", name, '/', count), count,
                [=, &suite] { check(count, suite.seed()); });
    };
    add("f32", check_array<float>);
    add("f64_plus", check_array<double, warpbook::ScanPolicy, cuda::std::plus<>>);
    add("tiny_tiles", check_array<float, TinyTiles>);
    add("many_warps", check_array<float, ManyWarps>);
  }
  for (const char* pattern : {"half_empty", "thousands", "long_and_short", "one_of_all"}) {
    for (const int size : {24007, 1000003, 8000009}) {
      suite.add(concat("ragged/", pattern, '/', size), size, [=, &suite] {
        check_ragged<warpbook::ScanPolicy>(pattern, size, suite.seed());
        if (size < 8000009) check_ragged<TinyTiles>(pattern, size, suite.seed());
      });
    }
  }
  using warpbook::Axis;
  for (const Axis axis : {Axis(200, 100, 1), Axis(1, 8000, 3), Axis(16, 128256, 1),
                          Axis(1, 5000011, 1), Axis(2, 20011, 100), Axis(1, 541201, 64)}) {
    suite.add(concat("axis/", axis.outer(), 'x', axis.length(), 'x', axis.inner()),
              axis.item_bound(), [=, &suite] {
                check_plain<float>(axis, axis.outer(), axis.length(), axis.inner(), suite.seed());
              });
  }
  return suite.run(argc, argv);
}
