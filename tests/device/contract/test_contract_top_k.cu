// warpbook's top-k under the contract suite.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "device/contract/adapter.cuh"
#include "support/periodic.cuh"
#include "warpbook/device/top_k.cuh"

namespace {

using contract::Job;
using support::two_to_32;
using test_util::DeviceBuffer;
using warpbook::TopK;

// The numbers from 0 up, rotated. The bytes past the count are less than all of them.
template <bool HasLargeK>
struct Smallest : contract::Adapter {
  using Input = std::int32_t;
  using Output = std::int32_t;
  static constexpr bool takes_device_count = !HasLargeK;

  static contract::Traits traits() {
    contract::Traits traits;
    traits.outputs = 2;
    traits.counts = {1001, 20011, 2500007};
    return traits;
  }

  static std::uint64_t k_for(std::uint64_t count) {
    return !HasLargeK ? 50 : count < 100000 ? count / 2 : 2500;
  }

  static std::uint64_t results(Job job, int /*array*/) { return k_for(job.count); }

  __device__ static std::uint64_t first(Job job) {
    return test_util::random_word(job.seed, 0) % job.count;
  }

  __device__ static Input input(Job job, int /*array*/, std::uint64_t index) {
    return (index + job.count - first(job)) % job.count;
  }

  __device__ static Output output(Job job, int array, std::uint64_t rank) {
    if (rank >= job.count) return array == 0 ? 0 : -1;
    return array == 0 ? rank : (first(job) + rank) % job.count;
  }

  static std::size_t scratch_bytes(std::uint64_t count) {
    return warpbook::top_k_scratch_bytes<Input>(count, k_for(count));
  }

  template <class Count, class... Tail>
  static cudaError_t enqueue(Input* const* keys, Count count, Output* const* to, Tail&&... tail) {
    return warpbook::top_k(*keys, count, k_for(warpbook::detail::count_from(count).bound), to[0],
                           to[1], TopK::smallest, tail...);
  }
};

// The same keys, with a large k and in their own order. So those that wrapped round come first.
struct Unsorted : Smallest<true> {
  __host__ __device__ static std::uint64_t k_for(std::uint64_t count) {
    return count < 2500 ? count : 2500;
  }

  static contract::Traits traits() {
    contract::Traits traits = Smallest::traits();
    traits.counts = {20011, 2500007};
    return traits;
  }

  static std::uint64_t results(Job job, int /*array*/) { return k_for(job.count); }

  __device__ static Output output(Job job, int array, std::uint64_t slot) {
    const std::uint64_t wrapped = max(first(job) + k_for(job.count), job.count) - job.count;
    const std::uint64_t index = slot < wrapped ? slot : first(job) + slot - wrapped;
    return array == 0 ? input(job, 0, index) : index;
  }

  static std::size_t scratch_bytes(std::uint64_t count) {
    return warpbook::top_k_scratch_bytes<Input>(count, k_for(count));
  }

  template <class... Tail>
  static cudaError_t enqueue(Input* const* keys, std::uint64_t count, Output* const* to,
                             Tail&&... tail) {
    return warpbook::top_k_unsorted(*keys, count, k_for(count), to[0], to[1], TopK::smallest,
                                    tail...);
  }
};

struct SmallK : warpbook::TopKPolicy {
  static constexpr std::uint64_t largest_k = 1;
};

// Keys ascend, and a segment of 2^n follows 2^n - 1 empty ones. n changes every 4,096 segments.
struct LargestOfEach : contract::Adapter {
  using Input = std::int32_t;
  using Output = std::int32_t;
  using Offset = std::int32_t;

  static contract::Traits traits() {
    contract::Traits traits;
    traits.outputs = 3;
    traits.last_output_is_optional = true;
    traits.counts = {301, 611669};
    return traits;
  }

  __device__ static std::uint64_t offset(Job job, std::uint64_t index) {
    const unsigned n = (index / 4096 + job.seed % 6) % 13;
    return index >> n << n;
  }

  __device__ static Input input(Job /*job*/, int /*array*/, std::uint64_t index) {
    return index + 1;
  }

  __device__ static Output output(Job job, int array, std::uint64_t segment) {
    const Output end = offset(job, segment + 1);
    const Output length = end - offset(job, segment);
    if (array == 1) return length - 1;
    return length == 0 ? 0 : array == 0 ? end : 1;
  }

  static std::size_t scratch_bytes(std::uint64_t count) {
    const warpbook::RaggedSegments<Offset> bounds(nullptr, count, count);
    return warpbook::segmented_top_k_scratch_bytes<Input, SmallK>(bounds, 1);
  }

  template <class Count, class... Tail>
  static cudaError_t enqueue(Input* const* keys, const Offset* offsets, Count count,
                             Output* const* to, Tail&&... tail) {
    const warpbook::RaggedSegments<Offset> segments(offsets, count,
                                                    warpbook::detail::count_from(count).bound);
    return warpbook::segmented_top_k<SmallK>(*keys, segments, 1, to[0], to[1], to[2], TopK::largest,
                                             tail...);
  }
};

// Three keys stand out from the periodic ones, whose greatest then fills the other slots.
void check_long_array() {
  constexpr std::int64_t count = two_to_32 + 100003;
  support::require_free_memory(count + count / 10);
  const auto keys = support::periodic_values(count);
  const std::vector<std::int64_t> planted{two_to_32 / 2 + 5, two_to_32 + 7, count - 1};
  for (const std::int64_t index : planted) WARPBOOK_CHECK(cudaMemset(keys.data() + index, 255, 1));

  warpbook::Workspace workspace;
  for (const std::size_t k : {5, 2048, 3000}) {
    const DeviceBuffer<std::uint8_t> top(k);
    const DeviceBuffer<std::int64_t> indices(k);
    WARPBOOK_CHECK(warpbook::top_k(keys.data(), count, k, top.data(), indices.data(), TopK::largest,
                                   workspace));
    support::finish_kernels();
    std::vector<std::int64_t> expected = planted;
    for (int i = 1; expected.size() < k; ++i) expected.push_back(i * support::period - 1);
    std::vector<std::uint8_t> expected_keys(planted.size(), 255);
    expected_keys.resize(k, support::period - 1);
    test_util::expect_equal("indices", indices.to_host(), expected);
    test_util::expect_equal("keys", top.to_host(), expected_keys);
  }
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Holds warpbook's top-k to the contract of every primitive.");
  contract::add_cases<Smallest<false>>(suite, "small_k");
  contract::add_cases<Smallest<true>>(suite, "large_k");
  contract::add_cases<Unsorted>(suite, "unsorted");
  contract::add_cases<LargestOfEach>(suite, "ragged");
  suite.add("long_array/past_32_bits", two_to_32, check_long_array);
  return suite.run(argc, argv);
}
