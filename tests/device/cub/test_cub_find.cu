// cub::DeviceFind gives the first match, and the bounds of values in a sorted range.

#include <algorithm>

#include "device/cub/calls.cuh"
#include "support/sorted.h"

#if CUB_VERSION >= 300300
#include <cub/device/device_find.cuh>

#include "device/cub/iterators.cuh"
#endif

using namespace cub_test;

// Nothing matches before a random position, which in some trials is the last item or the end.
template <class T, class Call>
Check find_if(Call call) {
  return [=](Trial& trial) {
    if (trial.count == 0) avoid_known_defect(25);
    const IsChosen is_chosen{128};
    auto values = any_values<T>(trial);
    const int first_free =
        trial.pick({trial.count - 1, trial.random_below(trial.count)}, {trial.count});
    std::replace_if(values.begin(), values.begin() + first_free, is_chosen,
                    T{2});  // Which is not chosen.
    int* const index = trial.output<int>(1);
    run(trial, call, trial.input(values), index, is_chosen, trial.count);
    const int first = std::find_if(values.begin(), values.end(), is_chosen) - values.begin();
    trial.expect("the index", index, {first});
  };
}

enum class Bound : std::uint8_t { lower, upper };

template <class T, class Call>
Check bounds(Call call, Bound bound, bool are_values_sorted) {
  return [=](Trial& trial) {
    const int length = trial.pick({trial.count / 2, trial.count, 5000}, {0, 1, 7});
    const auto range = sorted_copy(patterned<T>(trial, length, Pattern::ordered));
    auto values = ordered_values<T>(trial);
    if (are_values_sorted) values = sorted_copy(values);
    int* const positions = trial.output<int>(trial.count);
    run(trial, call, trial.input(range), static_cast<int>(range.size()), trial.input(values),
        trial.count, positions, Less{});

    std::vector<int> expected;
    for (const T& value : values) {
      const auto [lower, upper] = std::equal_range(range.begin(), range.end(), value, Less{});
      expected.push_back((bound == Bound::lower ? lower : upper) - range.begin());
    }
    trial.expect("positions", positions, expected);
  };
}

int main(int argc, char** argv) {
  Algorithms all("cub::DeviceFind");
  all.add("FindIf/i8", SINCE_3_3(find_if<std::int8_t>(CALL(cub::DeviceFind::FindIf))));
  all.add("FindIf/f32/iterators",
          SINCE_3_3(find_if<float>(with_iterators(CALL(cub::DeviceFind::FindIf)))));
  all.add("FindIf/i8/single_call",
          SINCE_3_4(find_if<std::int8_t>(SINGLE_CALL(cub::DeviceFind::FindIf))));
  all.add("LowerBound/f16",
          SINCE_3_3(bounds<__half>(CALL(cub::DeviceFind::LowerBound), Bound::lower, false)));
  all.add("UpperBound/struct",
          SINCE_3_3(bounds<Keyed>(CALL(cub::DeviceFind::UpperBound), Bound::upper, false)));
  all.add("LowerBoundSortedValues/i8",
          SINCE_3_5(bounds<std::int8_t>(CALL(cub::DeviceFind::LowerBoundSortedValues), Bound::lower,
                                        true)));
  all.add(
      "UpperBoundSortedValues/f64",
      SINCE_3_5(bounds<double>(CALL(cub::DeviceFind::UpperBoundSortedValues), Bound::upper, true)));
  return all.run(argc, argv);
}
