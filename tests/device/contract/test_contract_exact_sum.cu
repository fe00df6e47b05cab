// warpbook::exact_sum under the contract suite.

#include <cstddef>
#include <cstdint>

#include "device/contract/periodic_sums.cuh"
#include "warpbook/device/exact_sum.cuh"

namespace {

template <class Float>
struct ExactSum : contract::PeriodicSums<Float, Float> {
  static contract::Traits traits() {
    contract::Traits traits;
    traits.has_one_result = true;
    traits.counts = {1001, 20011, 9000011};
    traits.count_past_32_bits = support::two_to_32 + 100000003;  // Enough more to show in a float.
    return traits;
  }

  __device__ static Float output(contract::Job job, int /*array*/, std::uint64_t /*index*/) {
    return ExactSum::sum_of_first(job, job.count);
  }

  static std::size_t scratch_bytes(std::uint64_t /*count*/) {
    return warpbook::exact_sum_scratch_bytes();
  }

  template <class Count, class... Tail>
  static cudaError_t enqueue(Float* const* values, Count count, Float* const* sum, Tail&&... tail) {
    return warpbook::exact_sum(*values, count, *sum, tail...);
  }
};

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Holds warpbook::exact_sum to the contract of every primitive.");
  contract::add_cases<ExactSum<float>>(suite, "f32");
  contract::add_cases<ExactSum<double>>(suite, "f64");
  return suite.run(argc, argv);
}
