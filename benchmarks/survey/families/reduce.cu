// The reductions, beside cub::DeviceReduce.

#include <thrust/iterator/transform_iterator.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cub/device/device_reduce.cuh>
#include <cuda/std/functional>
#include <string>

#include "../data.cuh"
#include "../families.h"
#include "../forms.cuh"
#include "warpbook/device/arg_extremes.cuh"
#include "warpbook/device/exact_sum.cuh"
#include "warpbook/device/reduce.cuh"

namespace survey {
namespace {

template <class Input, class Result>
void add_sum_peer(Trial& trial, Input values, Result* sum) {
  trial.add_peer("DeviceReduce::Sum", [=, &trial](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::Sum(scratch, bytes, values, sum, trial.drawn.size, trial.stream);
  });
}

template <class T, class Result, Form Kind>
void set_up_sum(Trial& trial) {
  const auto values = input_as<Kind>(make_addends<T>(trial));
  const Outputs<Result> sum(trial, 1);
  trial.set_ours(warpbook::reduce_scratch_bytes(),
                 [=, count = count_as<Kind>(trial)](auto&&... scratch) {
                   return warpbook::reduce(values, count, sum.ours, warpbook::Sum{}, scratch...);
                 });
  add_sum_peer(trial, values, sum.peers);
  check_by_first_peer(trial, sum);
}

template <class T, Form Kind>
void set_up_max(Trial& trial) {
  const auto values = input_as<Kind>(make_values<T>(trial));
  const Outputs<T> max(trial, 1);
  trial.set_ours(warpbook::reduce_scratch_bytes(),
                 [=, count = count_as<Kind>(trial)](auto&&... scratch) {
                   return warpbook::reduce(values, count, max.ours, warpbook::Max{}, scratch...);
                 });
  trial.add_peer("DeviceReduce::Max", [=, &trial](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::Max(scratch, bytes, values, max.peers, trial.drawn.size,
                                  trial.stream);
  });
  check_by_first_peer(trial, max);
}

// A small group-by in one pass: a sum of each column for each group.

struct Row {
  int fields[4];
};

struct RandomRows {
  bench::SmallIntegers small;

  __device__ Row operator()(std::uint64_t row) const {
    return {{small(4 * row) + 3, small(4 * row + 1), small(4 * row + 2), small(4 * row + 3)}};
  }
};

template <int Groups, int Columns>
struct GroupSums {
  double sums[Groups * Columns];

  struct Add {
    __host__ __device__ GroupSums operator()(GroupSums a, const GroupSums& b) const {
      for (int i = 0; i < Groups * Columns; ++i) a.sums[i] += b.sums[i];
      return a;
    }
  };

