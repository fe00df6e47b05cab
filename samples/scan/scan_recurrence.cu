// Computes h[t] = a[t] * h[t - 1] + b[t] along the time axis of a batch, as a linear RNN does. It
// looks sequential, but each step is a map h -> a * h + b, and composing maps is associative.
//
//   nvcc -arch=sm_75 -Icommon samples/scan/scan_recurrence.cu -o scan_recurrence

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <limits>
#include <vector>

#include "test_util.h"
#include "warpbook/device/scan.cuh"

// The map h -> a * h + b: one step, or several in a row.
struct Step {
  float a;
  float b;
};

struct ReadStep {
  const float* a;
  const float* b;

  __host__ __device__ Step operator()(std::int64_t i) const { return {a[i], b[i]}; }
};

// It does not commute. The scan always gives the earlier steps first.
struct Compose {
  __device__ Step operator()(Step first, Step then) const {
    return {then.a * first.a, then.a * first.b + then.b};
  }
};

// The state starts at 0, which the steps so far map to their b.
struct State {
  __host__ __device__ float operator()(Step so_far) const { return so_far.b; }
};

std::vector<float> run_on_device(const std::vector<float>& host_a, const std::vector<float>& host_b,
                                 const warpbook::Axis& time) {
  const test_util::DeviceBuffer<float> a(host_a);
  const test_util::DeviceBuffer<float> b(host_b);
  const test_util::DeviceBuffer<float> h(a.size());
  const test_util::Stream stream;
  warpbook::Workspace workspace(stream);  // Owns the scratch. Keep one for all of a stream's calls.

  // Through iterators, no Step is ever stored: the scan reads a and b once, and writes h once.
  const auto steps = thrust::make_transform_iterator(thrust::counting_iterator<std::int64_t>(0),
                                                     ReadStep{a.data(), b.data()});
  const auto states = thrust::make_transform_output_iterator(h.data(), State{});
  WARPBOOK_CHECK(warpbook::inclusive_scan(steps, time, states, Compose{}, workspace));
  WARPBOOK_CHECK(cudaStreamSynchronize(stream));
  return h.to_host();
}

void run_and_check(const std::vector<float>& a, const std::vector<float>& b,
                   const warpbook::Axis& time) {
  const std::vector<float> h = run_on_device(a, b, time);

  // On its way into a state, a b[s] is rounded once by each later a, and up to twice by each of the
  // 100 compositions that the scan's contract allows.
  constexpr double rounding = std::numeric_limits<float>::epsilon();
  std::vector<double> expected(h.size());
  std::vector<double> magnitudes(h.size());
  std::vector<double> bounds(h.size());
  for (std::size_t i = 0; i < h.size(); ++i) {
    const bool is_first = i / time.inner() % time.length() == 0;
    const auto decayed = [&](const std::vector<double>& of) {
      return is_first ? 0 : a[i] * of[i - time.inner()];
    };
    expected[i] = decayed(expected) + b[i];
    magnitudes[i] = decayed(magnitudes) + std::abs(b[i]);
    bounds[i] = decayed(bounds) + rounding * (magnitudes[i] + 100 * std::abs(b[i]));
  }
  test_util::expect_near("h", h, expected, bounds);

  std::cout << time.outer() << " sequences of " << time.length() << " steps, with " << time.inner()
            << " channels\nlast state: "
            << test_util::guaranteed_digits(h.back(), expected.back(), bounds.back()) << '\n';
}

int main(int argc, char** argv) {
  int batch = 3;
  int steps = 5001;
  int channels = 96;
  std::uint64_t seed = 1;
  test_util::Program program("Runs a linear recurrence along the time axis with warpbook's scan.");
  program.add_number("--batch", batch, "how many sequences", 1);
  program.add_number("--size", steps, "how many steps in each", 1);
  program.add_number("--channels", channels, "how many numbers in the state", 1);
  program.add_seed(seed);

  return program.run(argc, argv, [&] {
    test_util::select_device(program);
    const warpbook::Axis time(batch, steps, channels);  // Of a [batch, time, channel] array.
    const double bytes = test_util::bytes_of<float>(time.item_bound());
    test_util::require_memory(3.1 * bytes, 9 * bytes);

    std::vector<float> a = test_util::random_values<float>(time.item_bound(), seed);
    for (float& gate : a) gate = 1 - std::abs(gate) / 64;  // The state fades over about 128 steps.
    run_and_check(a, test_util::random_values<float>(a.size(), seed + 1), time);
  });
}
