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
namespace sorting = warpbook::detail::sort;

// Value is void for keys alone. The values are the indices, which CUB needs for an argsort too.
template <class Key, class Value, bool IsArgsort>
void race_sorts(benchmark::State& state, bench::Race& race, int count, Pattern pattern,
                std::uint64_t seed) {
  constexpr bool has_values = !std::is_void_v<Value>;
  using Stored = std::conditional_t<has_values, Value, char>;
  const int value_count = has_values ? count : 0;
  const double bytes = test_util::bytes_of<Key>(count) + test_util::bytes_of<Stored>(value_count);
  if (!bench::fits_in_memory(state, 5.2 * bytes)) return;  // The input; two outputs and scratches.
  const auto keys =
      bench::make_array<Key>(count, bench::Keys<Key>{pattern, static_cast<unsigned>(count), seed});
  const auto values = bench::make_array<Stored>(value_count, bench::Indices{});

  // The keys are held as bits, so that NaNs compare equal.
  using Bits = warpbook::detail::Unsigned<sizeof(Key)>;
  const DeviceBuffer<Bits> our_bits(count);
  auto* const our_keys = reinterpret_cast<Key*>(our_bits.data());
  const DeviceBuffer<Stored> our_values(value_count);
  const DeviceBuffer<std::byte> scratch(warpbook::radix_sort_scratch_bytes<Key, Value>(count));
  const auto sort = [&](auto... tail) {
    if constexpr (IsArgsort) {
      return warpbook::radix_argsort(keys.data(), count, our_keys, our_values.data(), {}, tail...);
    } else if constexpr (has_values) {
      return warpbook::radix_sort_pairs(keys.data(), values.data(), count, our_keys,
                                        our_values.data(), {}, tail...);
    } else {
      return warpbook::radix_sort_keys(keys.data(), count, our_keys, {}, tail...);
    }
  };
  const auto ours = [&] { WARPBOOK_CHECK(sort(scratch.data(), scratch.bytes(), race.stream())); };

  // An int count gives CUB its 32-bit offsets. Like ours, these overloads leave the input alone.
  DeviceBuffer<Bits> peer_bits(count);
  peer_bits.fill_bytes(0);  // Not our poison, or two sorts that wrote nothing would agree.
  auto* const peer_keys = reinterpret_cast<Key*>(peer_bits.data());
  const DeviceBuffer<Stored> peer_values(value_count);
  bench::CubCall peer([&](void* peer_scratch, std::size_t& peer_bytes) {
    const int bits =
        pattern == Pattern::ids_of_18_bits ? 18 : 8 * sizeof(Key);  // Only CUB is told.
    if constexpr (has_values) {
      return cub::DeviceRadixSort::SortPairs(peer_scratch, peer_bytes, keys.data(), peer_keys,
                                             values.data(), peer_values.data(), count, 0, bits,
                                             race.stream());
    } else {
      return cub::DeviceRadixSort::SortKeys(peer_scratch, peer_bytes, keys.data(), peer_keys, count,
                                            0, bits, race.stream());
    }
  });

  ours();
  peer();
  WARPBOOK_CHECK(cudaStreamSynchronize(race.stream()));
  bench::expect_same("keys", our_bits, peer_bits);
  if (has_values) bench::expect_same("values", our_values, peer_values);

  race.run(state, 2 * bytes, ours, std::ref(peer));
}

// Powers of two, and the counts where we do worst: on each side of a change of path, and where the
// tiles no longer fit in one wave of blocks on an H100's 132 multiprocessors.
template <class Key, class Value>
std::set<int> counts_for(int largest_power) {
  using Policy = warpbook::RadixSortPolicy;
  using Tiles = sorting::PassTiles<Policy, Key, sorting::ValueOrNone<Value>>;
  std::set<int> counts;
  for (const int power : {10, 11, 12, 13, 16, 18, 20, 21, 22, 24, 25, 26, 27, 28, 30}) {
    if (power <= largest_power) counts.insert(1 << power);
  }
  constexpr int large = Tiles::Large::size;
  constexpr int merged = sorting::max_to_merge<Policy, Key>(sizeof(Key));
  counts.insert(sizeof(Key) == 8 || sizeof(sorting::ValueOrNone<Value>) == 8
                    ? 2304
                    : 4864);  // CUB's one tile.
  counts.insert({sorting::SmallTile<Policy, Key>::size, merged, merged + 1,
                 Policy::fewest_large_tiles * large - 1, 132 * large + 1});
  if (sorting::can_take_msd<Key, sorting::ValueOrNone<Value>>) {
    counts.insert(Policy::fewest_for_msd);
  }
  return counts;
}

