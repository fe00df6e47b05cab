// cub::DeviceTopK and cub::DeviceBatchedTopK give the k best keys, in any order. Any of the keys
// that tie for the last place may be chosen, but each only once, and with its own value.

#include <algorithm>

#include "device/cub/top_k.cuh"
#include "support/sorted.h"

#if CUB_VERSION >= 300500
#include <cub/device/device_batched_topk.cuh>
#endif

using namespace cub_test;

// The keys and values of several rows. A key's value is its index, and a row has k result slots.
template <class Key>
struct Rows {
  Segments segments;
  int k;
  std::vector<Key> keys;
  const Key* keys_in;
  const int* values_in;
  Key* keys_out;
  int* values_out;

  Rows(Trial& trial, const Setup& shape, int wanted)
      : segments(shape.segments),
        k(wanted),
        keys(patterned<Key>(trial, shape.count, Pattern::ordered)),
        keys_in(trial.input(keys)),
        values_in(trial.input(indices(shape.count))),
        keys_out(trial.output<Key>(segments.begins.size() * k)),
        values_out(trial.output<int>(segments.begins.size() * k)) {}

  void expect_best(const Trial& trial, Order order, bool has_values) const {
    const auto chosen = trial.after(keys_out);
    const auto sources = trial.after(values_out);
    auto expected_sources = trial.before(values_out);  // A slot past the row's length stays so.
    auto actual = chosen;
    auto expected = trial.before(keys_out);
    std::vector<bool> is_taken(keys.size());
    int strangers = 0;
    for (int s = 0; s < segments.count(); ++s) {
      const int begin = segments.begins[s];
      const int length = segments.ends[s] - begin;
      const int filled = std::min(k, length);
      const auto best = stable_order(keys.data() + begin, length, format_of<Key>(), order);
      const int first_slot = s * k;
      const auto ranked = stable_order(chosen.data() + first_slot, filled, format_of<Key>(), order);
      for (int i = 0; i < filled; ++i) {
        const int slot = first_slot + i;
        actual[slot] = chosen[first_slot + ranked[i]];
        expected[slot] =
            actual[slot] == keys[begin + best[i]] ? actual[slot] : keys[begin + best[i]];
        const int source = sources[slot];
        if (has_values) expected_sources[slot] = source;
        if (source < begin || source >= begin + length || is_taken[source] ||
            !(keys[source] == chosen[slot])) {
          ++strangers;
        } else {
          is_taken[source] = true;
        }
      }
    }
    expect_same("the best keys, once sorted", actual, expected);
    expect_same("unused slots for values", sources, expected_sources);
    if (has_values) expect_number("values that are repeated or not their key's", strangers, 0);
  }

  // For a call that sorts its results, and of tied keys chooses the first.
  void expect_sorted_and_earliest(const Trial& trial, Order order) const {
    auto sources = trial.after(values_out);
    auto expected_sources = sources;
    auto expected_keys = trial.before(keys_out);
    for (int s = 0; s < segments.count(); ++s) {
      const int begin = segments.begins[s];
      const int length = segments.ends[s] - begin;
      const int filled = std::min(k, length);
      const auto best = stable_order(keys.data() + begin, length, format_of<Key>(), order);
      for (int i = 0; i < filled; ++i) {
        expected_keys[s * k + i] = keys[begin + best[i]];
        expected_sources[s * k + i] = begin + best[i];
      }
      for (auto* each : {&sources, &expected_sources}) {
        const auto first = each->begin() + std::ptrdiff_t{s} * k;
        std::sort(first, first + filled);
      }
    }
    trial.expect("the best keys, in order", keys_out, expected_keys);
    expect_same("the chosen positions, once sorted", sources, expected_sources);
  }
};

// A k past the count is cut to the count.
template <class Key, bool HasValues, class Call>
Check top_k(Call call, Order order) {
  return [=](Trial& trial) {
    avoid_race_in_top_k();
    if (trial.count == 0) avoid_known_defect(37);
    const int k = trial.pick({1, 50, 2048, trial.count / 2}, {0, trial.count, trial.count + 1});
    const Rows<Key> row(trial, trial, k);
    if constexpr (HasValues) {
      run(trial, call, row.keys_in, row.keys_out, row.values_in, row.values_out, trial.count,
          row.k);
    } else {
      run(trial, call, row.keys_in, row.keys_out, trial.count, row.k);
    }
    row.expect_best(trial, order, HasValues);
  };
}

#if CUB_VERSION >= 300500
template <class T>
auto row_starts(Trial& trial, T* first, const std::vector<int>& offsets) {
  std::vector<T*> starts(offsets.size());
  for (std::size_t i = 0; i < offsets.size(); ++i) starts[i] = first + offsets[i];
  return trial.input(starts);
}

