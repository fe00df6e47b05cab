// Thrust's algorithms that choose items and move them.

#include <thrust/copy.h>
#include <thrust/gather.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/partition.h>
#include <thrust/remove.h>
#include <thrust/scatter.h>
#include <thrust/unique.h>

#include <utility>

#include "device/thrust/policy.h"

using namespace thrust_test;

template <class T>
void expect_range(const Trial& trial, const T* first, const T* last,
                  const std::vector<T>& expected) {
  expect_number("the count", last - first, expected.size());
  trial.expect("items", first, expected);
}

void copy_if(Trial& trial) {
  const auto values = any_values<float>(trial);
  const auto stencil = any_values<std::int8_t>(trial);
  const IsChosen is_chosen = IsChosen::at_random(trial);
  const float* const in = trial.input(values);
  const std::int8_t* const marks = trial.input(stencil);
  auto* const out = trial.output<float>(trial.count);
  expect_range(trial, out,
               thrust::copy_if(policy(trial), in, in + trial.count, marks, out, is_chosen),
               reference::filter(values, stencil, is_chosen));
}

void remove_if(Trial& trial) {
  const auto values = any_values<std::int8_t>(trial);
  const IsChosen is_chosen = IsChosen::at_random(trial);
  std::int8_t* const data = trial.in_place(values);
  expect_range(trial, data, thrust::remove_if(policy(trial), data, data + trial.count, is_chosen),
               reference::partition(values, is_chosen).rejected);
}

// Only stable_partition must keep each part in order.
template <bool IsStable>
void partition(Trial& trial) {
  const auto values = any_values<Keyed>(trial);
  const IsChosen is_chosen = IsChosen::at_random(trial);
  Keyed* const data = trial.in_place(values);
  const auto where = policy(trial);
  const auto count =
      (IsStable ? thrust::stable_partition(where, data, data + trial.count, is_chosen)
                : thrust::partition(where, data, data + trial.count, is_chosen)) -
      data;
  auto expected = reference::filter(values, is_chosen);
  expect_number("the count", count, expected.size());
  const auto others = reference::partition(values, is_chosen).rejected;
  expected.insert(expected.end(), others.begin(), others.end());

  auto actual = trial.after(data);
  if constexpr (!IsStable) {
    const auto by_index = [](const Keyed& a, const Keyed& b) { return a.index < b.index; };
    std::sort(actual.begin(), actual.begin() + count, by_index);
    std::sort(actual.begin() + count, actual.end(), by_index);
  }
  expect_same("both parts", actual, expected);
}

void unique(Trial& trial) {
  const auto values = values_in_runs<double>(trial);
  double* const data = trial.in_place(values);
  expect_range(trial, data, thrust::unique(policy(trial), data, data + trial.count),
               reference::unique(values));
}

// The keys are discarded.
void unique_by_key_copy(Trial& trial) {
  const auto keys = values_in_runs<std::int16_t>(trial);
  const std::int16_t* const in = trial.input(keys);
  const int* const positions = trial.input(indices(trial.count));
  int* const starts = trial.output<int>(trial.count);
  const auto ends = thrust::unique_by_key_copy(policy(trial), in, in + trial.count, positions,
                                               thrust::make_discard_iterator(), starts);
  expect_range(trial, starts, ends.second, reference::runs_of(keys).begins);
}

void gather_and_scatter(Trial& trial) {
  const auto values = any_values<Keyed>(trial);
  auto places = indices(trial.count);
  for (int i = 1; i < trial.count; ++i) std::swap(places[i], places[trial.random_below(i + 1)]);
  const Keyed* const in = trial.input(values);
  const int* const map = trial.input(places);
  auto* const gathered = trial.output<Keyed>(trial.count);
  auto* const scattered = trial.output<Keyed>(trial.count);
  const auto where = policy_without_wait(trial);
  thrust::gather(where, map, map + trial.count, in, gathered);
  thrust::scatter(where, gathered, gathered + trial.count, map, scattered);
  trial.expect("gathered items", gathered, reference::gather(values, places));
  trial.expect("items scattered back", scattered, values);
}

int main(int argc, char** argv) {
  Algorithms all("filters, partitions, gather and scatter");
  all.add("copy_if/f32", copy_if);
  all.add("remove_if/i8", remove_if);
  all.add("partition/struct", partition<false>);
  all.add("stable_partition/struct", partition<true>);
  all.add("unique/f64", unique);
  all.add("unique_by_key_copy/i16", unique_by_key_copy);
  all.add("gather_and_scatter/struct", gather_and_scatter);
  return all.run(argc, argv);
}