template <class Key, class Value = void, bool IsArgsort = false>
void add_sorts(std::vector<bench::Case>& cases, const std::string& type, Pattern pattern,
               int largest_power = 26) {
  const char* const what = IsArgsort               ? "argsort/"
                           : std::is_void_v<Value> ? "sort_keys/"
                                                   : "sort_pairs/";
  for (const int count : counts_for<Key, Value>(largest_power)) {
    cases.push_back({test_util::concat(what, type, '/', count),
                     [=](benchmark::State& state, bench::Race& race, std::uint64_t seed) {
                       race_sorts<Key, Value, IsArgsort>(state, race, count, pattern, seed);
                     }});
  }
}

template <class Key>
void add_patterns(std::vector<bench::Case>& cases, const std::string& type) {
  add_sorts<Key>(cases, type, Pattern::random, 30);
  add_sorts<Key>(cases, type + "_low_entropy", Pattern::low_entropy, 28);
  add_sorts<Key>(cases, type + "_sorted", Pattern::sorted);
  add_sorts<Key>(cases, type + "_reversed", Pattern::reversed);
  add_sorts<Key>(cases, type + "_equal", Pattern::equal);
  add_sorts<Key>(cases, type + "_zipf", Pattern::zipf);
  add_sorts<Key>(cases, type + "_zipf_hashed", Pattern::zipf_hashed);
}

// Columns of tables, logs, graphs and meshes, with 64-bit row numbers.
void add_columns(std::vector<bench::Case>& cases) {
  const auto add = [&](const std::string& kind, Pattern pattern) {
    add_sorts<std::int64_t, std::int64_t>(cases, "i64_i64_" + kind, pattern);
  };
  add("repeated_ids", Pattern::repeated_ids);
  add("categories", Pattern::categories);
  add("some_null", Pattern::some_null);
  add("half_null", Pattern::half_null);
  add("small_range", Pattern::small_range);
  add("small_range_null", Pattern::small_range_null);
  add("timestamps", Pattern::timestamps);
  add("edges", Pattern::edges);
  add("morton", Pattern::morton);
  add("words", Pattern::words);
  add_sorts<float, std::int64_t>(cases, "f32_i64_mostly_zero", Pattern::mostly_zero);
}

int main(int argc, char** argv) {
  std::vector<bench::Case> cases;
  add_patterns<std::uint32_t>(cases, "u32");
  add_patterns<std::uint64_t>(cases, "u64");
  add_sorts<std::uint64_t>(cases, "u64_long_tie", Pattern::long_tie);
  add_sorts<float>(cases, "f32_normal", Pattern::random, 28);
  add_sorts<double>(cases, "f64_normal", Pattern::random, 28);
  add_sorts<double>(cases, "f64_some_nan", Pattern::some_nan);
  add_sorts<double>(cases, "f64_mostly_zero", Pattern::mostly_zero);
  add_sorts<double>(cases, "f64_prices", Pattern::prices);
  add_sorts<std::uint8_t>(cases, "u8", Pattern::random, 30);
  add_sorts<std::uint16_t>(cases, "u16", Pattern::random, 28);
  add_sorts<std::uint32_t, std::uint32_t>(cases, "u32", Pattern::random, 30);
  add_sorts<std::uint64_t, std::uint32_t>(cases, "u64", Pattern::random, 28);
  add_sorts<std::uint32_t, std::uint32_t>(cases, "u32_18_bit_ids", Pattern::ids_of_18_bits, 28);
  add_sorts<float, std::uint32_t>(cases, "f32_uniform", Pattern::uniform, 28);
  add_columns(cases);
  add_sorts<float, std::int64_t, true>(cases, "f32", Pattern::random, 28);
  return bench::run_cases(argc, argv, "Measures warpbook's radix sort beside CUB's.", cases);
}
