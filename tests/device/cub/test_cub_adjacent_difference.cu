// cub::DeviceAdjacentDifference gives op(item, its neighbour), and copies the item that has none.

#include <cub/device/device_adjacent_difference.cuh>

#include "device/cub/calls.cuh"
#include "device/cub/iterators.cuh"

using namespace cub_test;

struct Subtract {
  template <class T>
  HOST_DEVICE T operator()(const T& item, const T& neighbour) const {
    return static_cast<T>(item - neighbour);
  }
  HOST_DEVICE Keyed operator()(const Keyed& item, const Keyed& neighbour) const {
    return {item.key, neighbour.index, item.noise - neighbour.noise};
  }
};

constexpr int left = -1;
constexpr int right = 1;

template <class T>
std::vector<T> differences(const std::vector<T>& values, int side) {
  std::vector<T> results = values;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (i + side < values.size()) results[i] = Subtract{}(values[i], values[i + side]);
  }
  return results;
}

template <class T, class Call>
Check copying(Call call, int side) {
  return [=](Trial& trial) {
    const auto values = exact_terms<T>(trial);
    T* const results = trial.output<T>(trial.count);
    run(trial, call, trial.input(values), results, trial.count, Subtract{});
    trial.expect("differences", results, differences(values, side));
  };
}

template <class T, class Call>
Check in_place(Call call, int side) {
  return [=](Trial& trial) {
    const auto values = exact_terms<T>(trial);
    T* const data = trial.in_place(values);
    run(trial, call, data, trial.count, Subtract{});
    trial.expect("differences", data, differences(values, side));
  };
}

int main(int argc, char** argv) {
  using Cub = cub::DeviceAdjacentDifference;
  Algorithms all("cub::DeviceAdjacentDifference");
  all.add("SubtractLeftCopy/i8", copying<std::int8_t>(CALL(Cub::SubtractLeftCopy), left));
  all.add("SubtractLeftCopy/f16", copying<__half>(CALL(Cub::SubtractLeftCopy), left));
  all.add("SubtractRightCopy/struct/iterators",
          copying<Keyed>(with_iterators(CALL(Cub::SubtractRightCopy)), right));
  all.add("SubtractLeft/u64", in_place<std::uint64_t>(CALL(Cub::SubtractLeft), left));
  all.add("SubtractRight/f32", in_place<float>(CALL(Cub::SubtractRight), right));
  all.add("SubtractLeftCopy/i8/single_call",
          SINCE_3_4(copying<std::int8_t>(SINGLE_CALL(Cub::SubtractLeftCopy), left)));
  return all.run(argc, argv);
}
