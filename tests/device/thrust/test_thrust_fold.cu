// Thrust's reductions and scans, with and without keys, and its fancy iterators under them.

#include <thrust/count.h>
#include <thrust/extrema.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/reverse_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/tuple.h>

#include <algorithm>
#include <cmath>

#include "device/thrust/policy.h"
#include "support/affine.h"

using namespace thrust_test;

constexpr Affine start{3, 5};

void reduce(Trial& trial) {
  const auto values = exact_terms<std::int8_t>(trial);
  const std::int8_t* const in = trial.input(values);
  const std::int64_t initial = 7;
  expect_number("the sum", thrust::reduce(policy(trial), in, in + trial.count, initial),
                reference::segmented_reduce(values, trial.segments, Plus{}, initial)[0]);
}

void count_if(Trial& trial) {
  const auto values = any_values<float>(trial);
  const IsChosen is_chosen = IsChosen::at_random(trial);
  const float* const in = trial.input(values);
  expect_number("the count", thrust::count_if(policy(trial), in, in + trial.count, is_chosen),
                reference::filter(values, is_chosen).size());
}

void min_element(Trial& trial) {
  const auto values = values_with_late_best<double>(trial, Less{});
  const double* const in = trial.input(values);
  expect_number("the first position", thrust::min_element(policy(trial), in, in + trial.count) - in,
                std::min_element(values.begin(), values.end()) - values.begin());
}

// Any key of a run may name it, because of known defect 23. None is NaN, because of defect 40.
void reduce_by_key(Trial& trial) {
  auto keys = values_in_runs<float>(trial);
  std::replace_if(keys.begin(), keys.end(), [](float key) { return std::isnan(key); }, 0.0F);
  const auto values = exact_terms<std::uint16_t>(trial);
  const float* const in = trial.input(keys);
  const std::uint16_t* const terms = trial.input(values);
  auto* const names = trial.output<float>(trial.count);
  auto* const sums = trial.output<std::uint16_t>(trial.count);
  const auto ends = thrust::reduce_by_key(policy(trial), in, in + trial.count, terms, names, sums);
  const Segments runs = reference::runs_of(keys);
  expect_number("the count", ends.first - names, runs.count());
  trial.expect("sums", sums, reference::segmented_reduce(values, runs, Plus{}, std::uint16_t{0}));
  trial.expect_equivalent("keys", names, reference::unique(keys));
}

template <bool IsExclusive>
void scan(Trial& trial) {
  const auto values = exact_terms<Affine>(trial);
  const auto [in, out] = trial.input_and_output(values);
  if constexpr (IsExclusive) {
    thrust::exclusive_scan(policy(trial), in, in + trial.count, out, start, Compose{});
  } else {
    thrust::inclusive_scan(policy_without_wait(trial), in, in + trial.count, out, Compose{});
  }
  const auto on_host = IsExclusive ? reference::exclusive(Compose{}, start)
                                   : reference::inclusive<Affine>(Compose{});
  trial.expect("prefixes", out, on_host.of(values, trial.segments, values));
}

template <bool IsExclusive>
void scan_by_key(Trial& trial) {
  const auto keys = values_in_runs<std::int8_t>(trial);
  const auto values = exact_terms<float>(trial);
  const std::int8_t* const first = trial.input(keys);
  const auto [in, out] = trial.input_and_output(values);
  if constexpr (IsExclusive) {
    thrust::exclusive_scan_by_key(policy(trial), first, first + trial.count, in, out, 7.0F);
  } else {
    thrust::inclusive_scan_by_key(policy(trial), first, first + trial.count, in, out);
  }
  const auto on_host =
      IsExclusive ? reference::exclusive(Plus{}, 7.0F) : reference::inclusive<float>(Plus{});
  trial.expect("prefixes", out, on_host.of(values, reference::runs_of(keys), values));
}

struct Product {
  template <class Pair>
  HOST_DEVICE std::uint32_t operator()(const Pair& pair) const {
    return thrust::get<0>(pair) * thrust::get<1>(pair);
  }
};

struct Complement {
  HOST_DEVICE std::uint32_t operator()(std::uint32_t value) const { return ~value; }
};

// Scans i * values[places[i]], and stores the complements of the sums from the back.
void scan_through_iterators(Trial& trial) {
  const auto values = any_values<std::uint32_t>(trial);
  std::vector<int> places(trial.count);
  for (int& place : places) place = trial.random_below(trial.count);
  const auto products = thrust::make_transform_iterator(
      thrust::make_zip_iterator(
          thrust::counting_iterator<std::uint32_t>(0),
          thrust::make_permutation_iterator(trial.input(values), trial.input(places))),
      Product{});
  auto* const out = trial.output<std::uint32_t>(trial.count);
  const auto backwards = thrust::make_reverse_iterator(out + trial.count);
  thrust::inclusive_scan(policy(trial), products, products + trial.count,
                         thrust::make_transform_output_iterator(backwards, Complement{}));

  std::vector<std::uint32_t> expected(trial.count);
  std::uint32_t sum = 0;
  for (int i = 0; i < trial.count; ++i) {
    sum += i * values[places[i]];
    expected[trial.count - 1 - i] = ~sum;
  }
  trial.expect("complemented sums", out, expected);
}

int main(int argc, char** argv) {
  Algorithms all("reductions, scans and iterators");
  all.add("reduce/i8_to_i64", reduce);
  all.add("count_if/f32", count_if);
  all.add("min_element/f64", min_element);
  all.add("reduce_by_key/f32+u16", reduce_by_key);
  all.add("inclusive_scan/struct", scan<false>);
  all.add("exclusive_scan/struct", scan<true>);
  all.add("inclusive_scan_by_key/i8+f32", scan_by_key<false>);
  all.add("exclusive_scan_by_key/i8+f32", scan_by_key<true>);
  all.add("inclusive_scan/iterators", scan_through_iterators);
  return all.run(argc, argv);
}
