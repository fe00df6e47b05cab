// The checks that CUB's radix sort and its two segmented sorts share, since their calls differ only
// in the arguments after the arrays.
#pragma once

#include <cub/util_type.cuh>
#include <tuple>
#include <type_traits>

#include "device/cub/calls.cuh"
#include "support/sorted.h"

namespace cub_test {

enum class Buffers : std::uint8_t { separate, swapped };

// The keys or the values of a sort.
template <class T, Buffers How>
class SortArrays {
 public:
  SortArrays(Trial& trial, std::vector<T> unsorted) : unsorted_(std::move(unsorted)) {
    T* const first = How == Buffers::swapped ? trial.in_place(unsorted_)
                                             : const_cast<T*>(trial.input(unsorted_));
    buffers_ = cub::DoubleBuffer<T>(first, trial.output<T>(trial.count));
  }

  auto arguments() {
    if constexpr (How == Buffers::swapped) {
      return std::tie(buffers_);
    } else {
      return std::tuple<const T*, T*>(buffers_.Current(), buffers_.Alternate());
    }
  }

  Column column() {
    return {unsorted_, How == Buffers::swapped ? buffers_.Current() : buffers_.Alternate()};
  }

 private:
  std::vector<T> unsorted_;
  cub::DoubleBuffer<T> buffers_;
};

// `Value` is void for keys alone. `rest(trial, order)` gives the arguments after the arrays.
template <class Key, class Value = void, Buffers How = Buffers::separate, class Call, class Rest>
Check sorting(Call call, Order order, Pattern pattern, Rest rest) {
  return [=](Trial& trial) {
    const auto run_on = [&](auto&&... tuples) {
      std::apply([&](auto&&... arguments) { run(trial, call, arguments...); },
                 std::tuple_cat(tuples..., rest(trial, order)));
    };
    SortArrays<Key, How> keys(trial, patterned<Key>(trial, trial.count, pattern));
    if constexpr (std::is_void_v<Value>) {
      run_on(keys.arguments());
      expect_sorted(trial, order, {keys.column()});
    } else {
      SortArrays<Value, How> values(trial, any_values<Value>(trial));
      run_on(keys.arguments(), values.arguments());
      expect_sorted(trial, order, {keys.column(), values.column()});
    }
  };
}

template <class Key>
std::tuple<int, int> bit_range(Order order) {
  return {order.begin_bit, std::min<int>(order.end_bit, 8 * sizeof(Key))};
}

inline auto counts_and_offsets(Trial& trial, Order /*order*/) {
  return std::tuple(trial.count, trial.segments.count(), trial.input(trial.segments.begins),
                    trial.input(trial.segments.ends));
}

}  // namespace cub_test
