// cub::DeviceMemcpy and cub::DeviceCopy move each buffer whole, between any two alignments, and
// write nothing between the buffers.

#include <algorithm>
#include <cub/device/device_copy.cuh>
#include <cub/device/device_memcpy.cuh>

#include "device/cub/calls.cuh"

using namespace cub_test;

// Each segment is a buffer. They are laid out again from the last to the first, one item apart.
template <class T, class Call>
Check batched(Call call) {
  return [=](Trial& trial) {
    const auto values = any_values<T>(trial);
    const int count = trial.segments.count();
    T* const source = const_cast<T*>(trial.input(values));  // CCCL 2.7 refuses a const source.
    T* const destination = trial.output<T>(trial.count + count);
    std::vector<T> expected = trial.before(destination);
    std::vector<T*> from(count);
    std::vector<T*> to(count);
    std::vector<int> sizes(count);
    for (int s = count - 1, next = 0; s >= 0; --s) {
      const int begin = trial.segments.begins[s];
      const int length = trial.segments.ends[s] - begin;
      from[s] = source + begin;
      to[s] = destination + next;
      sizes[s] = length;
      std::copy_n(values.begin() + begin, length, expected.begin() + next);
      next += length + 1;
    }
    run(trial, call, trial.input(from), trial.input(to), trial.input(sizes), count);
    trial.expect("copies", destination, expected);
  };
}

#if CUB_VERSION >= 300200
// From a matrix stored by rows to one in `Layout`.
template <class T, class Layout>
void copy_matrix(Trial& trial) {
  if (trial.count == 0) avoid_known_defect(26);
  using Extents = cuda::std::dextents<int, 2>;
  constexpr int columns = 3;
  const Extents extents(trial.count, columns);
  const auto values = patterned<T>(trial, trial.count * columns, Pattern::any);
  T* const copy = trial.output<T>(values.size());
  run(trial, CALL(cub::DeviceCopy::Copy),
      cuda::std::mdspan<const T, Extents>(trial.input(values), extents),
      cuda::std::mdspan<T, Extents, Layout>(copy, extents));

  constexpr bool is_by_columns = std::is_same_v<Layout, cuda::std::layout_left>;
  std::vector<T> expected(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    expected[is_by_columns ? i % columns * trial.count + i / columns : i] = values[i];
  }
  trial.expect("the matrix", copy, expected);
}
#endif

int main(int argc, char** argv) {
  using Memcpy = cub::DeviceMemcpy;
  using Copy = cub::DeviceCopy;
  Algorithms all("cub::DeviceMemcpy and cub::DeviceCopy");
  all.add_segmented("Memcpy::Batched/u8", batched<std::uint8_t>(CALL(Memcpy::Batched)));
  all.add_segmented("Memcpy::Batched/u8/single_call",
                    SINCE_3_4(batched<std::uint8_t>(SINGLE_CALL(Memcpy::Batched))));
  all.add_segmented("Copy::Batched/struct", batched<Keyed>(CALL(Copy::Batched)));
  all.add_segmented("Copy::Batched/struct/single_call",
                    SINCE_3_4(batched<Keyed>(SINGLE_CALL(Copy::Batched))));
  all.add("Copy::Copy/f16/same_layout", SINCE_3_2(copy_matrix<__half, cuda::std::layout_right>));
  all.add("Copy::Copy/f64/transposed", SINCE_3_2(copy_matrix<double, cuda::std::layout_left>));
  return all.run(argc, argv);
}
