// warpbook::unique, run_length_encode and reduce_by_key under the contract suite.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "device/contract/periodic_sums.cuh"
#include "support/guarded.h"
#include "support/periodic.cuh"
#include "warpbook/device/runs.cuh"

namespace {

using support::periodic_sum;
using support::two_to_32;

enum class Kind : std::uint8_t { unique, encode, reduce };

// Of every five keys, the last two share a run.
template <class T, class Number, Kind Call>
struct Runs : contract::PeriodicSums<T, T> {
  using ResultCount = Number;

  static contract::Traits traits() {
    contract::Traits traits;
    traits.inputs = Call == Kind::reduce ? 2 : 1;
    traits.outputs = Call == Kind::unique ? 1 : 2;
    traits.works_in_place = true;
    traits.inputs_kept_apart = traits.inputs - 1;
    // One tile, a few, and more than the GPU runs at once.
    traits.counts = {1001, 24007, sizeof(T) == 1 ? 20000003U : 9000011U};
    if (sizeof(T) == 1) traits.count_past_32_bits = two_to_32 / 4 * 5 + 100003;
    return traits;
  }

  static std::uint64_t results(contract::Job job, int /*array*/) {
    return job.count - job.count / 5;
  }

  __device__ static T input(contract::Job job, int array, std::uint64_t index) {
    const std::uint64_t run = index - (index + 1) / 5;
    return contract::PeriodicSums<T, T>::input(job, 0, array == 0 ? run : index);
  }

  __device__ static T output(contract::Job job, int array, std::uint64_t run) {
    const std::uint64_t first = run + run / 4;
    const std::uint64_t end = min(run + 1 + (run + 1) / 4, job.count);
    if (array == 0) return input(job, 0, first);
    return Call == Kind::encode ? end - first
                                : Runs::sum_of_first(job, end) - Runs::sum_of_first(job, first);
  }

  static std::size_t scratch_bytes(std::uint64_t count) {
    return Call == Kind::reduce ? warpbook::runs_scratch_bytes<T, T>(count)
                                : warpbook::runs_scratch_bytes<T>(count);
  }

  template <class Count, class... Tail>
  static cudaError_t enqueue(T* const* from, Count count, T* const* to, Number* number,
                             Tail&&... tail) {
    if constexpr (Call == Kind::unique) {
      return warpbook::unique(from[0], count, to[0], number, tail...);
    } else if constexpr (Call == Kind::encode) {
      return warpbook::run_length_encode(from[0], count, to[0], to[1], number, tail...);
    } else {
      return warpbook::reduce_by_key(from[0], from[1], count, to[0], to[1], number, warpbook::Sum{},
                                     tail...);
    }
  }
};

void check_long_run() {
  constexpr std::uint64_t first = 1001;
  constexpr std::uint64_t end = two_to_32 + 100003;
  constexpr std::uint64_t count = end + 50021;
  support::require_free_memory(2 * count +
                               warpbook::runs_scratch_bytes<std::uint8_t, std::uint64_t>(count));
  test_util::DeviceBuffer<std::uint8_t> keys(count);
  keys.fill_bytes(1);
  WARPBOOK_CHECK(cudaMemset(keys.data() + first, 2, end - first));
  const auto values = support::periodic_values(count);
  const support::Guarded<std::uint8_t> run_keys(3, 0);
  const support::Guarded<std::uint64_t> totals(3, 0);
  const support::Guarded<std::uint64_t> runs(1, 0);
  const auto expect = [&](const char* what, const std::vector<std::uint64_t>& expected) {
    test_util::expect_equal("the number of runs", runs.to_host(), {3});
    test_util::expect_equal("keys", run_keys.to_host(), {1, 2, 1});
    test_util::expect_equal(what, totals.to_host(), expected);
    runs.poison();
    run_keys.poison();
  };
  warpbook::Workspace workspace;
  WARPBOOK_CHECK(warpbook::run_length_encode(keys.data(), count, run_keys.data(), totals.data(),
                                             runs.data(), workspace));
  expect("lengths", {first, end - first, count - end});
  WARPBOOK_CHECK(warpbook::reduce_by_key(keys.data(), values.data(), count, run_keys.data(),
                                         totals.data(), runs.data(), warpbook::Sum{}, workspace));
  expect("sums", {periodic_sum(first), periodic_sum(end) - periodic_sum(first),
                  periodic_sum(count) - periodic_sum(end)});
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Holds warpbook's calls on runs to the contract of every primitive.");
  contract::add_cases<Runs<std::uint8_t, std::uint64_t, Kind::unique>>(suite, "unique_u8");
  contract::add_cases<Runs<std::uint32_t, std::int32_t, Kind::encode>>(suite, "encode_u32");
  contract::add_cases<Runs<std::uint32_t, std::uint32_t, Kind::reduce>>(suite, "reduce_by_key_u32");
  suite.add("long_run/past_32_bits", two_to_32, check_long_run);
  return suite.run(argc, argv);
}
