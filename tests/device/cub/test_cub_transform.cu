// cub::DeviceTransform writes op(items...) for each position, from inputs of any size and
// alignment.

#include "device/cub/calls.cuh"

#if CUB_VERSION >= 200800
#include <cub/device/device_transform.cuh>
#include <cuda/std/tuple>

#include "device/cub/iterators.cuh"

using Cub = cub::DeviceTransform;
#endif

using namespace cub_test;

struct Scramble {
  HOST_DEVICE std::uint64_t operator()(std::uint64_t wide, std::int8_t narrow) const {
    return 3 * wide + narrow;
  }
  HOST_DEVICE Keyed operator()(const Keyed& item) const {
    return {item.key, item.noise, item.index};
  }
  HOST_DEVICE __half operator()(__half value) const {
    __half_raw bits = value;
    bits.x ^= 0x8001U;
    return bits;
  }
};

template <class T, class Call, class... Predicate>
Check one_input(Call call, Predicate... is_wanted) {
  return [=](Trial& trial) {
    const auto values = any_values<T>(trial);
    const auto [in, out] = trial.input_and_output(values);
    run(trial, call, in, out, trial.count, is_wanted..., Scramble{});
    auto expected = trial.before(out);
    for (int i = 0; i < trial.count; ++i) {
      if ((is_wanted(values[i]) && ...)) expected[i] = Scramble{}(values[i]);
    }
    trial.expect("results", out, expected);
  };
}

#if CUB_VERSION >= 200800
void two_inputs(Trial& trial) {
  auto wide = any_values<std::uint64_t>(trial);
  const auto narrow = any_values<std::int8_t>(trial);
  const auto [in, out] = trial.input_and_output(wide);
  run(trial, CALL(Cub::Transform), cuda::std::tuple(in, trial.input(narrow)), out, trial.count,
      Scramble{});
  for (int i = 0; i < trial.count; ++i) wide[i] = Scramble{}(wide[i], narrow[i]);
  trial.expect("results", out, wide);
}

struct IndexByAddress {
  const float* first;
  HOST_DEVICE int operator()(const float& item) const { return &item - first; }
};

void stable_addresses(Trial& trial) {
  const float* const in = trial.input(any_values<float>(trial));
  int* const out = trial.output<int>(trial.count);
  run(trial, CALL(Cub::TransformStableArgumentAddresses), in, out, trial.count, IndexByAddress{in});
  trial.expect("indices", out, indices(trial.count));
}
#endif

struct Constant {
  HOST_DEVICE std::int8_t operator()() const { return -7; }
};

template <class T, class Call, class Source>
Check no_input(Call call, Source source, T value) {
  return [=](Trial& trial) {
    T* const out = trial.output<T>(trial.count);
    run(trial, call, out, trial.count, source);
    trial.expect("results", out, std::vector<T>(trial.count, value));
  };
}

int main(int argc, char** argv) {
  Algorithms all("cub::DeviceTransform");
  all.add("Transform/f16", SINCE_2_8(one_input<__half>(CALL(Cub::Transform))));
  all.add("Transform/struct", SINCE_2_8(one_input<Keyed>(CALL(Cub::Transform))));
  all.add("Transform/struct/iterators",
          SINCE_2_8(one_input<Keyed>(with_iterators(CALL(Cub::Transform)))));
  all.add("Transform/u64+i8", SINCE_2_8(two_inputs));
  all.add("Transform/f16/single_call", SINCE_2_8(one_input<__half>(SINGLE_CALL(Cub::Transform))));
  all.add("TransformStableArgumentAddresses/f32", SINCE_2_8(stable_addresses));
  all.add("TransformIf/f16", SINCE_3_2(one_input<__half>(CALL(Cub::TransformIf), IsChosen{128})));
  all.add("Generate/i8", SINCE_3_2(no_input<std::int8_t>(CALL(Cub::Generate), Constant{}, -7)));
  all.add("Fill/f64", SINCE_3_2(no_input(CALL(Cub::Fill), -0.0, -0.0)));
  return all.run(argc, argv);
}
