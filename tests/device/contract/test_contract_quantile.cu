// warpbook's quantiles and values of ranks under the contract suite.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "device/contract/adapter.cuh"
#include "support/periodic.cuh"
#include "warpbook/device/quantile.cuh"

namespace {

using contract::Job;
using support::two_to_32;

struct Number {
  double value;

  __device__ bool operator==(const Number& other) const {
    return value == other.value || (isnan(value) && isnan(other.value));
  }
};

// The numbers from 0 up, in an order that the seed chooses.
struct Median : contract::Adapter {
  using Input = std::int32_t;
  using Output = Number;

  static contract::Traits traits() {
    contract::Traits traits;
    traits.has_one_result = true;
    traits.counts = {300, 20011, 2500006};
    return traits;
  }

  __device__ static Input input(Job job, int /*array*/, std::uint64_t index) {
    return (index + job.seed % job.count) % job.count;
  }

  __device__ static Output output(Job job, int /*array*/, std::uint64_t /*index*/) {
    return {job.count == 0 ? NAN : (job.count - 1) / 2.0};
  }

  static std::size_t scratch_bytes(std::uint64_t count) {
    return warpbook::quantile_scratch_bytes<Input>(count, 1);
  }

  template <class Count, class... Tail>
  static cudaError_t enqueue(Input* const* values, Count count, Output* const* to, Tail&&... tail) {
    return warpbook::quantile(*values, count, {{0.5}}, reinterpret_cast<double*>(*to), tail...);
  }
};

// The values descend. Empty segments come first, then one with half of the values, and then some
// with one value each.
struct LeastOfEach : contract::Adapter {
  using Input = std::int32_t;
  using Output = std::int32_t;
  using Offset = std::int64_t;

  static contract::Traits traits() {
    contract::Traits traits;
    traits.counts = {301, 9001, 611669};
    return traits;
  }

  __device__ static std::uint64_t offset(Job job, std::uint64_t index) {
    return index <= job.count / 2 ? 0 : index;
  }

  __device__ static Input input(Job job, int /*array*/, std::uint64_t index) {
    return static_cast<Input>(job.seed % 1000 - index);
  }

  __device__ static Output output(Job job, int /*array*/, std::uint64_t segment) {
    return segment < job.count / 2 ? INT32_MAX : input(job, 0, segment);
  }

  static std::size_t scratch_bytes(std::uint64_t count) {
    return warpbook::segmented_quantile_scratch_bytes<Input>(
        warpbook::RaggedSegments<Offset>(nullptr, count, count), 1);
  }

  template <class Count, class... Tail>
  static cudaError_t enqueue(Input* const* values, const Offset* offsets, Count count,
                             Output* const* to, Tail&&... tail) {
    const std::uint64_t bound = warpbook::detail::count_from(count).bound;
    return warpbook::segmented_kth_value(*values, warpbook::RaggedSegments(offsets, count, bound),
                                         {0}, *to, tail...);
  }
};

// Each periodic value is as common as any other, and the last value stands out.
void check_long_array() {
  constexpr std::uint64_t periods = two_to_32 / support::period + 1000;
  constexpr std::uint64_t count = periods * support::period + 1;
  support::require_free_memory(2 * count);
  const auto values = support::periodic_values(count);
  WARPBOOK_CHECK(cudaMemset(values.data() + count - 1, 255, 1));
  const test_util::DeviceBuffer<std::uint8_t> found(4);
  warpbook::Workspace workspace;
  WARPBOOK_CHECK(warpbook::kth_value(values.data(), count,
                                     {200 * periods - 1, 200 * periods, count - 2, count - 1},
                                     found.data(), workspace));
  support::finish_kernels();
  test_util::expect_equal("values", found.to_host(), {199, 200, support::period - 1, 255});
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Holds warpbook's quantiles to the contract of every primitive.");
  contract::add_cases<Median>(suite, "median");
  contract::add_cases<LeastOfEach>(suite, "ragged");
  suite.add("long_array/past_32_bits", two_to_32, check_long_array);
  return suite.run(argc, argv);
}