  struct OfRow {
    __host__ __device__ GroupSums operator()(const Row& row) const {
      const auto [group, a, b, c] = row.fields;
      const int columns[] = {1, a, b, c, a * b};
      GroupSums one{};
      for (int i = 0; i < Groups * Columns; ++i) {
        one.sums[i] = group % Groups == i / Columns ? columns[i % Columns] : 0;
      }
      return one;
    }
  };
};

template <class Sums>
void set_up_wide(Trial& trial) {
  const Row* const rows = trial.input<Row>(RandomRows{{trial.drawn.seed}});
  const int count = trial.drawn.size;
  const Outputs<Sums> sums(trial, 1);
  trial.set_ours(warpbook::reduce_scratch_bytes(), [=](auto&&... scratch) {
    return warpbook::reduce(thrust::make_transform_iterator(rows, typename Sums::OfRow{}), count,
                            sums.ours, typename Sums::Add{}, Sums{}, scratch...);
  });
  trial.add_peer("DeviceReduce::TransformReduce", [=, &trial](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::TransformReduce(scratch, bytes, rows, sums.peers, count,
                                              typename Sums::Add{}, typename Sums::OfRow{}, Sums{},
                                              trial.stream);
  });
  check_by_first_peer(trial, sums);
}

template <class T, bool IsMax, Form Kind>
void set_up_arg_extreme(Trial& trial) {
  const auto values = input_as<Kind>(make_values<T>(trial));
  const Outputs<std::int64_t> index(trial, 1);
  trial.set_ours(warpbook::arg_extremes_scratch_bytes(),
                 [=, count = count_as<Kind>(trial)](auto&&... scratch) {
                   if constexpr (IsMax) {
                     return warpbook::argmax(values, count, index.ours, scratch...);
                   } else {
                     return warpbook::argmin(values, count, index.ours, scratch...);
                   }
                 });
  const auto find = [=, &trial](void* scratch, std::size_t& bytes, auto*... results) {
    const int count = trial.drawn.size;
    if constexpr (IsMax) {
      return cub::DeviceReduce::ArgMax(scratch, bytes, values, results..., count, trial.stream);
    } else {
      return cub::DeviceReduce::ArgMin(scratch, bytes, values, results..., count, trial.stream);
    }
  };
  const char* const name = IsMax ? "DeviceReduce::ArgMax" : "DeviceReduce::ArgMin";
#if CUB_VERSION >= 200800
  trial.add_peer(name, [=, extreme = trial.array<T>(1)](void* scratch, std::size_t& bytes) {
    return find(scratch, bytes, extreme, index.peers);
  });
  check_by_first_peer(trial, index);
#else
  auto* const pair = trial.array<cub::KeyValuePair<int, T>>(1);
  trial.add_peer(name,
                 [=](void* scratch, std::size_t& bytes) { return find(scratch, bytes, pair); });
  trial.check = [=, &trial] {
    trial.run(trial.peers.front().call);
    test_util::expect_equal<std::int64_t>("the index", trial.read(index.ours),
                                          trial.read(pair).key);
  };
#endif
}

// The values are multiples of 2^-60 and under 2^10, so each is two whole numbers of 35 bits. 2^26
// of those add exactly in 64 bits.
struct FixedPointSum {
  unsigned long long high;
  unsigned long long low;
};

template <class Float>
__global__ void add_as_integers(const Float* values, int count, FixedPointSum* sum) {
  long long high = 0;
  long long low = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    const double scaled = values[i] * 0x1p25;
    high += static_cast<long long>(floor(scaled));
    low += static_cast<long long>((scaled - floor(scaled)) * 0x1p35);
  }
  if (high != 0) atomicAdd(&sum->high, high);
  if (low != 0) atomicAdd(&sum->low, low);
}

// The peer is the plain sum, which rounds at every step.
template <class Float, Form Kind>
void set_up_exact_sum(Trial& trial) {
  const Float* const array = make_values<Float>(trial);
  const auto values = input_as<Kind>(array);
  const Outputs<Float> sum(trial, 1);
  trial.set_ours(warpbook::exact_sum_scratch_bytes(),
                 [=, count = count_as<Kind>(trial)](auto&&... scratch) {
                   return warpbook::exact_sum(values, count, sum.ours, scratch...);
                 });
  add_sum_peer(trial, values, sum.peers);
  trial.check = [=, &trial] {
    auto* const on_device = trial.array<FixedPointSum>(1);
    WARPBOOK_CHECK(cudaMemsetAsync(on_device, 0, sizeof(FixedPointSum), trial.stream));
    add_as_integers<<<256, 512, 0, trial.stream>>>(array, trial.drawn.size, on_device);
    WARPBOOK_CHECK(cudaGetLastError());
    const auto [high, low] = trial.read(on_device);
    const __int128_t exact = __int128_t{static_cast<long long>(high)} * (1LL << 35U) + low;
    test_util::expect_equal("the sum", trial.read(sum.ours),
                            std::ldexp(static_cast<Float>(exact), -60));
  };
}

template <class T, class Result = T, Form Kind = Form::pointer>
Variant sum(const std::string& type) {
  return variant_of<Kind, T>("reduce_sum", type, 0, set_up_sum<T, Result, Kind>);
}

template <class T, Form Kind = Form::pointer>
Variant max(const std::string& type) {
  return variant_of<Kind, T>("reduce_max", type, Field::distribution, set_up_max<T, Kind>);
}

template <class Sums>
Variant wide() {
  return {"reduce_wide", test_util::concat(sizeof(Sums), "_bytes"), sizeof(Row), 0,
          set_up_wide<Sums>};
}

template <class T, bool IsMax, Form Kind = Form::pointer>
Variant arg_extreme(const std::string& type) {
  return variant_of<Kind, T>(IsMax ? "argmax" : "argmin", type, Field::distribution,
                             set_up_arg_extreme<T, IsMax, Kind>);
}

template <class Float, Form Kind = Form::pointer>
Variant exact_sum(const std::string& type) {
  return variant_of<Kind, Float>("exact_sum", type, Field::distribution,
                                 set_up_exact_sum<Float, Kind>);
}

}  // namespace

Variants reduce_variants() {
  return {sum<float>("f32"),
          sum<std::int8_t, std::int64_t>("i8_to_i64"),
          sum<std::int32_t, std::int32_t, Form::iterator>("i32"),
          sum<double, double, Form::device_count>("f64"),
          max<float>("f32"),
          max<std::uint8_t>("u8"),
          max<std::int64_t, Form::device_count>("i64"),
          wide<GroupSums<2, 4>>(),
          wide<GroupSums<6, 5>>(),
          arg_extreme<float, true>("f32"),
          arg_extreme<std::int64_t, true, Form::device_count>("i64"),
          arg_extreme<std::uint16_t, false>("u16"),
          arg_extreme<std::int32_t, false, Form::iterator>("i32"),
          exact_sum<float>("f32"),
          exact_sum<double>("f64"),
          exact_sum<float, Form::device_count>("f32")};
}

}  // namespace survey
