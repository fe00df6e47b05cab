// Measures warpbook's radix sort beside cub::DeviceRadixSort.

#include <cstddef>
#include <cstdint>
#include <cub/device/device_radix_sort.cuh>
#include <functional>
#include <initializer_list>
#include <set>
#include <string>
#include <type_traits>
#include <vector>

#include "benchmark_program.cuh"
#include "cub_call.cuh"
#include "device_arrays.cuh"
#include "sort_keys.cuh"
#include "test_util.h"
#include "warpbook/device/radix_sort.cuh"

using bench::Pattern;
using test_util::DeviceBuffer;
using Value = std::uint32_t;

template <class T>
DeviceBuffer<T> make_input(int count, Pattern pattern, std::uint64_t seed) {
  return bench::make_array<T>(count, bench::Keys<T>{pattern, static_cast<unsigned>(count), seed});
}

template <class Key, bool WithValues>
void race_sorts(benchmark::State& state, bench::Race& race, int count, Pattern pattern,
                std::uint64_t seed) {
  const int value_count = WithValues ? count : 0;
  const double bytes = test_util::bytes_of<Key>(count) + test_util::bytes_of<Value>(value_count);
  if (!bench::fits_in_memory(state, 5.2 * bytes)) return;  // The input; two outputs and scratches.
  const auto keys = make_input<Key>(count, pattern, seed);
  const auto values = make_input<Value>(value_count, Pattern::random, seed + 1);

  const DeviceBuffer<Key> our_keys(count);
  const DeviceBuffer<Value> our_values(value_count);
  const DeviceBuffer<std::byte> scratch(
      warpbook::radix_sort_scratch_bytes<Key, std::conditional_t<WithValues, Value, void>>(count));
  const auto ours = [&] {
    if constexpr (WithValues) {
      WARPBOOK_CHECK(warpbook::radix_sort_pairs(keys.data(), values.data(), count, our_keys.data(),
                                                our_values.data(), {}, scratch.data(),
                                                scratch.bytes(), race.stream()));
    } else {
      WARPBOOK_CHECK(warpbook::radix_sort_keys(keys.data(), count, our_keys.data(), {},
                                               scratch.data(), scratch.bytes(), race.stream()));
    }
  };

  // An int count gives CUB its 32-bit offsets. Like ours, these overloads leave the input alone.
  DeviceBuffer<Key> peer_keys(count);
  peer_keys.fill_bytes(0);  // Not our poison, or two sorts that wrote nothing would agree.
  const DeviceBuffer<Value> peer_values(value_count);
  bench::CubCall peer([&](void* peer_scratch, std::size_t& peer_bytes) {
    constexpr int bits = 8 * sizeof(Key);
    if constexpr (WithValues) {
      return cub::DeviceRadixSort::SortPairs(peer_scratch, peer_bytes, keys.data(),
                                             peer_keys.data(), values.data(), peer_values.data(),
                                             count, 0, bits, race.stream());
    } else {
      return cub::DeviceRadixSort::SortKeys(peer_scratch, peer_bytes, keys.data(), peer_keys.data(),
                                            count, 0, bits, race.stream());
    }
  });

  ours();
  peer();
  WARPBOOK_CHECK(cudaStreamSynchronize(race.stream()));
  bench::expect_same("keys", our_keys, peer_keys);
  if (WithValues) bench::expect_same("values", our_values, peer_values);

  race.run(state, 2 * bytes, ours, std::ref(peer));
}

// The powers of two, and the counts where we do worst: on each side of a change of path, and where
// one tile is left over for a second wave of blocks on an H100's 132 multiprocessors.
template <class Key, bool WithValues>
std::set<int> counts_for() {
  namespace sort = warpbook::detail::radix_sort;
  using Policy = warpbook::RadixSortPolicy;
  using Tiles = sort::Tiles<Policy, Key, std::conditional_t<WithValues, Value, sort::NoValue>>;
  std::set<int> counts;
  for (int log_count = 10; log_count <= 30; ++log_count) counts.insert(1 << log_count);
  constexpr int large = Tiles::Large::size;
  for (const int last :
       std::initializer_list<int>{Tiles::Small::size, Tiles::most_to_merge(sizeof(Key)),
                                  Policy::fewest_large_tiles * large - 1, 132 * large}) {
    counts.insert({last, last + 1});
  }
  return counts;
}

template <class Key, bool WithValues = false>
void add_sorts(std::vector<bench::Case>& cases, const std::string& type,
               Pattern pattern = Pattern::random) {
  for (const int count : counts_for<Key, WithValues>()) {
    cases.push_back({test_util::concat(WithValues ? "sort_pairs/" : "sort_keys/", type, '/', count),
                     [=](benchmark::State& state, bench::Race& race, std::uint64_t seed) {
                       race_sorts<Key, WithValues>(state, race, count, pattern, seed);
                     }});
  }
}

template <class Key>
void add_patterns(std::vector<bench::Case>& cases, const std::string& type) {
  add_sorts<Key>(cases, type);
  add_sorts<Key>(cases, type + "_low_entropy", Pattern::low_entropy);
  add_sorts<Key>(cases, type + "_sorted", Pattern::sorted);
  add_sorts<Key>(cases, type + "_reversed", Pattern::reversed);
  add_sorts<Key>(cases, type + "_equal", Pattern::equal);
  add_sorts<Key>(cases, type + "_zipf", Pattern::zipf);
  add_sorts<Key>(cases, type + "_zipf_hashed", Pattern::zipf_hashed);
}

int main(int argc, char** argv) {
  std::vector<bench::Case> cases;
  add_patterns<std::uint32_t>(cases, "u32");
  add_patterns<std::uint64_t>(cases, "u64");
  add_sorts<std::uint64_t>(cases, "u64_long_tie", Pattern::long_tie);
  add_sorts<float>(cases, "f32_normal");
  add_sorts<double>(cases, "f64_normal");
  add_sorts<std::uint8_t>(cases, "u8");
  add_sorts<std::uint16_t>(cases, "u16");
  add_sorts<std::uint32_t, true>(cases, "u32");
  add_sorts<std::uint64_t, true>(cases, "u64");
  return bench::run_cases(argc, argv, "Measures warpbook's radix sort beside CUB's.", cases);
}
