// warpbook::argmin and argmax under the contract suite.

#include <cstddef>
#include <cstdint>

#include "device/contract/adapter.cuh"
#include "support/periodic.cuh"
#include "warpbook/device/arg_extremes.cuh"

namespace {

// The extreme stands near the end, and again in the last place. The bytes past the count beat it.
template <class Value, bool IsMin>
struct ArgExtreme : contract::Adapter {
  using Input = Value;
  using Output = std::int64_t;

  static contract::Traits traits() {
    contract::Traits traits;
    traits.has_one_result = true;
    traits.refuses_no_items = true;
    traits.counts = {1001, 20011, 9000011};
    if (sizeof(Value) == 1) traits.count_past_32_bits = support::two_to_32 + 100003;
    return traits;
  }

  __device__ static Input input(contract::Job job, int array, std::uint64_t index) {
    const bool is_extreme =
        static_cast<Output>(index) == output(job, array, 0) || index + 1 == job.count;
    if (is_extreme) return IsMin ? 0 : 252;
    return static_cast<Input>(1 + index % support::period);
  }

  __device__ static Output output(contract::Job job, int /*array*/, std::uint64_t /*index*/) {
    if (job.count == 0) return -1;
    return job.count - 1 -
           test_util::random_word(job.seed, 0) % min(job.count, std::uint64_t{50000});
  }

  static std::size_t scratch_bytes(std::uint64_t /*count*/) {
    return warpbook::arg_extremes_scratch_bytes();
  }

  template <class Count, class... Tail>
  static cudaError_t enqueue(Input* const* values, Count count, Output* const* index,
                             Tail&&... tail) {
    if constexpr (IsMin) {
      return warpbook::argmin(*values, count, *index, tail...);
    } else {
      return warpbook::argmax(*values, count, *index, tail...);
    }
  }
};

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Holds warpbook::argmin and argmax to the contract of every primitive.");
  contract::add_cases<ArgExtreme<float, true>>(suite, "argmin_f32");
  contract::add_cases<ArgExtreme<std::uint8_t, false>>(suite, "argmax_u8");
  return suite.run(argc, argv);
}
