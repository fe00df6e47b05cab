// Measures warpbook::BlockRadixRank and each of CUB's rank classes, by digit width and block shape.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "benchmark_program.cuh"
#include "rank_kernels.cuh"
#include "reference/radix_rank.h"
#include "test_util.h"

using Keys = std::vector<std::uint32_t>;
using test_util::concat;

struct Shape {
  int threads;
  int keys_per_thread;
  int bits;

  [[nodiscard]] int tile_size() const { return threads * keys_per_thread; }
};

// The greatest rate for each number of bits, in Gkeys/s, and who reached it.
using Fastest = std::map<int, std::pair<double, std::string>>;

Keys after_every_round(Keys keys, reference::Digit digit) {
  for (int round = 0; round < bench::rank_rounds; ++round) {
    const std::vector<int> ranks = reference::stable_ranks(keys, digit, false);
    for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = bench::next_key(keys[i], ranks[i]);
  }
  return keys;
}

// Every block gets the same keys, so that one tile on the host checks them all.
Keys repeated(const Keys& tile, int times) {
  Keys all;
  for (int i = 0; i < times; ++i) all.insert(all.end(), tile.begin(), tile.end());
  return all;
}

void race_ranks(benchmark::State& state, bench::Race& race, std::uint64_t seed, Shape shape,
                const std::vector<bench::RankKernel>& kernels, Fastest& fastest) {
  // Whole waves of blocks, whether 1, 2, 3, 4, 6, 8 or 12 fit on a multiprocessor.
  const int blocks = 24 * race.device().multiProcessorCount;
  const reference::Digit digit{32 - shape.bits, shape.bits};
  const Keys tile = test_util::random_values<std::uint32_t>(shape.tile_size(), seed);
  const Keys expected = repeated(after_every_round(tile, digit), blocks);
  const test_util::DeviceBuffer<std::uint32_t> keys(repeated(tile, blocks));
  test_util::DeviceBuffer<std::uint32_t> final_keys(keys.size());

  const auto work_of = [&](const bench::RankKernel& kernel) -> bench::Race::Work {
    return [&] {
      kernel.function<<<blocks, shape.threads, kernel.shared_bytes, race.stream()>>>(
          keys.data(), digit.first_bit, final_keys.data());
      WARPBOOK_CHECK(cudaGetLastError());
    };
  };

  const bench::RankKernel* peer = &kernels[1];
  double peer_rate = 0;
  for (const bench::RankKernel& kernel : kernels) {
    if (kernel.shared_bytes > race.device().sharedMemPerBlockOptin) continue;
    WARPBOOK_CHECK(cudaFuncSetAttribute(
        kernel.function, cudaFuncAttributeMaxDynamicSharedMemorySize, kernel.shared_bytes));
    final_keys.poison();
    const double microseconds = race.median_time(work_of(kernel));
    test_util::expect_equal("keys after ranking by " + kernel.algorithm, final_keys.to_host(),
                            expected);

    const double rate = 1e-3 * static_cast<double>(keys.size()) * bench::rank_rounds / microseconds;
    state.counters[kernel.algorithm] = rate;
    const std::string who = concat(kernel.algorithm, kernel.takes_blocked_keys ? " (blocked)" : "",
                                   ", ", shape.threads, " threads x ", shape.keys_per_thread);
    fastest[shape.bits] = std::max(fastest[shape.bits], {rate, who});
    if (&kernel != kernels.data() && !kernel.takes_blocked_keys && rate > peer_rate) {
      peer = &kernel;
      peer_rate = rate;
    }
  }
  state.SetLabel("peer: " + peer->algorithm);
  race.run(state, 0, work_of(kernels.front()), work_of(*peer));
}

template <int Threads, int KeysPerThread, int Bits>
void add_shape(std::vector<bench::Case>& cases, Fastest& fastest) {
  constexpr Shape shape{Threads, KeysPerThread, Bits};
  cases.push_back({concat("rank/", Bits, "_bits/", shape.tile_size()),
                   [=, &fastest](benchmark::State& state, bench::Race& race, std::uint64_t seed) {
                     race_ranks(state, race, seed, shape,
                                bench::rank_kernels<Threads, KeysPerThread, Bits>(), fastest);
                   }});
}

template <int... Bits>
void add_widths(std::vector<bench::Case>& cases, Fastest& fastest) {
  ((add_shape<128, 8, Bits>(cases, fastest), add_shape<256, 16, Bits>(cases, fastest),
    add_shape<512, 16, Bits>(cases, fastest)),
   ...);
}

int main(int argc, char** argv) {
  std::vector<bench::Case> cases;
  Fastest fastest;
  add_widths<1, 2, 3, 4, 5, 6, 7, 8>(cases, fastest);
  return bench::run_cases(
      argc, argv, "Finds the fastest block radix rank. Each algorithm's counter is in Gkeys/s.",
      cases, [&] {
        std::string text = "\nFastest on this GPU:\n";
        for (const auto& [bits, best] : fastest) {
          text += concat("  ", bits, "-bit digits: ", best.second, ", at ",
                         static_cast<int>(best.first), " Gkeys/s\n");
        }
        return text;
      });
}
