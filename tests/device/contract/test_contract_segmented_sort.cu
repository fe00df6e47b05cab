// warpbook's segmented sort under the contract suite.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "device/contract/triples.cuh"
#include "support/periodic.cuh"
#include "warpbook/device/segmented_sort.cuh"

namespace {

using contract::Job;
using contract::Triple;
using support::two_to_32;
using test_util::DeviceBuffer;

// Each segment's keys descend, so the sort reverses them.
struct RaggedArgsort : contract::Triples<std::int64_t> {
  using Output = Triple;

  static contract::Traits traits() {
    contract::Traits traits;
    traits.outputs = 2;
    // The longest segments are short, for a warp or two, and for a block of either size.
    traits.counts = {301, 36901, 611669};
    return traits;
  }

  static std::uint64_t results(Job job, int /*array*/) { return offset(job, job.count) / 3; }

  __device__ static std::uint32_t key(Job job, std::uint64_t place) {
    return 37 * place + job.seed % 99;
  }

  // The item that is as far from its segment's end as item `i` of a triple is from the begin.
  __device__ static std::uint64_t mirrored(Job job, std::uint64_t index, int i) {
    return 2 * offset(job, index) + (3 << log_length(job, index)) - 1 - (3 * index + i);
  }

  __device__ static Triple input(Job job, int /*array*/, std::uint64_t index) {
    Triple keys{};
    for (int i = 0; i < 3; ++i) keys.values[i] = key(job, mirrored(job, index, i));
    return keys;
  }

  __device__ static Triple output(Job job, int array, std::uint64_t index) {
    Triple items{};
    for (int i = 0; i < 3; ++i) {
      items.values[i] =
          array == 0 ? key(job, 3 * index + i) : mirrored(job, index, i) - offset(job, index);
    }
    return items;
  }

  static std::size_t scratch_bytes(std::uint64_t count) {
    return warpbook::segmented_sort_scratch_bytes<std::uint32_t, std::uint32_t>(bounds(count));
  }

  template <class Count, class... Tail>
  static cudaError_t enqueue(Triple* const* keys, const Offset* offsets, Count count,
                             Triple* const* to, Tail&&... tail) {
    return warpbook::segmented_argsort(values_of(*keys), segments(offsets, count), values_of(to[0]),
                                       values_of(to[1]), {}, tail...);
  }
};

// One row, which can be long enough for the stages that the segments above do not reach.
struct RowOfPairs : contract::Adapter {
  using Input = std::uint32_t;
  using Output = std::uint32_t;
  static constexpr bool takes_device_count = false;

  static contract::Traits traits() {
    contract::Traits traits;
    traits.inputs = traits.outputs = 2;
    // A tile sort, a merge, medium tiles and large ones.
    traits.counts = {1001, 20011, 300007, 2500007};
    return traits;
  }

  __device__ static Input input(Job job, int array, std::uint64_t index) {
    return output(job, array, (index * 1000003 + job.seed % 99) % job.count);  // A prime step.
  }

  __device__ static Output output(Job job, int array, std::uint64_t index) {
    return array == 0 ? two_to_32 / job.count * index : test_util::random_word(job.seed, index);
  }

  static std::size_t scratch_bytes(std::uint64_t count) {
    return warpbook::segmented_sort_scratch_bytes<Input, Input>(warpbook::EqualRows(1, count));
  }

  template <class... Tail>
  static cudaError_t enqueue(Input* const* from, std::uint64_t count, Output* const* to,
                             Tail&&... tail) {
    return warpbook::segmented_sort_pairs(from[0], from[1], warpbook::EqualRows(1, count), to[0],
                                          to[1], {}, tail...);
  }
};

// If each (key, index) comes from the segment and exceeds the one before, the sort is the stable
// one.
__global__ void count_misplaced(const std::uint8_t* keys, const std::uint8_t* sorted,
                                const std::int64_t* order, std::int64_t length,
                                unsigned long long* wrong) {
  unsigned long long own = 0;
  for (std::int64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < length;
       i += std::int64_t{gridDim.x} * blockDim.x) {
    const bool is_from_segment = order[i] >= 0 && order[i] < length && keys[order[i]] == sorted[i];
    const bool rises = i == 0 || sorted[i - 1] < sorted[i] ||
                       (sorted[i - 1] == sorted[i] && order[i - 1] < order[i]);
    own += is_from_segment && rises ? 0 : 1;
  }
  if (own > 0) atomicAdd(wrong, own);
}

void check_long_segment() {
  constexpr std::int64_t end = two_to_32 + 100003;
  const std::vector<std::int64_t> cuts{5, 1000, end, end + 7, end + 300, end + 9000, end + 90001};
  const std::uint64_t count = cuts.back();
  const DeviceBuffer<std::int64_t> offsets(cuts);
  const warpbook::RaggedSegments<std::int64_t> segments(offsets.data(), cuts.size() - 1, count);
  support::require_free_memory(
      10 * count + warpbook::segmented_sort_scratch_bytes<std::uint8_t, std::int64_t>(segments));
  const auto keys = support::periodic_values(count);
  const DeviceBuffer<std::uint8_t> sorted(count);
  const DeviceBuffer<std::int64_t> order(count);
  warpbook::Workspace workspace;
  WARPBOOK_CHECK(warpbook::segmented_argsort(keys.data(), segments, sorted.data(), order.data(), {},
                                             workspace));
  const DeviceBuffer<unsigned long long> wrong(std::vector<unsigned long long>{0});
  for (std::size_t s = 0; s + 1 < cuts.size(); ++s) {
    count_misplaced<<<4096, 256>>>(keys.data() + cuts[s], sorted.data() + cuts[s],
                                   order.data() + cuts[s], cuts[s + 1] - cuts[s], wrong.data());
  }
  support::finish_kernels();
  test_util::expect_equal("misplaced keys", wrong.to_host().front(), 0ULL);

  auto* const narrow = reinterpret_cast<std::uint32_t*>(order.data());
  test_util::expect("indices that are too narrow are refused",
                    warpbook::segmented_argsort(keys.data(), segments, sorted.data(), narrow, {},
                                                workspace) == cudaErrorInvalidValue);
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Holds warpbook's segmented sort to the contract of every primitive.");
  contract::add_cases<RaggedArgsort>(suite, "ragged_argsort");
  contract::add_cases<RowOfPairs>(suite, "row_of_pairs");
  suite.add("long_segment/past_32_bits", two_to_32, check_long_segment);
  return suite.run(argc, argv);
}
