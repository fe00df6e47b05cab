// warpbook::filter and partition under the contract suite.

#include <cstddef>
#include <cstdint>

#include "device/contract/adapter.cuh"
#include "support/periodic.cuh"
#include "warpbook/device/select.cuh"

namespace {

struct IsEven {
  template <class T>
  __device__ bool operator()(T value) const {
    return value % 2 == 0;
  }
};

// Every fifth value is odd, and only those have a flag. So the filter keeps four fifths, and the
// partition rejects them. IsEven would also keep the bytes that lie past the count.
template <class T, class Number, bool IsPartition>
struct Select : contract::Adapter {
  using Input = T;
  using Output = T;
  using ResultCount = Number;
  static constexpr int array_of_evens = IsPartition ? 1 : 0;

  static contract::Traits traits() {
    contract::Traits traits;
    traits.inputs = traits.outputs = IsPartition ? 2 : 1;
    traits.works_in_place = true;
    traits.inputs_kept_apart = traits.inputs - 1;
    // One tile, a few, and more than the GPU runs at once.
    traits.counts = {1001, 24007, 20000003};
    if (sizeof(T) == 1) traits.count_past_32_bits = support::two_to_32 / 4 * 5 + 100003;
    return traits;
  }

  __device__ static T input(contract::Job job, int array, std::uint64_t index) {
    const T is_odd = index % 5 == 4 ? 1 : 0;
    if (array == 1) return is_odd;
    return static_cast<T>(2 * test_util::random_word(job.seed, index) + is_odd);
  }

  static std::uint64_t results(contract::Job job, int array) {
    return array == array_of_evens ? job.count - job.count / 5 : job.count / 5;
  }

  __device__ static T output(contract::Job job, int array, std::uint64_t index) {
    return input(job, 0, array == array_of_evens ? index + index / 4 : 5 * index + 4);
  }

  static std::size_t scratch_bytes(std::uint64_t count) {
    return warpbook::select_scratch_bytes<T>(count);
  }

  template <class Count, class... Tail>
  static cudaError_t enqueue(T* const* from, Count count, T* const* to, Number* number,
                             Tail&&... tail) {
    if constexpr (IsPartition) {
      return warpbook::partition_flagged(from[0], from[1], count, to[0], to[1], number, tail...);
    } else {
      return warpbook::filter(from[0], count, to[0], number, IsEven{}, tail...);
    }
  }
};

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Holds warpbook::filter and partition to the contract of every primitive.");
  contract::add_cases<Select<std::uint32_t, std::int32_t, false>>(suite, "filter_u32");
  contract::add_cases<Select<std::uint8_t, std::uint64_t, false>>(suite, "filter_u8");
  contract::add_cases<Select<std::uint8_t, std::int64_t, true>>(suite, "partition_flagged_u8");
  return suite.run(argc, argv);
}
