// Thrust's sorts and merges. Numbers under `<` take a radix sort, and all else a merge sort.

#include <thrust/merge.h>
#include <thrust/sort.h>

#include "device/thrust/policy.h"
#include "support/sorted.h"

using namespace thrust_test;

template <class T>
void sort_numbers(Trial& trial) {
  const auto keys = ordered_values<T>(trial);
  T* const data = trial.in_place(keys);
  thrust::sort(policy(trial), data, data + trial.count);
  expect_sorted(trial, ascending, {{keys, data}});
}

void stable_sort_structs(Trial& trial) {
  const auto keys = ordered_values<Keyed>(trial);
  Keyed* const data = trial.in_place(keys);
  thrust::stable_sort(policy_without_wait(trial), data, data + trial.count, Greater{});
  expect_sorted(trial, stable_descending, {{keys, data}});
}

template <bool IsStable>
void sort_by_key(Trial& trial) {
  const auto keys = ordered_values<std::int8_t>(trial);
  const auto values = indices(trial.count);
  std::int8_t* const data = trial.in_place(keys);
  int* const moved = trial.in_place(values);
  if constexpr (IsStable) {
    thrust::stable_sort_by_key(policy(trial), data, data + trial.count, moved);
  } else {
    thrust::sort_by_key(policy(trial), data, data + trial.count, moved);
  }
  expect_sorted(trial, {IsStable, false}, {{keys, data}, {values, moved}});
}

// Unlike CUB's, Thrust's merge is stable: the first array's items come before equal ones.
void merge(Trial& trial) {
  const SortedHalves<Keyed> keys(trial);
  const Keyed* const in = trial.input(keys.both);
  auto* const merged = trial.output<Keyed>(trial.count);
  const Keyed* const end =
      thrust::merge(policy(trial), in, in + keys.split, in + keys.split, in + trial.count, merged);
  expect_number("the count", end - merged, trial.count);
  expect_sorted(trial, stable_ascending, {{keys.both, merged}});
}

void merge_by_key(Trial& trial) {
  const SortedHalves<double> keys(trial);
  const auto values = indices(trial.count);
  const double* const in = trial.input(keys.both);
  const int* const tags = trial.input(values);
  auto* const merged = trial.output<double>(trial.count);
  int* const moved = trial.output<int>(trial.count);
  thrust::merge_by_key(policy(trial), in, in + keys.split, in + keys.split, in + trial.count, tags,
                       tags + keys.split, merged, moved);
  expect_sorted(trial, stable_ascending, {{keys.both, merged}, {values, moved}});
}

int main(int argc, char** argv) {
  Algorithms all("sorts and merges");
  all.add("sort/f32", sort_numbers<float>);
  all.add("sort/i32", is_cpu_back_end && THRUST_VERSION < 300200 ? avoiding_known_defect(58)
                                                                 : sort_numbers<int>);
  all.add("stable_sort/struct", stable_sort_structs);
  all.add("sort_by_key/i8", sort_by_key<false>);
  all.add("stable_sort_by_key/i8", sort_by_key<true>);
  all.add("merge/struct", merge);
  all.add("merge_by_key/f64", merge_by_key);
  return all.run(argc, argv);
}
