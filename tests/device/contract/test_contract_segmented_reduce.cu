// warpbook::segmented_reduce under the contract suite.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "device/contract/triples.cuh"
#include "support/guarded.h"
#include "support/periodic.cuh"
#include "warpbook/device/segmented_reduce.cuh"

namespace {

using support::periodic_sum;
using support::two_to_32;

template <class Offset>
struct Reduce : contract::Triples<Offset> {
  using Output = std::uint32_t;

  static contract::Traits traits() {
    contract::Traits traits;
    // One tile, a few, and more than the GPU runs at once.
    traits.counts = {301, 8009, 4000037};
    return traits;
  }

  __device__ static Output output(contract::Job job, int /*array*/, std::uint64_t index) {
    return Reduce::sum(job, Reduce::offset(job, index), Reduce::offset(job, index + 1));
  }

  static std::size_t scratch_bytes(std::uint64_t count) {
    return warpbook::segmented_reduce_scratch_bytes<Output>(Reduce::bounds(count));
  }

  template <class... Tail>
  static cudaError_t enqueue(contract::Triple* const* values, std::uint64_t rows,
                             Output* const* sums, Tail&&... tail) {
    return warpbook::segmented_reduce(Reduce::values_of(*values), Reduce::segments(rows), *sums,
                                      warpbook::Sum{}, tail...);
  }

  template <class Count, class... Tail>
  static cudaError_t enqueue(contract::Triple* const* values, const Offset* offsets, Count count,
                             Output* const* sums, Tail&&... tail) {
    return warpbook::segmented_reduce(Reduce::values_of(*values), Reduce::segments(offsets, count),
                                      *sums, warpbook::Sum{}, 0, tail...);
  }
};

struct ReduceColumns : contract::Columns {
  static contract::Traits traits() {
    contract::Traits traits;
    traits.has_one_result = true;
    traits.counts = {301, 8009, 9000011};  // One launch, two and three.
    return traits;
  }

  __device__ static Output output(contract::Job job, int /*array*/, std::uint64_t /*index*/) {
    return sums(job, 0, job.count);
  }

  static std::size_t scratch_bytes(std::uint64_t count) {
    return warpbook::segmented_reduce_scratch_bytes<std::uint32_t>(axis(count));
  }

  template <class... Tail>
  static cudaError_t enqueue(Input* const* values, std::uint64_t count, Output* const* totals,
                             Tail&&... tail) {
    return warpbook::segmented_reduce(values_of(*values), axis(count), values_of(*totals),
                                      warpbook::Sum{}, tail...);
  }
};

// Segment s of periodic bytes is from offsets[s] up to offsets[s + 1].
template <class Segments>
void check_sums(const Segments& segments, const std::vector<std::uint64_t>& offsets) {
  const std::uint64_t items = segments.item_bound();
  support::require_free_memory(items + 8 * offsets.size() +
                               warpbook::segmented_reduce_scratch_bytes<std::uint64_t>(segments));
  const auto values = support::periodic_values(items);
  std::vector<std::uint64_t> expected(offsets.size() - 1);
  for (std::size_t s = 0; s < expected.size(); ++s) {
    expected[s] = periodic_sum(offsets[s + 1]) - periodic_sum(offsets[s]);
  }
  const support::Guarded<std::uint64_t> sums(expected.size(), 0);
  warpbook::Workspace workspace;
  WARPBOOK_CHECK(
      warpbook::segmented_reduce(values.data(), segments, sums.data(), warpbook::Sum{}, workspace));
  test_util::expect_equal("sums", sums.to_host(), expected);
}

template <class Offset>
void check_ragged(const std::vector<Offset>& offsets) {
  const test_util::DeviceBuffer<Offset> on_device(offsets);
  check_sums(warpbook::RaggedSegments<Offset>(on_device.data(), offsets.size() - 1, offsets.back()),
             {offsets.begin(), offsets.end()});
}

void check_rows(std::uint64_t rows, std::uint64_t length) {
  std::vector<std::uint64_t> offsets(rows + 1);
  for (std::uint64_t row = 0; row <= rows; ++row) offsets[row] = row * length;
  check_sums(warpbook::EqualRows(rows, length), offsets);
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Holds warpbook::segmented_reduce to the contract of every primitive.");
  contract::add_cases<Reduce<std::int32_t>>(suite, "ragged");
  contract::add_cases<Reduce<void>>(suite, "rows");
  contract::add_cases<ReduceColumns>(suite, "axis");
  suite.add("long_segment/past_32_bits", two_to_32, [] {
    constexpr std::int64_t end = two_to_32 + 100003;
    check_ragged<std::int64_t>({5, 1000, end, end, end + 7, end + 50021});
  });
  // The offsets need all 32 bits, and the items and the segments together need more.
  suite.add("unsigned_offsets/past_32_bits", two_to_32,
            [] { check_ragged<std::uint32_t>({0, 3, 0x80000001, 0xFFFFFFF0, ~0U, ~0U}); });
  suite.add("long_row/past_32_bits", two_to_32, [] { check_rows(1, two_to_32 + 100003); });
  suite.add("many_rows/past_32_bits", two_to_32, [] { check_rows(4300003, 1001); });
  return suite.run(argc, argv);
}
