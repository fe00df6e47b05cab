// cub::DeviceMerge merges two sorted arrays. Its header leaves the order of equal keys open.

#include <cub/device/device_merge.cuh>

#include "device/cub/calls.cuh"
#include "device/cub/iterators.cuh"
#include "support/sorted.h"

using namespace cub_test;

template <class Key, bool HasValues, class Call>
Check merge(Call call) {
  return [=](Trial& trial) {
    const SortedHalves<Key> keys(trial);
    const int first_count = keys.split;
    const int second_count = trial.count - keys.split;
    const Key* const first = trial.input(keys.first());
    const Key* const second = trial.input(keys.second());
    Key* const merged = trial.output<Key>(trial.count);
    if constexpr (HasValues) {
      const auto values = indices(trial.count);
      const int* const both = trial.input(values);
      int* const merged_values = trial.output<int>(trial.count);
      run(trial, call, first, both, first_count, second, both + first_count, second_count, merged,
          merged_values, Less{});
      expect_sorted(trial, ascending, {{keys.both, merged}, {values, merged_values}});
    } else {
      run(trial, call, first, first_count, second, second_count, merged, Less{});
      expect_sorted(trial, ascending, {{keys.both, merged}});
    }
  };
}

int main(int argc, char** argv) {
  using Cub = cub::DeviceMerge;
  Algorithms all("cub::DeviceMerge");
  all.add("MergeKeys/bf16", merge<__nv_bfloat16, false>(CALL(Cub::MergeKeys)));
  all.add("MergeKeys/struct/iterators", merge<Keyed, false>(with_iterators(CALL(Cub::MergeKeys))));
  all.add("MergePairs/i8", merge<std::int8_t, true>(CALL(Cub::MergePairs)));
  all.add("MergePairs/i8/single_call",
          SINCE_3_4(merge<std::int8_t, true>(SINGLE_CALL(Cub::MergePairs))));
  return all.run(argc, argv);
}
