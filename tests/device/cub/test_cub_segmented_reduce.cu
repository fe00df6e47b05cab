// cub::DeviceSegmentedReduce gives one result a segment. An empty one gets the initial value.

#include <algorithm>
#include <cfloat>
#include <cub/device/device_segmented_reduce.cuh>

#include "device/cub/calls.cuh"
#include "device/cub/iterators.cuh"

using namespace cub_test;

template <class T, class Total, class Call, class... Arguments>
Total* run_by_offsets(Trial& trial, Call call, const std::vector<T>& values,
                      Arguments... arguments) {
  const Segments& segments = trial.segments;
  auto* const totals = trial.output<Total>(segments.count());
  run(trial, call, trial.input(values), totals, segments.count(), trial.input(segments.begins),
      trial.input(segments.ends), arguments...);
  return totals;
}

// `arguments` are what the function takes after the offsets.
template <class T, class Total, class Call, class... Arguments>
Check sums(Call call, Total initial, Arguments... arguments) {
  return [=](Trial& trial) {
    const auto values = exact_terms<T>(trial);
    trial.expect("sums", run_by_offsets<T, Total>(trial, call, values, arguments...),
                 reference::segmented_reduce(values, trial.segments, Plus{}, initial));
  };
}

void repeatable_sums(Trial& trial) {
  const auto values = inexact_terms(trial);
  const auto add = [&] {
    return run_by_offsets<float, float>(trial, CALL(cub::DeviceSegmentedReduce::Reduce), values,
                                        Plus{}, 7.0F);
  };
  const auto first = trial.after(add());
  trial.expect("sums of a later run", add(), first);
}

template <class T, class Better, class Call>
Check extremes(Call call, T initial) {
  return [=](Trial& trial) {
    const auto values = values_with_late_best<T>(trial, Better{});
    trial.expect_equivalent(
        "extremes", run_by_offsets<T, T>(trial, call, values),
        reference::segmented_reduce(values, trial.segments, Best<Better>{}, initial));
  };
}

// The index counts from the start of the segment, and is 1 in an empty one.
template <class T, class Better, class Call>
Check first_extremes(Call call, T initial) {
  return [=](Trial& trial) {
    using Pair = cub::KeyValuePair<int, T>;
    auto values = values_with_late_best<T>(trial, Better{});
    for (T& value : values) value = Best<Better>{}(initial, value);  // For known defect 36.
    const Pair* const pairs = run_by_offsets<T, Pair>(trial, call, values);
    std::vector<Pair> expected;
    for (int s = 0; s < trial.segments.count(); ++s) {
      const auto begin = values.begin() + trial.segments.begins[s];
      const auto end = values.begin() + trial.segments.ends[s];
      const auto first = std::min_element(begin, end, Better{});
      expected.push_back(begin == end ? Pair(1, initial) : Pair(first - begin, *first));
    }
    trial.expect("extremes with their indices", pairs, expected);
  };
}

// The overload for equal segments, which has a kernel for short, middling and long ones.
template <class T, class Call>
Check equal_segments(Call call) {
  return [=](Trial& trial) {
    const int rows = trial.count < 5000 ? 67 : 2;
    const auto values = patterned<T>(trial, rows * trial.count, Pattern::any);
    auto* const totals = trial.output<std::int64_t>(rows);
    run(trial, call, trial.input(values), totals, rows, trial.count);
    const Segments segments = Setup::segmented(std::vector<int>(rows, trial.count), 0).segments;
    trial.expect("sums", totals,
                 reference::segmented_reduce(values, segments, Plus{}, std::int64_t{0}));
  };
}

int main(int argc, char** argv) {
  using Cub = cub::DeviceSegmentedReduce;
  using std::int64_t;
  using std::int8_t;
  Algorithms all("cub::DeviceSegmentedReduce");
  all.add_segmented("Sum/i8_to_i64", sums<int8_t>(CALL(Cub::Sum), int64_t{0}));
  all.add_segmented("Sum/f16/iterators",
                    sums<__half>(with_iterators(CALL(Cub::Sum)), __half(0.0F)));
  all.add_segmented("Reduce/f32", sums<float>(CALL(Cub::Reduce), 7.0F, Plus{}, 7.0F));
  all.add_segmented("Reduce/f32/inexact", repeatable_sums);
  all.add_segmented("Min/f64", extremes<double, Less>(CALL(Cub::Min), DBL_MAX));
  all.add_segmented("Max/i8", extremes<int8_t, Greater>(CALL(Cub::Max), INT8_MIN));
  all.add_segmented("ArgMin/f32", first_extremes<float, Less>(CALL(Cub::ArgMin), FLT_MAX));
  all.add_segmented("ArgMax/i32", first_extremes<int, Greater>(CALL(Cub::ArgMax), INT32_MIN));
  all.add("Sum/i16/equal_segments", SINCE_3_1(equal_segments<std::int16_t>(CALL(Cub::Sum))));
  all.add_segmented("Max/i8/single_call",
                    SINCE_3_4(extremes<int8_t, Greater>(SINGLE_CALL(Cub::Max), INT8_MIN)));
  return all.run(argc, argv);
}
