// warpbook's scans under the contract suite.

#include <cstddef>
#include <cstdint>

#include "device/contract/periodic_sums.cuh"
#include "warpbook/device/scan.cuh"

namespace {

template <class Value, class Total, bool IsExclusive>
struct Scan : contract::PeriodicSums<Value, Total> {
  static constexpr Total initial = 7;

  static contract::Traits traits() {
    contract::Traits traits;
    traits.works_in_place = sizeof(Value) == sizeof(Total);
    // One tile, a few, a wave with much shared memory, and more than the GPU runs at once.
    traits.counts = {1001, 20011, 1835008, 9000011};
    if (traits.works_in_place) traits.count_past_32_bits = support::two_to_32 + 100003;
    return traits;
  }

  __device__ static Total output(contract::Job job, int /*array*/, std::uint64_t index) {
    return IsExclusive ? initial + Scan::sum_of_first(job, index)
                       : Scan::sum_of_first(job, index + 1);
  }

  static std::size_t scratch_bytes(std::uint64_t count) {
    return warpbook::scan_scratch_bytes<Total>(count);
  }

  template <class Count, class... Tail>
  static cudaError_t enqueue(Value* const* values, Count count, Total* const* sums,
                             Tail&&... tail) {
    if constexpr (IsExclusive) {
      return warpbook::exclusive_scan(*values, count, *sums, warpbook::Sum{}, initial, tail...);
    } else {
      return warpbook::inclusive_scan(*values, count, *sums, warpbook::Sum{}, tail...);
    }
  }
};

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Holds warpbook's scans to the contract of every primitive.");
  contract::add_cases<Scan<std::uint32_t, std::uint32_t, false>>(suite, "inclusive_u32");
  contract::add_cases<Scan<std::int16_t, std::int64_t, true>>(suite, "exclusive_i16_to_i64");
  return suite.run(argc, argv);
}
