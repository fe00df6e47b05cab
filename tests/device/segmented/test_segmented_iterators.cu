// The segmented primitives read and write any random-access iterator.

#include <thrust/device_ptr.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include "device/segmented/checks.cuh"
#include "support/rough_values.h"
#include "support/values.h"

namespace {

using namespace segmented_test;
using warpbook::Sum;

template <class T>
std::vector<T> reversed(std::vector<T> values) {
  std::reverse(values.begin(), values.end());
  return values;
}

template <class T>
auto backwards(Trial& trial, T* array, int count) {
  return thrust::make_permutation_iterator(array, trial.input(reversed(support::indices(count))));
}

// The results' type is the iterator's, so these bytes are counted in 64 bits.
void check_gather_and_scatter(Trial& trial, const Shape& shape) {
  const auto values = test_util::random_values<std::uint8_t>(shape.item_bound, trial.random_bits());
  const auto input = backwards(trial, trial.input(reversed(values)), shape.item_bound);
  const std::uint64_t zero = 0;
  auto* const sums = trial.output<std::uint64_t>(shape.segments());
  reduce<int>(trial, shape, input, backwards(trial, sums, shape.segments()), Sum{}, zero);
  trial.expect("sums from the end", sums,
               reversed(reference::segmented_reduce(values, shape.offsets, std::plus<>{}, zero)));

  const std::optional<std::uint64_t> initial = 7;
  auto* const running = trial.output<std::uint64_t>(shape.item_bound);
  scan<int>(trial, shape, input, backwards(trial, running, shape.item_bound), Sum{}, initial);
  trial.expect("running sums from the end", running,
               reversed(scan_on_host(values, shape, std::plus<>{}, initial)));
}

struct Remainder {
  __host__ __device__ std::uint8_t operator()(std::int64_t sum) const { return sum % 251; }
};

// The totals have the values' type. As bytes they would wrap around at 256, and not at 251.
void check_transformed(Trial& trial, const Shape& shape) {
  auto* const remainders = trial.output<std::uint8_t>(shape.segments());
  reduce<int>(trial, shape, thrust::counting_iterator<std::int64_t>(0),
              thrust::make_transform_output_iterator(remainders, Remainder{}), Sum{},
              std::int64_t{0});
  const auto sums = reference::segmented_reduce(support::indices(shape.item_bound), shape.offsets,
                                                std::plus<>{}, std::int64_t{0});
  std::vector<std::uint8_t> expected(sums.size());
  std::transform(sums.begin(), sums.end(), expected.begin(), Remainder{});
  trial.expect("remainders", remainders, expected);
}

void check_same_as_a_pointer(Trial& trial, const Shape& shape) {
  const float* const values =
      trial.input(support::rough_values(shape.item_bound, trial.random_bits()));
  auto* const sums = trial.output<float>(shape.segments());
  auto* const again = trial.output<float>(shape.segments());
  reduce<int>(trial, shape, values, sums, Sum{}, 0.0F);
  reduce<int>(trial, shape, thrust::device_ptr<const float>(values),
              thrust::device_ptr<float>(again), Sum{}, 0.0F);
  trial.expect("sums", again, trial.after(sums));
}

}  // namespace

int main(int argc, char** argv) {
  support::Trials trials("Checks the segmented primitives on iterators.");
  const auto add = [&](const std::string& name, Check check) {
    for (const char* pattern : {"half_empty", "long_and_short"}) {
      add_pattern(trials, name + '/' + pattern + "/small", pattern, {5, 2500, 24007}, check);
      add_pattern(trials, name + '/' + pattern + "/large", pattern, {300007}, check);
    }
  };
  add("gather_and_scatter", check_gather_and_scatter);
  add("transformed", check_transformed);
  add("same_as_a_pointer", check_same_as_a_pointer);
  return trials.run(argc, argv);
}
