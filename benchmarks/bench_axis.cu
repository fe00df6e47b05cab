// Measures warpbook's scans and reductions along an axis, and over strided rows. CUB has neither,
// so each is timed beside its memory limit: a copy with the same traffic. time_pytorch.py adds
// PyTorch.

#include <cuda_fp16.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "benchmark_program.cuh"
#include "device_arrays.cuh"
#include "test_util.h"
#include "warpbook/device/arg_extremes.cuh"
#include "warpbook/device/scan.cuh"
#include "warpbook/device/segmented_reduce.cuh"

using test_util::DeviceBuffer;
using warpbook::Axis;
using warpbook::EqualRows;

// Where the items of either shape lie.
struct Items {
  std::uint64_t length;
  std::uint64_t inner;
  std::uint64_t stride;
  std::uint64_t count;

  Items(const Axis& axis)
      : length(axis.length()),
        inner(axis.inner()),
        stride(length * inner),
        count(axis.item_bound()) {}
  Items(const EqualRows& rows)
      : length(rows.length()),
        inner(1),
        stride(rows.stride()),
        count(rows.segment_bound() * length) {}

  [[nodiscard]] __device__ std::uint64_t position(std::uint64_t item) const {
    return item / inner % length;
  }
  [[nodiscard]] __device__ std::uint64_t segment(std::uint64_t item) const {
    return item / (length * inner) * inner + item % inner;
  }
  [[nodiscard]] __device__ std::uint64_t index(std::uint64_t item) const {
    return item / (length * inner) * stride + item % (length * inner);
  }
};

// Whole numbers, whose running sums stay small enough to be exact even in 16 bits. Each is the
// difference of two neighbours in a column.
struct Differences {
  Items items;
  bench::SmallIntegers sums;

  __device__ int operator()(std::uint64_t index) const {
    return sums(index) - (index % items.stride < items.inner ? 0 : sums(index - items.inner));
  }
};

template <class IsRight>
__global__ void count_wrong(std::uint64_t count, IsRight is_right, unsigned* wrong) {
  const std::uint64_t item = std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (item < count && !is_right(item)) atomicAdd(wrong, 1);
}

// Checks each item after one call, and then times it.
template <class IsRight>
void race_copy(benchmark::State& state, bench::Race& race, const Items& items, std::size_t bytes,
               IsRight is_right, const bench::Race::Work& ours) {
  const DeviceBuffer<unsigned> wrong(std::vector<unsigned>{0});
  ours();
  count_wrong<<<items.count / 256 + 1, 256, 0, race.stream()>>>(items.count, is_right,
                                                                wrong.data());
  WARPBOOK_CHECK(cudaGetLastError());
  WARPBOOK_CHECK(cudaStreamSynchronize(race.stream()));
  test_util::expect_equal("items with a wrong result", wrong.to_host().front(), 0U);

  const DeviceBuffer<std::byte> from(bytes / 2);
  const DeviceBuffer<std::byte> to(bytes / 2);
  race.run(state, bytes, ours, [&] {
    WARPBOOK_CHECK(cudaMemcpyAsync(to.data(), from.data(), to.bytes(), cudaMemcpyDeviceToDevice,
                                   race.stream()));
  });
}

template <class T>
struct IsRunningSum {
  Differences input;
  const T* sums;

  __device__ bool operator()(std::uint64_t item) const {
    const std::uint64_t index = input.items.index(item);
    return sums[index] == static_cast<T>(input.sums(index));
  }
};

template <class T, class Shape>
void race_scan(benchmark::State& state, bench::Race& race, const Shape& shape, std::uint64_t seed) {
  const Differences input{shape, {seed}};
  const auto values = bench::make_array<T>(shape.item_bound(), input);
  const DeviceBuffer<T> sums(values.size());
  warpbook::Workspace workspace(race.stream());
  race_copy(state, race, shape, 2 * sizeof(T) * input.items.count,
            IsRunningSum<T>{input, sums.data()}, [&] {
              WARPBOOK_CHECK(warpbook::inclusive_scan(values.data(), shape, sums.data(),
                                                      warpbook::Sum{}, workspace));
            });
}

template <class T>
struct IsSum {
  Differences input;
  const T* sums;

  __device__ bool operator()(std::uint64_t item) const {
    const Items& items = input.items;
    return items.position(item) + 1 < items.length ||
           sums[items.segment(item)] == static_cast<T>(input.sums(items.index(item)));
  }
};

template <class T, class Shape>
void race_sum(benchmark::State& state, bench::Race& race, const Shape& shape, std::uint64_t seed) {
  const Differences input{shape, {seed}};
  const auto values = bench::make_array<T>(shape.item_bound(), input);
  const DeviceBuffer<T> sums(shape.segment_bound());
  warpbook::Workspace workspace(race.stream());
  race_copy(state, race, shape, sizeof(T) * input.items.count + sums.bytes(),
            IsSum<T>{input, sums.data()}, [&] {
              WARPBOOK_CHECK(warpbook::segmented_reduce(values.data(), shape, sums.data(),
                                                        warpbook::Sum{}, workspace));
            });
}

struct LosesToArgmax {
  Items items;
  const float* values;
  const std::int64_t* indices;

  __device__ bool operator()(std::uint64_t item) const {
    const std::uint64_t own = items.position(item);
    const std::uint64_t best = indices[items.segment(item)];
    if (best >= items.length) return false;
    const float value = values[items.index(item)];
    const float greatest = values[items.index(item) + (best - own) * items.inner];
    return own < best ? value < greatest : value <= greatest;
  }
};

