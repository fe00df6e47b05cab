// cub::DeviceReduce: sums, extremes, the first index of an extreme, and reductions by key.

#include <algorithm>
#include <cmath>
#include <cub/device/device_reduce.cuh>
#include <limits>

#include "device/cub/calls.cuh"
#include "device/cub/iterators.cuh"
#include "device/cub/requirements.cuh"

using namespace cub_test;

// `arguments` are what the function takes after the count.
template <class T, class Total, class Call, class Op, class... Arguments>
Check reduction(Call call, Op op, Total initial, Arguments... arguments) {
  return [=](Trial& trial) {
    const auto values = exact_terms<T>(trial);
    auto* const total = trial.output<Total>(1);
    run(trial, call, trial.input(values), total, trial.count, arguments...);
    trial.expect("the total", total,
                 reference::segmented_reduce(values, trial.segments, op, initial));
  };
}

// Sums of floats: the same bits on each run, and then with +inf, and with both infinities.
void float_sums(Trial& trial) {
  auto values = inexact_terms(trial);
  auto* const sum = trial.output<float>(1);
  const auto add = [&] {
    run(trial, CALL(cub::DeviceReduce::Sum), trial.input(values), sum, trial.count);
  };
  expect_repeatable(trial, sum, add);
  if (trial.count < 2) return;
  values.back() = HUGE_VALF;
  add();
  trial.expect("the sum with an infinity", sum, {HUGE_VALF});
  values[trial.random_below(trial.count - 1)] = -HUGE_VALF;
  add();
  expect_number("NaNs in the sum with both infinities", std::isnan(trial.after(sum)[0]), 1);
}

// The header starts from a finite limit: see known defect 8.
template <class T, class Better, class Call>
Check extreme(Call call, T initial) {
  return [=](Trial& trial) {
    const auto values = values_with_late_best<T>(trial, Better{});
    T* const best = trial.output<T>(1);
    run(trial, call, trial.input(values), best, trial.count);
    trial.expect_equivalent(
        "the extreme", best,
        reference::segmented_reduce(values, trial.segments, Best<Better>{}, initial));
  };
}

template <class T, class Better, class Call>
Check first_extreme(Call call) {
  return [=](Trial& trial) {
    if (trial.count == 0) avoid_known_defect(21);
    const auto values = values_with_late_best<T>(trial, Better{});
    T* const best = trial.output<T>(1);
    auto* const index = trial.output<std::int64_t>(1);
    run(trial, call, trial.input(values), best, index, trial.count);
    const auto first = std::min_element(values.begin(), values.end(), Better{});
    trial.expect("its index", index, {first - values.begin()});
    trial.expect("the extreme", best, {*first});
  };
}

// ArgMinMax takes the first of equal maxima, and ArgMinLastMax the last.
template <class T, bool TakesLast, class Call>
Check both_extremes(Call call) {
  return [=](Trial& trial) {
    const auto values = values_with_late_best<T>(trial, Greater{});
    T* const least = trial.output<T>(1);
    T* const greatest = trial.output<T>(1);
    auto* const least_index = trial.output<std::int64_t>(1);
    auto* const greatest_index = trial.output<std::int64_t>(1);
    run(trial, call, trial.input(values), least, least_index, greatest, greatest_index, trial.count,
        Less{});
    if (values.empty()) return trial.expect("an index of nothing", least_index, {});
    auto [low, high] = std::minmax_element(values.begin(), values.end());
    if (!TakesLast) high = std::max_element(values.begin(), values.end());
    trial.expect("the minimum's index", least_index, {low - values.begin()});
    trial.expect("the maximum's index", greatest_index, {high - values.begin()});
    trial.expect("the minimum", least, {*low});
    trial.expect("the maximum", greatest, {*high});
  };
}

// The sums are exact, because of known defect 38. The header names a run by its last key from
// CCCL 3.3 on, and by its first before that, which is known defect 23.
template <class Key, class T, class Call>
Check by_key(Call call) {
  return [=](Trial& trial) {
    const auto keys = values_in_runs<Key>(trial);
    const auto values = exact_terms<T>(trial);
    Key* const names = trial.output<Key>(trial.count);
    T* const sums = trial.output<T>(trial.count);
    int* const count = trial.output<int>(1);
    run(trial, call, trial.input(keys), names, trial.input(values), sums, count, Plus{},
        trial.count);
    const Segments runs = reference::runs_of(keys);
    trial.expect("the count", count, {runs.count()});
    trial.expect("sums", sums, reference::segmented_reduce(values, runs, Plus{}, T{}));
    trial.expect_equivalent("keys", names, reference::unique(keys));
    std::vector<int> lasts = runs.ends;
    for (int& last : lasts) --last;
    if (CUB_VERSION >= 300300) trial.expect("last keys", names, reference::gather(keys, lasts));
  };
}

