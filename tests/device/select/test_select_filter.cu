// warpbook::filter and partition, by a predicate and by flags, keep the right values in their
// order, however many they keep.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

#include "device/select/fixtures.cuh"
#include "support/reductions.cuh"

namespace {

using namespace select_test;

// One for each value: 1 to keep it, or 0.
std::vector<std::uint8_t> choose(Trial& trial, const std::string& pattern) {
  std::vector<std::uint8_t> choices;
  if (pattern == "clustered" || pattern == "whole_warps") {
    const char* const lengths = pattern == "clustered" ? "long_and_short" : "whole_warps";
    int stretch = trial.random_below(2);
    for (const int length : support::random_lengths(lengths, trial.count, trial.random_bits())) {
      // The long ones come at even steps, so now and then two in a row are alike.
      stretch += trial.random_below(16) == 0 ? 2 : 1;
      choices.insert(choices.end(), length, stretch % 2);
    }
    return choices;
  }
  const int of_1000 = std::stoi(pattern);
  test_util::Random random(trial.random_bits());
  choices.resize(trial.count);
  for (std::uint8_t& choice : choices) choice = static_cast<int>(random.below(1000)) < of_1000;
  return choices;
}

struct IsMarked {
  template <class T>
  __host__ __device__ bool operator()(const T& value) const {
    return (reinterpret_cast<const std::uint8_t*>(&value)[sizeof(T) - 1] & 1U) != 0;
  }
};

// Random bits, so floats have NaNs too. Those to keep are marked.
template <class T>
std::vector<T> marked_values(const std::vector<std::uint8_t>& choices, std::uint64_t seed) {
  const auto words =
      test_util::random_values<std::uint64_t>(choices.size() * sizeof(T) / 8 + 1, seed);
  std::vector<T> values(choices.size());
  auto* const bytes = reinterpret_cast<std::uint8_t*>(values.data());
  std::copy_n(reinterpret_cast<const std::uint8_t*>(words.data()), values.size() * sizeof(T),
              bytes);
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::uint8_t& last = bytes[(i + 1) * sizeof(T) - 1];
    last = (last & ~1U) | choices[i];
  }
  return values;
}

// Any flag but zero is set. Each of these has one bit, so a flag cannot be cut short or added up.
template <class Flag>
const Flag* flags_for(Trial& trial, const std::vector<std::uint8_t>& choices) {
  if constexpr (std::is_same_v<Flag, bool>) {
    return reinterpret_cast<const bool*>(shifted(trial).input(choices));
  } else {
    std::vector<Flag> flags(choices.size());
    for (std::size_t i = 0; i < flags.size(); ++i) {
      flags[i] = static_cast<Flag>(std::uint64_t{choices[i]} << i % 67 % (8 * sizeof(Flag)));
    }
    return shifted(trial).input(flags);
  }
}

enum Call : std::uint8_t { filter, partition };

// With no Flag, by a predicate.
template <Call Kind, class T, class Flag = void, class Policy = Tuned>
void check(Trial& trial, const std::string& pattern) {
  const std::vector<std::uint8_t> choices = choose(trial, pattern);
  const std::vector<T> values = marked_values<T>(choices, trial.random_bits());
  const auto expected = reference::partition_flagged(values, choices);
  const Compacted<T> array(trial, values, expected.selected);
  T* const rejected = shifted(trial).output<T>(Kind == partition ? expected.rejected.size() : 0);
  const Number<> number(trial);
  const int count = trial.count;

  support::with_scratch(
      warpbook::select_scratch_bytes<T, Policy>(count), [&](void* scratch, std::size_t bytes) {
        if constexpr (std::is_void_v<Flag> && Kind == filter) {
          return warpbook::filter<Policy>(array.from(), count, array.to(), number.data(),
                                          IsMarked{}, scratch, bytes);
        } else if constexpr (std::is_void_v<Flag>) {
          return warpbook::partition<Policy>(array.from(), count, array.to(), rejected,
                                             number.data(), IsMarked{}, scratch, bytes);
        } else if constexpr (Kind == filter) {
          return warpbook::filter_flagged<Policy>(array.from(), flags_for<Flag>(trial, choices),
                                                  count, array.to(), number.data(), scratch, bytes);
        } else {
          return warpbook::partition_flagged<Policy>(array.from(), flags_for<Flag>(trial, choices),
                                                     count, array.to(), rejected, number.data(),
                                                     scratch, bytes);
        }
      });
  number.expect(expected.selected.size());
  array.verify("selected values");
  if (Kind == partition) trial.expect("rejected values", rejected, expected.rejected);
}

}  // namespace

int main(int argc, char** argv) {
  using support::Record;
  using U32 = std::uint32_t;
  support::Trials trials("Checks warpbook::filter and partition at each selectivity and type.");
  const std::vector<std::string> all = {"0_in_1000",    "1_in_1000", "30_in_1000",  "999_in_1000",
                                        "1000_in_1000", "clustered", "whole_warps", "500_in_1000"};
  const auto add_fully = [&](const char* name, Check each) {
    add_patterns(trials, name, each, all, 200003);
  };
  add_fully("filter/u32", check<filter, U32>);
  add_fully("filter/tiny_tiles", check<filter, U32, void, Tiny>);
  add_fully("partition/u32", check<partition, U32>);
  add_fully("partition_flagged/tiny_tiles", check<partition, U32, bool, Tiny>);
  add_fully("filter_flagged/gathering", check<filter, U32, bool, Gathering>);

  const auto add = [&](const char* name, int value_bytes, Check each) {
    add_patterns(trials, name, each, {"30_in_1000", "1000_in_1000", "clustered", "500_in_1000"},
                 2000003 / std::max(value_bytes, 4));
  };
  add("filter/u8", 1, check<filter, std::uint8_t>);
  add("filter/3_bytes", 3, check<filter, Record<std::uint8_t, 3>>);
  add("filter/16_bytes", 16, check<filter, uint4>);
  add("filter_flagged/f32_by_bool", 4, check<filter, float, bool>);
  add("filter_flagged/u8_by_i64", 8, check<filter, std::uint8_t, std::int64_t>);
  add("filter_flagged/f64_by_u8", 8, check<filter, double, std::uint8_t>);
  add("filter_flagged/gathering_12_bytes", 12,
      check<filter, Record<U32, 3>, std::int16_t, Gathering>);
  add("partition/f16", 2, check<partition, __half>);
  add("partition/128_bytes", 128, check<partition, Record<std::uint64_t, 16>>);
  add("partition_flagged/12_bytes_by_i16", 12, check<partition, Record<U32, 3>, std::int16_t>);
  add("partition/one_stage", 8, check<partition, std::uint64_t, void, OneStage>);

  using support::around_multiples;
  add_pattern(trials, "boundaries/tiny_tiles", "500_in_1000", around_multiples(32, 640),
              check<partition, U32, bool, Tiny>);
  add_pattern(trials, "boundaries/u32", "500_in_1000", around_multiples(256, 16384),
              check<partition, U32>);
  add_pattern(trials, "millions/gathered", "clustered", {9000011}, check<filter, float, bool>);
  add_in_place(trials, "millions/flagged", "999_in_1000", 9000011, check<filter, float, bool>);
  add_in_place(trials, "millions/u32", "999_in_1000", 12000017, check<filter, U32>);
  add_in_place(trials, "millions/tiny_tiles", "500_in_1000", 4500007,
               check<partition, U32, bool, Tiny>);
  return trials.run(argc, argv);
}