// The trial's items are cut into rows of random lengths. Before CCCL 3.6 they must be short.
template <class Key, bool HasValues, int Longest = 1024, class Call>
Check batched(Call call, Order order) {
  return [=](Trial& trial) {
    if (trial.count == 0) avoid_known_defect(37);
    constexpr int most = 64;
    std::vector<int> lengths;
    for (int left = trial.count; left > 0; left -= lengths.back()) {
      const int choices[] = {0, 1 + trial.random_below(most), trial.random_below(Longest), Longest};
      lengths.push_back(std::min(left, choices[trial.random_below(4)]));
    }
    const Rows<Key> rows(trial, Setup::segmented(lengths, 0), 1 + trial.random_below(most));
    std::vector<int> slots = indices(rows.segments.count());
    for (int& slot : slots) slot *= rows.k;

    namespace args = cuda::args;
    const args::deferred_sequence sizes{trial.input(lengths), args::bounds<0, Longest>()};
    const args::immediate k{rows.k, args::bounds<1, most>()};
    const auto keys_in = row_starts(trial, rows.keys_in, rows.segments.begins);
    const auto keys_out = row_starts(trial, rows.keys_out, slots);
    if constexpr (HasValues) {
      run(trial, call, keys_in, keys_out, row_starts(trial, rows.values_in, rows.segments.begins),
          row_starts(trial, rows.values_out, slots), sizes, k, rows.segments.count());
    } else {
      run(trial, call, keys_in, keys_out, sizes, k, rows.segments.count());
    }
    rows.expect_best(trial, order, HasValues);
    if (order.is_stable) rows.expect_sorted_and_earliest(trial, order);
  };
}

auto with_any_ties(cudaStream_t stream) {
  return in_any_order(stream, cuda::execution::tie_break::unspecified);
}
#endif

#if CUB_VERSION >= 300600
// Long rows and a rule for ties need clusters. CUB refuses them without, when the call is made.
auto long_sorted_rows() {
  return [](void* scratch, std::size_t& bytes, cudaStream_t stream, auto&&... arguments) {
    namespace execution = cuda::execution;
    const cudaError_t status = cub::DeviceBatchedTopK::MaxPairs(
        scratch, bytes, arguments...,
        requiring(stream, execution::determinism::gpu_to_gpu,
                  execution::tie_break::prefer_smaller_index, execution::output_ordering::sorted));
    if (status == cudaErrorNotSupported)
      cannot_run("needs a GPU of sm_90 or later, and a build for it");
    return status;
  };
}
#endif

#define TOP_K(function) CALL_WITH(in_any_order(stream), cub::DeviceTopK::function)
#define BATCHED(function) CALL_WITH(with_any_ties(stream), cub::DeviceBatchedTopK::function)

int main(int argc, char** argv) {
  using std::int8_t;
  Algorithms all("cub::DeviceTopK and cub::DeviceBatchedTopK");
  all.add("TopK::MaxKeys/i8", SINCE_3_2(top_k<int8_t, false>(TOP_K(MaxKeys), descending)));
  all.add("TopK::MinKeys/f64", SINCE_3_2(top_k<double, false>(TOP_K(MinKeys), ascending)));
  all.add("TopK::MaxPairs/bf16",
          SINCE_3_2(top_k<__nv_bfloat16, true>(TOP_K(MaxPairs), descending)));
  all.add("TopK::MinPairs/f32", SINCE_3_2(top_k<float, true>(TOP_K(MinPairs), ascending)));
  all.add("TopK::MaxKeys/i8/single_call",
          SINCE_3_4(top_k<int8_t, false>(
              SINGLE_CALL_WITH(in_any_order(stream), cub::DeviceTopK::MaxKeys), descending)));
  all.add("BatchedTopK::MaxKeys/f16",
          SINCE_3_5(batched<__half, false>(BATCHED(MaxKeys), descending)));
  all.add("BatchedTopK::MinKeys/i64",
          SINCE_3_5(batched<std::int64_t, false>(BATCHED(MinKeys), ascending)));
  all.add("BatchedTopK::MaxPairs/f32",
          SINCE_3_5(batched<float, true>(BATCHED(MaxPairs), descending)));
  all.add("BatchedTopK::MinPairs/i8",
          SINCE_3_5(batched<int8_t, true>(BATCHED(MinPairs), ascending)));
  all.add(
      "BatchedTopK::MaxKeys/f16/single_call",
      SINCE_3_5(batched<__half, false>(
          SINGLE_CALL_WITH(with_any_ties(stream), cub::DeviceBatchedTopK::MaxKeys), descending)));
  all.add_sizes("BatchedTopK::MaxPairs/i32/long_sorted",
                SINCE_3_6(batched<int, true, 200000>(long_sorted_rows(), stable_descending)));
  return all.run(argc, argv);
}
