// warpbook::reduce takes in every value, and no other, at each count and alignment where its code
// takes another path.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

#include "device/reduce/scratch.cuh"
#include "support/reductions.cuh"
#include "support/suite.h"
#include "test_util.h"
#include "warpbook/device/reduce.cuh"

namespace {

using reduce_test::Scratch;
using test_util::concat;
using Counts = std::vector<std::size_t>;

// Reaches every path within a few thousand values, with blocks that are not whole warps.
template <int MaxBlocks>
struct SmallPolicy : warpbook::ReducePolicy {
  static constexpr int loads_per_thread = 3;
  static constexpr int single_block_threads = 33;
  static constexpr int single_block_loads = 2;
  static constexpr int block_threads = 40;
  static constexpr int max_blocks = MaxBlocks;
};

// Reduces `count` values from each of the first `offsets` places of one array, so that a value read
// from outside changes the result; and from the array's end, where memcheck would see the read.
template <class Reduction, class Policy>
void check_counts(const Counts& counts, std::size_t offsets, std::uint64_t seed) {
  using Result = typename Reduction::Result;
  const std::size_t total = *std::max_element(counts.begin(), counts.end()) + offsets;
  const auto host_values = support::make_values<Reduction>(total, seed);
  const test_util::DeviceBuffer<typename Reduction::Value> values(host_values);
  const Scratch scratch;  // One for all the calls, as the contract allows.
  test_util::DeviceBuffer<Result> results(offsets + 1);
  const Result identity = Reduction::identity;

  for (const std::size_t count : counts) {
    results.poison();
    std::vector<Result> expected;
    for (std::size_t i = 0; i <= offsets; ++i) {
      const std::size_t first = i < offsets ? i : total - count;
      WARPBOOK_CHECK(warpbook::reduce<Policy>(values.data() + first, count, results.data() + i,
                                              typename Reduction::Op{}, identity, scratch.data(),
                                              Scratch::bytes));
      expected.push_back(
          count == 0 ? identity : support::reduce_on_host<Reduction>(&host_values[first], count));
    }
    test_util::expect_equal(concat("results of ", count, " values, by offset"), results.to_host(),
                            expected);
  }
  scratch.expect_guards_unchanged();
}

// Each boundary, and a value and a load to either side of it.
Counts around(const Counts& boundaries, std::size_t per_load) {
  Counts counts;
  for (const std::size_t boundary : boundaries) {
    counts.insert(counts.end(),
                  {boundary - per_load, boundary - 1, boundary, boundary + 1, boundary + per_load});
  }
  return counts;
}

template <class Reduction, class Policy = warpbook::ReducePolicy>
void add_reduction(support::Suite& suite, const std::string& type) {
  constexpr std::size_t value_bytes = sizeof(typename Reduction::Value);
  constexpr std::size_t per_load = 16 % value_bytes == 0 ? 16 / value_bytes : 1;
  constexpr std::size_t tile = per_load * Policy::loads_per_thread * Policy::block_threads;
  const auto add = [&](const char* name, const Counts& boundaries, std::size_t offsets) {
    suite.add(concat(type, '/', name), boundaries.back(), [=, &suite] {
      check_counts<Reduction, Policy>(around(boundaries, per_load), offsets, suite.seed());
    });
  };
  const std::size_t every_alignment = per_load + 1;
  add("one_block",
      {per_load, per_load * 32, per_load * Policy::single_block_threads,
       per_load * Policy::single_block_threads * Policy::single_block_loads},
      every_alignment);
  add("few_blocks", {tile, tile + tile / 2, 2 * tile, 3 * tile}, every_alignment);

  // Past the most blocks, a block has two tiles. Wide results have fewer: each needs a status.
  using Status = warpbook::detail::TileStatus<typename Reduction::Result>;
  constexpr std::size_t blocks = std::min<std::size_t>(
      Policy::max_blocks, warpbook::detail::reduce_statuses.bytes / sizeof(Status));
  Counts boundaries = {tile * blocks};
  // Past this, a thread of the last block collects two totals.
  if (Policy::block_threads < blocks) {
    boundaries.insert(boundaries.begin(), tile * Policy::block_threads);
  }
  add("many_blocks", boundaries, 2);
}

template <class Reduction>
void add_every_count(support::Suite& suite, const std::string& type, std::size_t most) {
  suite.add(concat(type, "/every_count_in_small_blocks"), most * most, [=, &suite] {
    Counts counts(most);
    std::iota(counts.begin(), counts.end(), 0);
    check_counts<Reduction, SmallPolicy<3>>(counts, 2, suite.seed());
  });
}

}  // namespace

int main(int argc, char** argv) {
  using support::SumOf;
  using support::SumOfAny;
  using support::SumOfRecords;
  support::Suite suite("Checks warpbook::reduce at every boundary of size and alignment.");
  add_reduction<SumOf<std::uint8_t, std::uint32_t, 255>>(suite, "u8_to_u32");
  add_reduction<SumOfAny<std::int16_t, std::int64_t>>(suite, "i16_to_i64");
  add_reduction<SumOfAny<std::int8_t, std::int64_t>>(suite, "i8_to_i64");
  add_reduction<SumOfAny<std::uint16_t, std::int8_t>>(suite, "u16_to_i8");
  add_reduction<SumOf<__half, float, 2>, SmallPolicy<45>>(suite, "f16_to_f32");
  add_reduction<SumOf<__nv_bfloat16, double>, SmallPolicy<45>>(suite, "bf16_to_f64");
  add_reduction<SumOf<std::uint32_t, std::uint32_t, 1U << 31U>>(suite, "u32");
  add_reduction<SumOf<std::int32_t, std::int64_t, 1U << 30U>>(suite, "i32_to_i64");
  add_reduction<SumOf<float, double>>(suite, "f32_to_f64");
  add_reduction<SumOf<double>>(suite, "f64");
  add_reduction<SumOfRecords<std::uint8_t, 3>>(suite, "struct_of_3_bytes");
  add_reduction<SumOfRecords<std::uint32_t, 4>>(suite, "struct_of_16_bytes");
  add_reduction<SumOfRecords<std::uint64_t, 3>>(suite, "struct_of_24_bytes");
  add_reduction<SumOfRecords<std::uint64_t, 32>>(suite, "struct_of_256_bytes");
  add_reduction<SumOf<float>, SmallPolicy<45>>(suite, "f32_in_small_blocks");
  add_every_count<SumOf<float>>(suite, "f32", 3000);
  add_every_count<SumOfRecords<std::uint8_t, 3>>(suite, "struct_of_3_bytes", 800);
  return suite.run(argc, argv);
}
