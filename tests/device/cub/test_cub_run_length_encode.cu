// cub::DeviceRunLengthEncode finds each run of equal items, or each of more than one item.

#include <cub/device/device_run_length_encode.cuh>

#include "device/cub/calls.cuh"
#include "device/cub/iterators.cuh"

using namespace cub_test;

// Any key of a run may name it, because of known defect 19.
template <class T, class Call>
Check encode(Call call) {
  return [=](Trial& trial) {
    const auto values = values_in_runs<T>(trial);
    T* const keys = trial.output<T>(trial.count);
    int* const lengths = trial.output<int>(trial.count);
    int* const count = trial.output<int>(1);
    run(trial, call, trial.input(values), keys, lengths, count, trial.count);
    const auto runs = reference::run_length_encode<int>(values);
    trial.expect("the count", count, {static_cast<int>(runs.keys.size())});
    trial.expect("lengths", lengths, runs.totals);
    trial.expect_equivalent("keys", keys, runs.keys);
  };
}

template <class T, class Call>
Check non_trivial(Call call) {
  return [=](Trial& trial) {
    const auto values = values_in_runs<T>(trial);
    int* const offsets = trial.output<int>(trial.count);
    int* const lengths = trial.output<int>(trial.count);
    int* const count = trial.output<int>(1);
    run(trial, call, trial.input(values), offsets, lengths, count, trial.count);
    const Segments runs = reference::runs_of(values);
    const auto all_lengths = reference::run_length_encode<int>(values).totals;
    const auto is_long = [](int length) { return length > 1; };
    const auto long_lengths = reference::filter(all_lengths, is_long);
    trial.expect("the count", count, {static_cast<int>(long_lengths.size())});
    trial.expect("offsets", offsets, reference::filter(runs.begins, all_lengths, is_long));
    trial.expect("lengths", lengths, long_lengths);
  };
}

int main(int argc, char** argv) {
  using Cub = cub::DeviceRunLengthEncode;
  Algorithms all("cub::DeviceRunLengthEncode");
  all.add("Encode/i8", encode<std::int8_t>(CALL(Cub::Encode)));
  all.add("Encode/f64/iterators", encode<double>(with_iterators(CALL(Cub::Encode))));
  all.add("NonTrivialRuns/f16", non_trivial<__half>(CALL(Cub::NonTrivialRuns)));
  all.add("NonTrivialRuns/struct", non_trivial<Keyed>(CALL(Cub::NonTrivialRuns)));
  all.add("Encode/i8/single_call", SINCE_3_4(encode<std::int8_t>(SINGLE_CALL(Cub::Encode))));
  return all.run(argc, argv);
}
