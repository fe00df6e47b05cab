// warpbook::reduce under the contract suite.

#include <cstddef>
#include <cstdint>

#include "device/contract/periodic_sums.cuh"
#include "warpbook/device/reduce.cuh"

namespace {

// In 64 bits, where these sums are exact.
template <class Value, class Total>
struct Reduce : contract::PeriodicSums<Value, Total> {
  static contract::Traits traits() {
    contract::Traits traits;
    traits.has_one_result = true;
    traits.counts = {1001, 20011, 9000011};
    if (sizeof(Value) == 1) traits.count_past_32_bits = support::two_to_32 + 100003;
    return traits;
  }

  __device__ static Total output(contract::Job job, int /*array*/, std::uint64_t /*index*/) {
    return Reduce::sum_of_first(job, job.count);
  }

  static std::size_t scratch_bytes(std::uint64_t /*count*/) {
    return warpbook::reduce_scratch_bytes();
  }

  template <class Count, class... Tail>
  static cudaError_t enqueue(Value* const* values, Count count, Total* const* sum, Tail&&... tail) {
    return warpbook::reduce(*values, count, *sum, warpbook::Sum{}, tail...);
  }
};

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Holds warpbook::reduce to the contract of every primitive.");
  contract::add_cases<Reduce<std::uint8_t, std::uint64_t>>(suite, "u8_to_u64");
  contract::add_cases<Reduce<float, double>>(suite, "f32_to_f64");
  return suite.run(argc, argv);
}
