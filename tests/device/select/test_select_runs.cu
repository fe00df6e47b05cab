// warpbook::unique, run_length_encode and reduce_by_key are right for runs of every length, and for
// each kind of type. Every operator here is exact, so any right grouping gives the same result.

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "device/select/fixtures.cuh"
#include "support/probes.cuh"
#include "support/reductions.cuh"

namespace {

using namespace select_test;
using support::Composition;
using support::Keyed;

// Compared by every byte.
template <int Words>
struct WideKey {
  std::uint64_t words[Words];

  __host__ __device__ bool operator==(const WideKey& other) const {
    bool is_equal = true;
    for (int i = 0; i < Words; ++i) is_equal = is_equal && words[i] == other.words[i];
    return is_equal;
  }
};

// The pattern `equal_but_unlike` has runs of NaNs, of both zeros, and of records with one key.
template <class Key>
std::vector<Key> make_keys(Trial& trial, const std::string& pattern) {
  return pattern == "equal_but_unlike" ? support::values_in_runs<Key>(trial)
                                       : keys_in_runs<Key>(trial, pattern);
}

template <class Key, class Policy = Tuned>
void check_unique(Trial& trial, const std::string& pattern) {
  const std::vector<Key> keys = make_keys<Key>(trial, pattern);
  const std::vector<Key> expected = reference::unique(keys);
  const Compacted<Key> array(trial, keys, expected);
  const Number<std::int64_t> runs(trial);
  support::with_scratch(warpbook::runs_scratch_bytes<Key, void, Policy>(keys.size()),
                        [&](void* scratch, std::size_t bytes) {
                          return warpbook::unique<Policy>(array.from(), keys.size(), array.to(),
                                                          runs.data(), scratch, bytes);
                        });
  runs.expect(expected.size());
  array.verify("first keys");
}

template <class Key, class Length, class Policy = Tuned>
void check_encode(Trial& trial, const std::string& pattern) {
  const std::vector<Key> keys = make_keys<Key>(trial, pattern);
  const auto expected = reference::run_length_encode<Length>(keys);
  const Compacted<Key> array(trial, keys, expected.keys);
  auto* const lengths = shifted(trial).output<Length>(expected.keys.size());
  const Number<unsigned> runs(trial);
  support::with_scratch(warpbook::runs_scratch_bytes<Key, void, Policy>(keys.size()),
                        [&](void* scratch, std::size_t bytes) {
                          return warpbook::run_length_encode<Policy>(array.from(), keys.size(),
                                                                     array.to(), lengths,
                                                                     runs.data(), scratch, bytes);
                        });
  runs.expect(expected.keys.size());
  array.verify("first keys");
  trial.expect("lengths", lengths, expected.totals);
}

template <class Policy, class Key, class T, class Op, class Result>
void expect_totals(Trial& trial, const std::vector<Key>& keys, const std::vector<T>& values, Op op,
                   const reference::Runs<Key, Result>& expected) {
  const Compacted<Key> array(trial, keys, expected.keys);
  const T* const input = shifted(trial).input(values);
  auto* const totals = shifted(trial).output<Result>(expected.keys.size());
  const Number<> runs(trial);
  support::with_scratch(warpbook::runs_scratch_bytes<Key, Result, Policy>(keys.size()),
                        [&](void* scratch, std::size_t bytes) {
                          return warpbook::reduce_by_key<Policy>(array.from(), input, keys.size(),
                                                                 array.to(), totals, runs.data(),
                                                                 op, scratch, bytes);
                        });
  runs.expect(expected.keys.size());
  array.verify("first keys");
  trial.expect("totals", totals, expected.totals);
}

template <class Key, class Reduction, class Policy = Tuned>
void check_reduce(Trial& trial, const std::string& pattern) {
  using Result = typename Reduction::Result;
  const std::vector<Key> keys = make_keys<Key>(trial, pattern);
  const auto values = support::make_values<Reduction>(keys.size(), trial.random_bits());
  expect_totals<Policy>(
      trial, keys, values, typename Reduction::Op{},
      reference::reduce_by_key<Result>(keys, values, support::combine<Reduction>));
}

void check_own_type(Trial& trial, const std::string& pattern) {
  const auto keys = make_keys<std::uint16_t>(trial, pattern);
  const auto values = support::float16_terms<__half>(keys.size(), trial.random_bits());
  const auto sums = reference::reduce_by_key<float>(keys, values, std::plus<>{});
  expect_totals<Tuned>(
      trial, keys, values, warpbook::Sum{},
      reference::Runs<std::uint16_t, __half>{sums.keys, {sums.totals.begin(), sums.totals.end()}});
}

template <class Policy>
void check_operands(Trial& trial, const std::string& pattern) {
  const auto keys = make_keys<int>(trial, pattern);
  const auto values = support::intervals(reference::run_offsets(keys), keys.size());
  const support::Tally wrong_calls(trial);
  const support::Join join{wrong_calls.data()};
  expect_totals<Policy>(trial, keys, values, join,
                        reference::reduce_by_key<support::Interval>(keys, values, join));
  wrong_calls.expect_none("wrong calls of the operator");
}

}  // namespace

