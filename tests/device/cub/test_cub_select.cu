// cub::DeviceSelect keeps the selected items in order. Unique keeps the first of each run.

#include <cub/device/device_select.cuh>

#include "device/cub/calls.cuh"
#include "device/cub/iterators.cuh"

using namespace cub_test;

enum class By : std::uint8_t { predicate, flags, predicate_on_flags, neighbour };

template <class T, By How, bool IsInPlace = false, class Call>
Check keep(Call call) {
  return [=](Trial& trial) {
    const auto values = How == By::neighbour ? values_in_runs<T>(trial) : any_values<T>(trial);
    const auto marks = any_values<std::int8_t>(trial);
    const IsChosen is_chosen = IsChosen::at_random(trial);
    T* const kept = IsInPlace ? trial.in_place(values) : trial.output<T>(trial.count);
    int* const count = trial.output<int>(1);
    // The overloads that work in place have no output. Any flags come before it.
    const auto run_with = [&](auto... flags) {
      return [&, flags...](auto... predicate) {
        if constexpr (IsInPlace) {
          run(trial, call, kept, flags..., count, trial.count, predicate...);
        } else {
          run(trial, call, trial.input(values), flags..., kept, count, trial.count, predicate...);
        }
      };
    };

    std::vector<T> expected;
    if constexpr (How == By::predicate) {
      run_with()(is_chosen);
      expected = reference::filter(values, is_chosen);
    } else if constexpr (How == By::flags) {
      run_with(trial.input(flags_of(marks, is_chosen)))();
      expected = reference::filter(values, marks, is_chosen);
    } else if constexpr (How == By::predicate_on_flags) {
      run_with(trial.input(marks))(is_chosen);
      expected = reference::filter(values, marks, is_chosen);
    } else {
      run_with()();
      expected = reference::unique(values);
    }
    trial.expect("the count", count, {static_cast<int>(expected.size())});
    trial.expect("kept items", kept, expected);
  };
}

template <class Key, class Value>
void unique_by_key(Trial& trial) {
  const auto keys = values_in_runs<Key>(trial);
  const auto values = any_values<Value>(trial);
  Key* const kept_keys = trial.output<Key>(trial.count);
  auto* const kept_values = trial.output<Value>(trial.count);
  int* const count = trial.output<int>(1);
  run(trial, CALL(cub::DeviceSelect::UniqueByKey), trial.input(keys), trial.input(values),
      kept_keys, kept_values, count, trial.count);
  const Segments runs = reference::runs_of(keys);
  trial.expect("the count", count, {runs.count()});
  trial.expect("kept keys", kept_keys, reference::unique(keys));
  trial.expect("kept values", kept_values, reference::gather(values, runs.begins));
}

int main(int argc, char** argv) {
  using Cub = cub::DeviceSelect;
  Algorithms all("cub::DeviceSelect");
  all.add("If/i8", keep<std::int8_t, By::predicate>(CALL(Cub::If)));
  all.add("If/f32/in_place", keep<float, By::predicate, true>(CALL(Cub::If)));
  all.add("Flagged/bf16", keep<__nv_bfloat16, By::flags>(CALL(Cub::Flagged)));
  all.add("Flagged/u64/in_place", keep<std::uint64_t, By::flags, true>(CALL(Cub::Flagged)));
  all.add("FlaggedIf/struct/iterators",
          keep<Keyed, By::predicate_on_flags>(with_iterators(CALL(Cub::FlaggedIf))));
  all.add("Unique/f32", keep<float, By::neighbour>(CALL(Cub::Unique)));
  all.add("Unique/struct/in_place", SINCE_3_4(keep<Keyed, By::neighbour, true>(CALL(Cub::Unique))));
  all.add("UniqueByKey/f16+u64", unique_by_key<__half, std::uint64_t>);
  all.add("If/i8/single_call", SINCE_3_4(keep<std::int8_t, By::predicate>(SINGLE_CALL(Cub::If))));
  return all.run(argc, argv);
}
