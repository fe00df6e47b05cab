// Thrust's set operations and searches, against those of the standard library.

#include <thrust/binary_search.h>
#include <thrust/find.h>
#include <thrust/set_operations.h>

#include <algorithm>

#include "device/thrust/policy.h"
#include "support/sorted.h"

using namespace thrust_test;

// Both libraries say which of several equal items is copied, and from which array.
template <class T, class Call, class Reference>
Check set_operation(Call call, Reference reference) {
  return [=](Trial& trial) {
    const SortedHalves<T> keys(trial);
    const T* const in = trial.input(keys.both);
    T* const out = trial.output<T>(trial.count);
    const T* const end =
        call(policy(trial), in, in + keys.split, in + keys.split, in + trial.count, out);

    const T* const all = keys.both.data();
    std::vector<T> expected(trial.count);
    expected.resize(
        reference(all, all + keys.split, all + keys.split, all + trial.count, expected.data()) -
        expected.data());
    expect_number("the count", end - out, expected.size());
    trial.expect("the set", out, expected);
  };
}

template <class T, class Call, class Reference>
Check search_each(Call call, Reference reference) {
  return [=](Trial& trial) {
    const SortedHalves<T> keys(trial);
    const auto range = keys.first();
    const auto values = ordered_values<T>(trial);
    const T* const in = trial.input(range);
    const T* const wanted = trial.input(values);
    int* const out = trial.output<int>(trial.count);
    call(policy(trial), in, in + keys.split, wanted, wanted + trial.count, out);

    std::vector<int> expected;
    for (const T& value : values) {
      const auto found = reference(range.begin(), range.end(), value);
      if constexpr (std::is_same_v<decltype(found), const bool>) {
        expected.push_back(found);
      } else {
        expected.push_back(found - range.begin());
      }
    }
    trial.expect("answers", out, expected);
  };
}

void find_first(Trial& trial) {
  const auto values = values_with_late_best<float>(trial, Less{});
  const float wanted = values.empty() || trial.random_below(4) == 0 ? 0.3F : values.back();
  const float* const in = trial.input(values);
  expect_number("the position", thrust::find(policy(trial), in, in + trial.count, wanted) - in,
                std::find(values.begin(), values.end(), wanted) - values.begin());
}

// Thrust's function of this name, and then the standard library's.
#define BOTH(name)                                              \
  [](auto... arguments) { return thrust::name(arguments...); }, \
      [](auto... arguments) { return std::name(arguments...); }

int main(int argc, char** argv) {
  Algorithms all("set operations and searches");
  all.add("set_union/f64", set_operation<double>(BOTH(set_union)));
  all.add("set_intersection/f32", set_operation<float>(BOTH(set_intersection)));
  all.add("set_difference/i8", set_operation<std::int8_t>(BOTH(set_difference)));
  all.add("set_symmetric_difference/i16",
          set_operation<std::int16_t>(BOTH(set_symmetric_difference)));
  all.add("lower_bound/f64", search_each<double>(BOTH(lower_bound)));
  all.add("upper_bound/i8", search_each<std::int8_t>(BOTH(upper_bound)));
  all.add("binary_search/struct", search_each<Keyed>(BOTH(binary_search)));
  all.add("find/f32", find_first);
  return all.run(argc, argv);
}
