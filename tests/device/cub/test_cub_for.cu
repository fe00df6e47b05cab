// cub::DeviceFor applies its operator once to each index or item, and to nothing else.

#include <cub/device/device_for.cuh>

#include "device/cub/calls.cuh"
#include "device/cub/iterators.cuh"

using namespace cub_test;

struct CountVisit {
  int* visits;
  __device__ void operator()(int index) const { atomicAdd(&visits[index], 1); }
};

// A second visit would show, since each adds to what is there.
struct Raise {
  HOST_DEVICE void operator()(Keyed& item) const { item.noise += item.index + 1; }
};

template <class Call>
Check bulk(Call call) {
  return [=](Trial& trial) {
    int* const visits = trial.in_place(std::vector<int>(trial.count));
    run(trial, call, trial.count, CountVisit{visits});
    trial.expect("visits", visits, std::vector<int>(trial.count, 1));
  };
}

// The functions whose name ends in N take a count, and the others an end.
template <bool TakesCount, class T>
auto limit(T* first, int count) {
  if constexpr (TakesCount) {
    return count;
  } else {
    return first + count;
  }
}

template <bool TakesCount, class Call>
Check change_each(Call call) {
  return [=](Trial& trial) {
    auto items = any_values<Keyed>(trial);
    Keyed* const data = trial.in_place(items);
    run(trial, call, data, limit<TakesCount>(data, trial.count), Raise{});
    for (Keyed& item : items) Raise{}(item);
    trial.expect("items", data, items);
  };
}

// These may load several items at once.
template <class T, bool TakesCount, class Call>
Check read_each(Call call) {
  return [=](Trial& trial) {
    const auto items = any_values<T>(trial);
    std::vector<int> counts(std::size_t{1} << (8 * sizeof(T)));
    const T* const data = trial.input(items);
    int* const visits = trial.in_place(counts);
    run(trial, call, data, limit<TakesCount>(data, trial.count), CountVisit{visits});
    for (const T item : items) ++counts[item];
    trial.expect("visits, by value", visits, counts);
  };
}

#if CUB_VERSION >= 200800
constexpr int rows = 3;
constexpr int columns = 5;
using Extents = cuda::std::extents<int, cuda::std::dynamic_extent, rows, cuda::std::dynamic_extent>;

// It does not count its visits, because of known defect 22.
struct NoteCoordinates {
  int* notes;
  HOST_DEVICE void operator()(int i, int plane, int row, int column) const {
    notes[i] = 100 * plane + 10 * row + column;
  }
};

template <class Shape, class Call>
Check coordinates(Call call, bool is_by_rows) {
  return [=](Trial& trial) {
    if (trial.count == 0) avoid_known_defect(26);
    const int planes = 1 + trial.count / (rows * columns);
    const int size = planes * rows * columns;
    std::vector<int> expected(size);
    int* const notes = trial.output<int>(expected.size());
    run(trial, call, Shape(Extents(planes, columns)), NoteCoordinates{notes});
    for (int i = 0; i < size; ++i) {
      const int plane = i / (rows * columns);
      const int row = i / columns % rows;
      const int column = i % columns;
      const int index = is_by_rows ? i : (column * rows + row) * planes + plane;
      NoteCoordinates{expected.data()}(index, plane, row, column);
    }
    trial.expect("coordinates", notes, expected);
  };
}
#endif

int main(int argc, char** argv) {
  using Cub = cub::DeviceFor;
  Algorithms all("cub::DeviceFor");
  all.add("Bulk", bulk(CALL(Cub::Bulk)));
  all.add("Bulk/single_call", bulk(SINGLE_CALL(Cub::Bulk)));
  all.add("ForEach/struct", change_each<false>(CALL(Cub::ForEach)));
  all.add("ForEachN/struct/iterators", change_each<true>(with_iterators(CALL(Cub::ForEachN))));
  all.add("ForEachCopy/u8", read_each<std::uint8_t, false>(CALL(Cub::ForEachCopy)));
  all.add("ForEachCopyN/u16", read_each<std::uint16_t, true>(CALL(Cub::ForEachCopyN)));
  all.add("ForEachInExtents", SINCE_2_8(coordinates<Extents>(CALL(Cub::ForEachInExtents), true)));
  all.add("ForEachInLayout/by_columns",
          SINCE_3_2(coordinates<cuda::std::layout_left::mapping<Extents>>(
              SINGLE_CALL(Cub::ForEachInLayout), false)));
  return all.run(argc, argv);
}