void race_argmax(benchmark::State& state, bench::Race& race, const Axis& axis, std::uint64_t seed) {
  const auto values = bench::make_array<float>(axis.item_bound(), bench::Normal{seed});
  const DeviceBuffer<std::int64_t> indices(axis.segment_bound());
  warpbook::Workspace workspace(race.stream());
  race_copy(state, race, axis, values.bytes() + indices.bytes(),
            LosesToArgmax{axis, values.data(), indices.data()}, [&] {
              WARPBOOK_CHECK(warpbook::argmax(values.data(), axis, indices.data(), workspace));
            });
}

// The map h -> a * h + b.
struct Step {
  float a;
  float b;
};

struct ReadStep {
  const float* a;
  const float* b;

  __device__ Step operator()(std::int64_t index) const { return {a[index], b[index]}; }
};

struct ComposeSteps {
  __device__ Step operator()(Step first, Step then) const {
    return {then.a * first.a, then.a * first.b + then.b};
  }
};

struct StateAfter {
  __device__ float operator()(Step step) const { return step.b; }
};

struct Signs {
  std::uint64_t seed;

  __device__ int operator()(std::uint64_t index) const {
    return test_util::random_word(seed, index) % 2 == 0 ? 1 : -1;
  }
};

struct FollowsRecurrence {
  Items items;
  ReadStep steps;
  const float* h;

  __device__ bool operator()(std::uint64_t item) const {
    const float before = items.position(item) == 0 ? 0 : h[item - items.inner];
    return h[item] == steps.a[item] * before + steps.b[item];
  }
};

void race_recurrence(benchmark::State& state, bench::Race& race, const Axis& axis,
                     std::uint64_t seed) {
  const auto a = bench::make_array<float>(axis.item_bound(), Signs{~seed});
  const auto b = bench::make_array<float>(a.size(), bench::SmallIntegers{seed});
  const DeviceBuffer<float> h(a.size());
  const ReadStep steps{a.data(), b.data()};
  warpbook::Workspace workspace(race.stream());
  race_copy(state, race, axis, 3 * a.bytes(), FollowsRecurrence{axis, steps, h.data()}, [&] {
    WARPBOOK_CHECK(warpbook::inclusive_scan(
        thrust::make_transform_iterator(thrust::counting_iterator<std::int64_t>(0), steps), axis,
        thrust::make_transform_output_iterator(h.data(), StateAfter{}), ComposeSteps{}, workspace));
  });
}

std::string size_of(const Axis& axis) {
  return test_util::concat(axis.outer(), 'x', axis.length(), 'x', axis.inner());
}

std::string size_of(const EqualRows& rows) {
  return test_util::concat(rows.segment_bound(), 'x', rows.length(), 'x', rows.stride());
}

int main(int argc, char** argv) {
  std::vector<bench::Case> cases;
  const auto add = [&](const std::string& kind, const auto& shape, auto run) {
    cases.push_back({kind + '/' + size_of(shape),
                     [=](benchmark::State& state, bench::Race& race, std::uint64_t seed) {
                       if (bench::fits_in_memory(state, 32.0 * shape.item_bound())) {
                         run(state, race, shape, seed);
                       }
                     }});
  };
  const Axis main_axes[] = {{1, 1048576, 2}, {1, 1048576, 64}, {1, 65536, 1024}, {1, 8192, 8192},
                            {8, 4096, 2048}, {1, 64, 1048576}, {512, 128256, 1}, {524288, 128, 1}};
  for (const Axis& axis : main_axes) {
    add("scan_axis/f32", axis, race_scan<float, Axis>);
    add("scan_axis/f16", axis, race_scan<__half, Axis>);
    add("scan_axis/f64", axis, race_scan<double, Axis>);
    add("sum_axis/f32", axis, race_sum<float, Axis>);
    add("sum_axis/f16", axis, race_sum<__half, Axis>);
    add("sum_axis/f64", axis, race_sum<double, Axis>);
    add("argmax_axis/f32", axis, race_argmax);
  }
  const Axis other_axes[] = {{1, 1 << 26, 1},  {1, 1 << 24, 1},  {1, 22000001, 3}, {1, 2000003, 33},
                             {1, 1000003, 65}, {3, 20011, 1001}, {1, 4099, 4099},  {1, 2, 30000001},
                             {1, 35, 2000003}, {1, 300, 200003}, {100, 700, 900},  {1000000, 20, 3},
                             {5000000, 4, 3},  {50000, 40, 30},  {7000, 9001, 1},  {15000, 4300, 1},
                             {2000000, 32, 1}, {2000000, 34, 1}, {30000000, 2, 1}, {64, 50257, 6}};
  for (const Axis& axis : other_axes) {
    add("scan_axis/f32", axis, race_scan<float, Axis>);
    add("sum_axis/f32", axis, race_sum<float, Axis>);
  }
  add("recurrence/f32", Axis(8, 4096, 2048), race_recurrence);
  add("recurrence/f32", Axis(1, 65536, 256), race_recurrence);
  for (const std::uint64_t length : {100, 1000, 50257}) {
    for (const std::uint64_t stride : {length, length + 1, (length / 64 + 1) * 64, 3 * length}) {
      const EqualRows rows((1 << 26) / length, length, stride);
      add("scan_rows/f32", rows, race_scan<float, EqualRows>);
      add("sum_rows/f32", rows, race_sum<float, EqualRows>);
    }
  }
  return bench::run_cases(argc, argv, "Measures warpbook's scans and reductions along an axis.",
                          cases);
}