struct Square {
  HOST_DEVICE std::int64_t operator()(std::int64_t value) const { return value * value; }
};

struct AddSquare {
  std::int64_t operator()(std::int64_t sum, std::int64_t value) const {
    return sum + value * value;
  }
};

// It commutes, as the header asks.
struct Merge {
  HOST_DEVICE Keyed operator()(const Keyed& a, const Keyed& b) const {
    return {a < b ? b.key : a.key, a.index + b.index, a.noise ^ b.noise};
  }
};

#define SUM_THAT_IS(level) \
  SINGLE_CALL_WITH(requiring(stream, cuda::execution::determinism::level), cub::DeviceReduce::Sum)

int main(int argc, char** argv) {
  using Cub = cub::DeviceReduce;
  using std::int16_t;
  using std::int64_t;
  using std::int8_t;
  const Keyed start{-5, 7, 9};
  const int64_t seven = 7;
  Algorithms all("cub::DeviceReduce");
  all.add("Sum/i8_to_i64", reduction<int8_t>(CALL(Cub::Sum), Plus{}, int64_t{0}));
  all.add("Sum/bf16", reduction<__nv_bfloat16>(CALL(Cub::Sum), Plus{}, __nv_bfloat16(0.0F)));
  all.add("Sum/f32", reduction<float>(CALL(Cub::Sum), Plus{}, 0.0F));
  all.add_sizes("Sum/f32/inexact", float_sums);
  all.add("Reduce/struct/iterators",
          reduction<Keyed>(with_iterators(CALL(Cub::Reduce)), Merge{}, start, Merge{}, start));
  all.add("TransformReduce/i16", reduction<int16_t>(CALL(Cub::TransformReduce), AddSquare{}, seven,
                                                    Plus{}, Square{}, seven));
  all.add("Min/f16", extreme<__half, Less>(CALL(Cub::Min), __half(65504.0F)));
  all.add("Max/i16", extreme<int16_t, Greater>(CALL(Cub::Max), INT16_MIN));
  all.add("Max/i32", extreme<int, Greater>(CALL(Cub::Max), INT32_MIN));
  all.add("Min/u32", extreme<unsigned, Less>(CALL(Cub::Min), UINT32_MAX));
  all.add("ArgMinMax/f32", SINCE_3_6(both_extremes<float, false>(CALL(Cub::ArgMinMax))));
  all.add("ArgMinLastMax/i16", SINCE_3_6(both_extremes<int16_t, true>(CALL(Cub::ArgMinLastMax))));
  all.add("ArgMin/f32", SINCE_2_8(first_extreme<float, Less>(CALL(Cub::ArgMin))));
  all.add("ArgMax/i32", SINCE_2_8(first_extreme<int, Greater>(CALL(Cub::ArgMax))));
  all.add("ReduceByKey/f32+u8", by_key<float, std::uint8_t>(CALL(Cub::ReduceByKey)));
  all.add("ReduceByKey/i16+f32", by_key<int16_t, float>(CALL(Cub::ReduceByKey)));
  all.add("ReduceByKey/struct+f64/iterators",
          by_key<Keyed, double>(with_iterators(CALL(Cub::ReduceByKey))));
  // The call is older, but ignores its stream: see known defect 41.
  all.add("Sum/i8_to_i64/single_call",
          SINCE_3_3(reduction<int8_t>(SINGLE_CALL(Cub::Sum), Plus{}, int64_t{0})));
  // One adds in bins of exponents, and the other with atomics.
  all.add("Sum/f64/gpu_to_gpu", SINCE_3_3(reduction<double>(SUM_THAT_IS(gpu_to_gpu), Plus{}, 0.0)));
  all.add("Sum/f32/not_guaranteed",
          SINCE_3_3(reduction<float>(SUM_THAT_IS(not_guaranteed), Plus{}, 0.0F)));
  return all.run(argc, argv);
}
