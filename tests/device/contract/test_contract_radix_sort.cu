// warpbook's radix sort under the contract suite.

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "device/contract/adapter.cuh"
#include "support/periodic.cuh"
#include "warpbook/device/radix_sort.cuh"

namespace {

// The keys rise evenly over their whole range, and the input is a permutation of them. 64-bit keys
// have values, which follow from them.
template <class Key>
struct Sort : contract::Adapter {
  using Input = Key;
  using Output = Key;
  static constexpr bool has_values = sizeof(Key) == 8;

  static contract::Traits traits() {
    contract::Traits traits;
    traits.inputs = traits.outputs = has_values ? 2 : 1;
    // One tile, a merge, medium tiles and large ones, after which 64-bit keys have buckets.
    traits.counts = {1001, 20011, 300007, has_values ? 2500007U : 4500007U};
    if (sizeof(Key) == 2) traits.count_past_32_bits = support::two_to_32 + 100003;
    return traits;
  }

  __device__ static Key input(contract::Job job, int array, std::uint64_t index) {
    constexpr std::uint64_t prime = 1000003;  // It divides no count.
    return output(job, array, (index * prime + job.seed % prime) % job.count);
  }

  __device__ static Key output(contract::Job job, int array, std::uint64_t index) {
    const std::uint64_t key = ~std::uint64_t{0} / job.count * index >> (64 - 8 * sizeof(Key));
    return static_cast<Key>(array == 0 ? key : test_util::random_word(job.seed, key));
  }

  static std::size_t scratch_bytes(std::uint64_t count) {
    return warpbook::radix_sort_scratch_bytes<Key, std::conditional_t<has_values, Key, void>>(
        count);
  }

  template <class Count, class... Tail>
  static cudaError_t enqueue(Key* const* from, Count count, Key* const* to, Tail&&... tail) {
    if constexpr (has_values) {
      return warpbook::radix_sort_pairs(from[0], from[1], count, to[0], to[1], {}, tail...);
    } else {
      return warpbook::radix_sort_keys(from[0], count, to[0], {}, tail...);
    }
  }
};

// The keys descend, so the sort reverses them.
struct Argsort : Sort<std::uint64_t> {
  static contract::Traits traits() {
    contract::Traits traits = Sort::traits();
    traits.inputs = 1;
    return traits;
  }

  __device__ static Input input(contract::Job job, int /*array*/, std::uint64_t index) {
    return output(job, 0, job.count - 1 - index);
  }

  __device__ static Output output(contract::Job job, int array, std::uint64_t index) {
    return array == 0 ? Sort::output(job, 0, index) : job.count - 1 - index;
  }

  template <class Count, class... Tail>
  static cudaError_t enqueue(Input* const* from, Count count, Output* const* to, Tail&&... tail) {
    return warpbook::radix_argsort(from[0], count, to[0], to[1], {}, tail...);
  }
};

// A range of no bits is a copy.
struct SortByNoBits : Sort<std::uint8_t> {
  __device__ static Output output(contract::Job job, int array, std::uint64_t index) {
    return input(job, array, index);
  }

  template <class Count, class... Tail>
  static cudaError_t enqueue(Input* const* from, Count count, Output* const* to, Tail&&... tail) {
    const warpbook::SortBy by{warpbook::SortOrder::descending, 8, 8};
    return warpbook::radix_sort_keys(from[0], count, to[0], by, tail...);
  }
};

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Holds warpbook's radix sort to the contract of every primitive.");
  contract::add_cases<Sort<std::uint64_t>>(suite, "u64_pairs");
  contract::add_cases<Argsort>(suite, "u64_argsort");
  contract::add_cases<Sort<std::uint16_t>>(suite, "u16");
  contract::add_cases<Sort<std::uint8_t>>(suite, "u8");
  contract::add_cases<SortByNoBits>(suite, "no_bits");
  return suite.run(argc, argv);
}