int main(int argc, char** argv) {
  using support::SumOf;
  using support::SumOfRecords;
  using Floats = SumOf<float, float, 2>;
  support::Trials trials("Checks warpbook's calls on runs, for many lengths and types.");
  const std::vector<std::string> all = support::run_patterns();
  const auto add_fully = [&](const char* name, Check check) {
    add_patterns(trials, name, check, all, 150001);
  };
  add_fully("unique/tiny_tiles", check_unique<int, Tiny>);
  add_fully("encode/i32", check_encode<int, int>);
  add_fully("encode/tiny_tiles", check_encode<int, std::uint64_t, Tiny>);
  add_fully("reduce/non_commutative", check_reduce<int, Composition>);
  add_fully("reduce/tiny_tiles", check_reduce<int, Composition, Tiny>);
  add_fully("operands/tuned", check_operands<Tuned>);
  add_fully("operands/tiny_tiles", check_operands<Tiny>);

  const auto add = [&](const char* name, int item_bytes, Check check) {
    add_patterns(trials, name, check, {"ones", "whole_warps", "long_and_short", "power_law"},
                 1500007 / std::max(item_bytes, 6));
  };
  add("unique/u8", 1, check_unique<std::uint8_t>);
  add("unique/128_bytes", 128, check_unique<WideKey<16>>);
  add("encode/u8_with_u8_lengths", 1, check_encode<std::uint8_t, std::uint8_t>);
  add("encode/16_bytes", 16, check_encode<WideKey<2>, std::int64_t>);
  add("reduce/f32", 8, check_reduce<int, Floats>);
  add("reduce/u8_to_u64_by_u8", 9, check_reduce<std::uint8_t, SumOf<std::uint8_t, std::uint64_t>>);
  add("reduce/bf16_to_f32_by_u64", 12,
      check_reduce<std::uint64_t, SumOf<__nv_bfloat16, float, 3>, OneStage>);
  add("reduce/f16_by_u16", 4, check_own_type);
  add("reduce/112_bytes_by_16", 128, check_reduce<WideKey<2>, SumOfRecords<std::uint64_t, 14>>);

  const auto add_unlike = [&](const std::string& name, Check check) {
    const std::string pattern = "equal_but_unlike";
    add_pattern(trials, pattern + '/' + name + "/small", pattern,
                {1, 2, 33, 701, 9001, 9001, 24007, 24007}, check);
    add_pattern(trials, pattern + '/' + name + "/large", pattern, {50021, 50021, 300007}, check);
  };
  add_unlike("unique_f32", check_unique<float>);
  add_unlike("unique_records", check_unique<Keyed, Tiny>);
  add_unlike("encode_f16", check_encode<__half, int>);
  add_unlike("encode_records", check_encode<Keyed, int, Tiny>);
  add_unlike("reduce_f64", check_reduce<double, Floats>);
  add_unlike("reduce_records", check_reduce<Keyed, Floats, Tiny>);

  using support::around_multiples;
  for (const std::string pattern : {"up_to_5", "one_of_all"}) {
    add_pattern(trials, "boundaries/encode_tiny_tiles/" + pattern, pattern,
                around_multiples(32, 320), check_encode<int, std::uint64_t, Tiny>);
    add_pattern(trials, "boundaries/reduce_tiny_tiles/" + pattern, pattern,
                around_multiples(32, 320), check_reduce<int, Composition, Tiny>);
  }
  add_pattern(trials, "boundaries/encode_i32", "power_law", around_multiples(1024, 16384),
              check_encode<int, int>);
  add_pattern(trials, "boundaries/reduce_f32", "power_law", around_multiples(256, 8192),
              check_reduce<int, Floats>);
  add_in_place(trials, "millions/encode", "up_to_100", 12000017, check_encode<int, int>);
  add_in_place(trials, "millions/reduce", "long_and_short", 8000009, check_reduce<int, Floats>);
  add_in_place(trials, "millions/unique_tiny_tiles", "ones", 1000003, check_unique<int, Tiny>);
  add_in_place(trials, "millions/reduce_tiny_tiles", "long_and_short", 2500009,
               check_reduce<int, Composition, Tiny>);
  return trials.run(argc, argv);
}
