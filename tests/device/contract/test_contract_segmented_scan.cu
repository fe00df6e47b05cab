// warpbook's segmented scans under the contract suite.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "device/contract/triples.cuh"
#include "support/periodic.cuh"
#include "warpbook/device/segmented_scan.cuh"

namespace {

using contract::Triple;
using support::periodic_sum;
using support::two_to_32;
using test_util::DeviceBuffer;

template <class Offset, bool IsExclusive>
struct Scan : contract::Triples<Offset> {
  using Output = Triple;
  static constexpr std::uint32_t initial = 7;

  static contract::Traits traits() {
    contract::Traits traits;
    traits.works_in_place = true;
    // One tile, a few, a wave with much shared memory, and more than the GPU runs at once.
    traits.counts = {301, 8009, 611669, 3000017};
    return traits;
  }

  static std::uint64_t results(contract::Job job, int /*array*/) {
    return Scan::offset(job, job.count) / 3;
  }

  __device__ static Triple output(contract::Job job, int /*array*/, std::uint64_t index) {
    Triple sums{};
    for (int i = 0; i < 3; ++i) {
      const std::uint64_t end = 3 * index + i + (IsExclusive ? 0 : 1);
      sums.values[i] = (IsExclusive ? initial : 0) + Scan::sum(job, Scan::offset(job, index), end);
    }
    return sums;
  }

  static std::size_t scratch_bytes(std::uint64_t count) {
    return warpbook::segmented_scan_scratch_bytes<std::uint32_t>(Scan::bounds(count));
  }

  template <class Segments, class... Tail>
  static cudaError_t scan(Triple* values, const Segments& segments, Triple* sums, Tail&... tail) {
    if constexpr (IsExclusive) {
      return warpbook::segmented_exclusive_scan(Scan::values_of(values), segments,
                                                Scan::values_of(sums), warpbook::Sum{}, initial,
                                                tail...);
    } else {
      return warpbook::segmented_inclusive_scan(Scan::values_of(values), segments,
                                                Scan::values_of(sums), warpbook::Sum{}, tail...);
    }
  }

  template <class... Tail>
  static cudaError_t enqueue(Triple* const* values, std::uint64_t rows, Triple* const* sums,
                             Tail&&... tail) {
    return scan(*values, Scan::segments(rows), *sums, tail...);
  }

  template <class Count, class... Tail>
  static cudaError_t enqueue(Triple* const* values, const Offset* offsets, Count count,
                             Triple* const* sums, Tail&&... tail) {
    return scan(*values, Scan::segments(offsets, count), *sums, tail...);
  }
};

struct ScanColumns : contract::Columns {
  static contract::Traits traits() {
    contract::Traits traits;
    traits.works_in_place = true;
    traits.counts = {301, 8009, 3000017};  // One layer, a few, and more than the GPU runs at once.
    return traits;
  }

  __device__ static Triple output(contract::Job job, int /*array*/, std::uint64_t index) {
    return sums(job, 0, index + 1);
  }

  static std::size_t scratch_bytes(std::uint64_t count) {
    return warpbook::scan_scratch_bytes<std::uint32_t>(axis(count));
  }

  template <class... Tail>
  static cudaError_t enqueue(Triple* const* values, std::uint64_t count, Triple* const* results,
                             Tail&&... tail) {
    return warpbook::inclusive_scan(values_of(*values), axis(count), values_of(*results),
                                    warpbook::Sum{}, tail...);
  }
};

// The bytes were periodic, and those outside the segments must still be.
__global__ void count_wrong_sums(const std::uint8_t* sums, std::uint64_t count,
                                 const std::int64_t* offsets, int segments,
                                 unsigned long long* wrong) {
  unsigned long long own = 0;
  for (std::int64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < static_cast<std::int64_t>(count);
       i += std::int64_t{gridDim.x} * blockDim.x) {
    std::int64_t first = i;
    for (int s = 0; s < segments; ++s) {
      if (offsets[s] <= i && i < offsets[s + 1]) first = offsets[s];
    }
    own += sums[i] == static_cast<std::uint8_t>(periodic_sum(i + 1) - periodic_sum(first)) ? 0 : 1;
  }
  if (own > 0) atomicAdd(wrong, own);
}

void check_long_segment() {
  constexpr std::int64_t end = two_to_32 + 100003;
  constexpr std::uint64_t count = end + 90001;
  const DeviceBuffer<std::int64_t> offsets({5, 1000, end, end, end + 7, end + 50021});
  const warpbook::RaggedSegments<std::int64_t> segments(offsets.data(), offsets.size() - 1, count);
  support::require_free_memory(count +
                               warpbook::segmented_scan_scratch_bytes<std::uint8_t>(segments));
  const auto bytes = support::periodic_values(count);
  warpbook::Workspace workspace;
  WARPBOOK_CHECK(warpbook::segmented_inclusive_scan(bytes.data(), segments, bytes.data(),
                                                    warpbook::Sum{}, workspace));
  const DeviceBuffer<unsigned long long> wrong(std::vector<unsigned long long>{0});
  count_wrong_sums<<<4096, 256>>>(bytes.data(), count, offsets.data(), offsets.size() - 1,
                                  wrong.data());
  support::finish_kernels();
  test_util::expect_equal("wrong sums", wrong.to_host().front(), 0ULL);
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Holds warpbook's segmented scans to the contract of every primitive.");
  contract::add_cases<Scan<std::int64_t, false>>(suite, "inclusive_ragged");
  contract::add_cases<Scan<void, true>>(suite, "exclusive_rows");
  contract::add_cases<ScanColumns>(suite, "inclusive_axis");
  suite.add("long_segment/past_32_bits", two_to_32, check_long_segment);
  return suite.run(argc, argv);
}
