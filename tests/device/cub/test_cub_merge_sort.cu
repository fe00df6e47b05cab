// cub::DeviceMergeSort sorts by a comparator. Only its Stable functions must keep ties in order.

#include <cub/device/device_merge_sort.cuh>

#include "device/cub/calls.cuh"
#include "device/cub/iterators.cuh"
#include "support/sorted.h"

using namespace cub_test;

template <class Key, class Call>
Check keys_in_place(Call call, Order order) {
  return [=](Trial& trial) {
    const auto keys = ordered_values<Key>(trial);
    Key* const sorted = trial.in_place(keys);
    run(trial, call, sorted, trial.count, Less{});
    expect_sorted(trial, order, {{keys, sorted}});
  };
}

template <class Key, class Call>
Check keys_copied(Call call, Order order) {
  return [=](Trial& trial) {
    const auto keys = ordered_values<Key>(trial);
    Key* const sorted = trial.output<Key>(trial.count);
    run(trial, call, trial.input(keys), sorted, trial.count, Less{});
    expect_sorted(trial, order, {{keys, sorted}});
  };
}

template <class Key, class Call>
Check pairs_in_place(Call call, Order order) {
  return [=](Trial& trial) {
    const auto keys = ordered_values<Key>(trial);
    const auto values = indices(trial.count);
    Key* const sorted = trial.in_place(keys);
    int* const moved = trial.in_place(values);
    run(trial, call, sorted, moved, trial.count, Greater{});
    expect_sorted(trial, order, {{keys, sorted}, {values, moved}});
  };
}

template <class Key, class Call>
Check pairs_copied(Call call, Order order) {
  return [=](Trial& trial) {
    const auto keys = ordered_values<Key>(trial);
    const auto values = indices(trial.count);
    Key* const sorted = trial.output<Key>(trial.count);
    int* const moved = trial.output<int>(trial.count);
    run(trial, call, trial.input(keys), trial.input(values), sorted, moved, trial.count, Greater{});
    expect_sorted(trial, order, {{keys, sorted}, {values, moved}});
  };
}

// A Stable function has the types of its twin, and so needs no kernels of its own.
int main(int argc, char** argv) {
  using Cub = cub::DeviceMergeSort;
  Algorithms all("cub::DeviceMergeSort");
  all.add("SortKeys/f16", keys_in_place<__half>(CALL(Cub::SortKeys), ascending));
  all.add("StableSortKeys/f16", keys_in_place<__half>(CALL(Cub::StableSortKeys), stable_ascending));
  all.add("SortKeysCopy/struct/iterators",
          keys_copied<Keyed>(with_iterators(CALL(Cub::SortKeysCopy)), ascending));
  all.add("StableSortKeysCopy/struct/iterators",
          keys_copied<Keyed>(with_iterators(CALL(Cub::StableSortKeysCopy)), stable_ascending));
  all.add("SortPairs/i8", pairs_in_place<std::int8_t>(CALL(Cub::SortPairs), descending));
  all.add("StableSortPairs/i8",
          pairs_in_place<std::int8_t>(CALL(Cub::StableSortPairs), stable_descending));
  all.add("SortPairsCopy/f64", pairs_copied<double>(CALL(Cub::SortPairsCopy), descending));
  all.add("StableSortKeys/f16/single_call",
          SINCE_3_4(keys_in_place<__half>(SINGLE_CALL(Cub::StableSortKeys), stable_ascending)));
  return all.run(argc, argv);
}
