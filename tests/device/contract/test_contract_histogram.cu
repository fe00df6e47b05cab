// warpbook::histogram under the contract suite.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "device/contract/adapter.cuh"
#include "support/periodic.cuh"
#include "support/refusal.h"
#include "warpbook/device/histogram.cuh"

namespace {

using contract::Job;
using support::two_to_32;
using test_util::DeviceBuffer;

// The values go round and round from -1, which is below the bins, to the one that is above them.
template <class Value, bool BinsGrow>
struct Cycles : contract::Adapter {
  using Input = Value;
  using Output = std::uint32_t;
  static constexpr bool takes_device_count = !BinsGrow;

  static contract::Traits traits() {
    contract::Traits traits;
    traits.outputs = 2;
    traits.last_output_is_optional = true;
    traits.counts = {1001, 300007, 2500007};  // If the bins grow: one part, several, and the cache.
    return traits;
  }

  __host__ __device__ static std::uint64_t bins_for(std::uint64_t count) {
    return BinsGrow ? count / 3 : 100;
  }

  static std::uint64_t results(Job job, int array) { return array == 0 ? bins_for(job.count) : 3; }

  __device__ static Input input(Job job, int /*array*/, std::uint64_t index) {
    return static_cast<int>((index + job.seed % 99) % (bins_for(job.count) + 2)) - 1;
  }

  __device__ static Output output(Job job, int array, std::uint64_t index) {
    if (array == 1 && index == 2) return 0;
    const std::uint64_t cycle = bins_for(job.count) + 2;
    const std::uint64_t place = array == 0 ? index + 1 : index * (cycle - 1);
    const auto among_first = [&](std::uint64_t count) {
      return (count + cycle - 1 - place) / cycle;
    };
    return among_first(job.seed % 99 + job.count) - among_first(job.seed % 99);
  }

  static std::size_t scratch_bytes(std::uint64_t count) {
    return warpbook::histogram_scratch_bytes(bins_for(count));
  }

  template <class Count, class... Tail>
  static cudaError_t enqueue(Input* const* values, Count count, Output* const* to, Tail&&... tail) {
    const std::uint64_t bins = bins_for(warpbook::detail::count_from(count).bound);
    return warpbook::histogram(
        *values, count, warpbook::EvenBins(bins, 0, bins, warpbook::LastEdge::excluded), to[0],
        reinterpret_cast<warpbook::Unbinned<Output>*>(to[1]), tail...);
  }
};

// One bin then holds more than 32 bits can count. 2^24 bins take the path for the most bins.
template <class Value>
void check_long_array() {
  constexpr std::uint64_t cycles = 2 * two_to_32 / support::period;
  constexpr std::uint64_t count = cycles * support::period;
  support::require_free_memory(count * sizeof(Value) + (1 << 27));
  const auto values = support::periodic_values<Value>(count);
  warpbook::Workspace workspace;
  for (const std::uint64_t bins : {2, 1 << 24}) {
    const DeviceBuffer<std::uint64_t> counts(bins);
    const warpbook::EvenBins even(bins, 0, 200 * bins);
    WARPBOOK_CHECK(
        warpbook::histogram(values.data(), count, even, counts.data(), nullptr, workspace));
    support::finish_kernels();
    test_util::expect_equal("counts", counts.to_host(2), {200 * cycles, 51 * cycles});
    auto* const narrow = reinterpret_cast<std::uint32_t*>(counts.data());
    support::expect_refused(
        "counts that are too narrow",
        warpbook::histogram(values.data(), count, even, narrow, nullptr, workspace));
  }
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Holds warpbook::histogram to the contract of every primitive.");
  contract::add_cases<Cycles<std::int8_t, false>>(suite, "i8");
  contract::add_cases<Cycles<float, false>>(suite, "f32");
  contract::add_cases<Cycles<float, true>>(suite, "many_bins");
  suite.add("u8/past_32_bits", two_to_32, check_long_array<std::uint8_t>);
  suite.add("u16/past_32_bits", two_to_32, check_long_array<std::uint16_t>);
  return suite.run(argc, argv);
}
