// cub::DevicePartition keeps the selected items in order, and puts the others in reverse.

#include <algorithm>
#include <cub/device/device_partition.cuh>

#include "device/cub/calls.cuh"
#include "device/cub/iterators.cuh"

using namespace cub_test;

template <class T, bool HasFlags, class Call>
Check two_way(Call call) {
  return [=](Trial& trial) {
    const auto values = any_values<T>(trial);
    const IsChosen is_chosen = IsChosen::at_random(trial);
    T* const parts = trial.output<T>(trial.count);
    int* const count = trial.output<int>(1);
    if constexpr (HasFlags) {
      run(trial, call, trial.input(values), trial.input(flags_of(values, is_chosen)), parts, count,
          trial.count);
    } else {
      run(trial, call, trial.input(values), parts, count, trial.count, is_chosen);
    }
    auto expected = reference::filter(values, is_chosen);
    trial.expect("the count", count, {static_cast<int>(expected.size())});
    const auto others = reference::partition(values, is_chosen).rejected;
    expected.insert(expected.end(), others.rbegin(), others.rend());
    trial.expect("both parts", parts, expected);
  };
}

// The header says that the third part is reversed: see known defect 24. Either order passes.
template <class T>
void three_way(Trial& trial) {
  if (trial.count == 0 && CUB_VERSION < 300000) avoid_known_defect(39);
  const auto values = any_values<T>(trial);
  const IsChosen is_first = IsChosen::at_random(trial);
  const IsChosen is_second{180};
  T* const first = trial.output<T>(trial.count);
  T* const second = trial.output<T>(trial.count);
  T* const third = trial.output<T>(trial.count);
  int* const counts = trial.output<int>(2);
  run(trial, CALL(cub::DevicePartition::If), trial.input(values), first, second, third, counts,
      trial.count, is_first, is_second);

  const auto firsts = reference::filter(values, is_first);
  const auto rest = reference::partition(values, is_first).rejected;
  const auto seconds = reference::filter(rest, is_second);
  auto thirds = reference::partition(rest, is_second).rejected;
  if (!thirds.empty() && trial.after(third)[0].index != thirds[0].index) {
    std::reverse(thirds.begin(), thirds.end());
  }
  trial.expect("the counts", counts,
               {static_cast<int>(firsts.size()), static_cast<int>(seconds.size())});
  trial.expect("the first part", first, firsts);
  trial.expect("the second part", second, seconds);
  trial.expect("the third part", third, thirds);
}

int main(int argc, char** argv) {
  using Cub = cub::DevicePartition;
  Algorithms all("cub::DevicePartition");
  all.add("Flagged/f64", two_way<double, true>(CALL(Cub::Flagged)));
  all.add("If/i8", two_way<std::int8_t, false>(CALL(Cub::If)));
  all.add("If/f16/iterators", two_way<__half, false>(with_iterators(CALL(Cub::If))));
  all.add("If/struct/three_way", three_way<Keyed>);
  all.add("If/i8/single_call", SINCE_3_4(two_way<std::int8_t, false>(SINGLE_CALL(Cub::If))));
  return all.run(argc, argv);
}
