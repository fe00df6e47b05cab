// warpbook's scans are right at each boundary of their tiling, for each kind of type and
// alignment. Every operator here is exact, so any right grouping gives the same result.

#include <array>
#include <cstddef>
#include <cstdint>
#include <ostream>
#include <string>
#include <type_traits>
#include <vector>

#include "device/scan/guarded_scan.cuh"
#include "reference/segmented.h"
#include "support/reductions.cuh"
#include "support/suite.h"
#include "test_util.h"
#include "warpbook/device/scan.cuh"

namespace {

using scan_test::Layout;
using test_util::concat;
using warpbook::ScanPolicy;

// Tiles of one warp and one pack, so that a short input climbs the whole tree.
struct TinyTiles : ScanPolicy {
  static constexpr int block_threads = 32;
  static constexpr int bytes_per_thread = 16;
  static constexpr int few_tiles = 1;
};

// As on a GPU with no room for a second stage, and with warps that are no power of two.
struct OneStage : ScanPolicy {
  static constexpr int block_threads = 96;
  static constexpr int bytes_per_thread = 48;
  static constexpr int stages = 1;
};

template <int Threads, int BytesPerThread>
struct Shaped : ScanPolicy {
  static constexpr int block_threads = Threads;
  static constexpr int bytes_per_thread = BytesPerThread;
};

template <class Policy, std::size_t ResultBytes>
constexpr bool fits_sm_75() {
  using Result = std::array<std::uint64_t, ResultBytes / 8>;
  using Tiling = warpbook::detail::ScanTiling<Policy, Result>;
  return sizeof(warpbook::detail::ScanShared<Policy::block_threads, Result>) +
             Tiling::one_wave_packs * Tiling::min_tile_size * ResultBytes <=
         65536;
}

// Each comes close to the 64 KiB of shared memory that such a GPU has.
static_assert(fits_sm_75<ScanPolicy, 8>() && fits_sm_75<Shaped<160, 192>, 128>() &&
              fits_sm_75<Shaped<512, 144>, 120>() && fits_sm_75<Shaped<448, 144>, 16>() &&
              fits_sm_75<Shaped<448, 144>, 8>());

template <class Reduction, class Result = typename Reduction::Result>
std::vector<Result> scan_on_host(const std::vector<typename Reduction::Value>& values,
                                 const Layout& layout, const Result& initial) {
  if (values.empty()) return {};
  const auto op = [](const Result& a, const Result& b) {
    return support::combine<Reduction>(a, b);
  };
  const auto on_host =
      layout.exclusive ? reference::exclusive(op, initial) : reference::inclusive<Result>(op);
  return on_host.of(values, reference::row_offsets(1, values.size()));
}

template <class Reduction, class Policy>
void check(const Layout& layout, std::uint64_t seed) {
  using Result = typename Reduction::Result;
  const auto values = support::make_values<Reduction>(layout.count, seed);
  const auto initial = static_cast<Result>(support::make_values<Reduction>(1, ~seed).front());
  test_util::expect_equal(
      layout.text(), scan_test::scan<Policy>(values, layout, typename Reduction::Op{}, initial),
      scan_on_host<Reduction>(values, layout, initial));
}

// Both kinds of scan: one aligned, and the other not and, if it can be, in place.
template <class Reduction, class Policy>
void check_both(std::size_t count, std::uint64_t seed) {
  constexpr bool can_overwrite =
      sizeof(typename Reduction::Value) == sizeof(typename Reduction::Result);
  const bool is_odd = count % 2 == 1;
  check<Reduction, Policy>({count, is_odd}, seed);
  check<Reduction, Policy>({count, !is_odd, 1, 3, can_overwrite}, seed);
}

template <class Reduction, class Policy = ScanPolicy>
void add_cases(support::Suite& suite, const std::string& type) {
  using Tiling = warpbook::detail::ScanTiling<Policy, typename Reduction::Result>;
  constexpr std::size_t least = Tiling::min_tile_size;
  constexpr std::size_t full = least * Tiling::max_packs;
  const auto add_around = [&](const char* name, std::size_t count) {
    suite.add(concat(type, "/around/", name), count, [&suite, count] {
      for (const std::size_t each : {count - 1, count, count + 1}) {
        check_both<Reduction, Policy>(each, suite.seed());
      }
    });
  };
  add_around("one_value", 1);
  add_around("a_warp_tile", least * warpbook::detail::warp_threads / Policy::block_threads);
  add_around("one_pack_each", least);
  add_around("largest_single_tile", least * Policy::single_tile_packs);
  add_around("32_least_tiles", 32 * least);
  add_around("few_least_tiles", Policy::few_tiles * least);
  add_around("one_wave", Policy::few_tiles * full);
  constexpr std::size_t past_one_wave =
      least * Tiling::one_wave_packs * Tiling::max_resident * Policy::few_tiles + full / 2 + 1;
  suite.add(type + "/full_tiles", past_one_wave,
            [&suite] { check_both<Reduction, Policy>(past_one_wave, suite.seed()); });

  suite.add(concat(type, "/every_alignment"), 7 * least, [&suite] {
    for (std::size_t offset = 0; offset < 16; ++offset) {
      const Layout layout{
          7 * least - offset, offset % 3 == 0, offset, offset * 7 % 16,
          offset == 0 && sizeof(typename Reduction::Value) == sizeof(typename Reduction::Result)};
      check<Reduction, Policy>(layout, suite.seed());
    }
  });
}

// The count sets the size of the tiles. This takes a count near the last for each size, and one
// past them all.
template <class Reduction>
void check_every_tiling(std::uint64_t seed) {
  using Tiling = warpbook::detail::ScanTiling<ScanPolicy, typename Reduction::Result>;
  constexpr std::size_t step = ScanPolicy::few_tiles * Tiling::min_tile_size;
  constexpr std::size_t end = step * Tiling::max_resident * Tiling::one_wave_packs;
  for (std::size_t count = step; count <= end; count += step) {
    if (count == end || Tiling::packs_per_thread(count) != Tiling::packs_per_thread(count + 1)) {
      const std::size_t offset = count / step % 4;
      check<Reduction, ScanPolicy>({count - 5, count / step % 3 == 0, offset, offset}, seed);
    }
  }
}

// The values from `first` to `last`. Zeros and stale totals do not join up with a real one.
struct Range {
  std::uint32_t first;
  std::uint32_t last;

  bool operator==(const Range& other) const { return first == other.first && last == other.last; }
  friend std::ostream& operator<<(std::ostream& out, const Range& range) {
    return out << range.first << " to " << range.last;
  }
};

// Counts each call that is not for adjacent ranges, even if its result is dropped.
struct JoinRanges {
  unsigned* wrong_calls;
  std::uint32_t count;

  __device__ Range operator()(Range earlier, Range later) const {
    const bool is_initial = earlier.first == ~0U && earlier.last == ~0U;
    const bool is_head = later.first == 1;
    const bool fits = is_initial ? is_head : earlier.last + 1 == later.first;
    if (!fits || later.first < 1 || later.first > later.last || later.last > count) {
      atomicAdd(wrong_calls, 1);
    }
    return {earlier.first, later.last};
  }
};

template <class Policy>
void check_operands(std::uint32_t count) {
  const Range initial{~0U, ~0U};
  std::vector<Range> values(count);
  for (std::uint32_t i = 0; i < count; ++i) values[i] = {i + 1, i + 1};
  for (const bool exclusive : {false, true}) {
    std::vector<Range> expected(count);
    for (std::uint32_t i = 0; i < count; ++i) {
      const Range before = i == 0 ? initial : Range{initial.first, i};
      expected[i] = exclusive ? before : Range{1, i + 1};
    }
    const test_util::DeviceBuffer<unsigned> wrong_calls(std::vector<unsigned>{0});
    const Layout layout{count, exclusive};
    const JoinRanges op{wrong_calls.data(), count};
    test_util::expect_equal(layout.text(), scan_test::scan<Policy>(values, layout, op, initial),
                            expected);
    test_util::expect_equal("wrong calls for the " + layout.text(), wrong_calls.to_host().front(),
                            0U);
  }
}

void add_operand_cases(support::Suite& suite) {
  suite.add("operands/every_small_count", 25000, [] {
    for (std::uint32_t count = 1; count <= 140; ++count) check_operands<TinyTiles>(count);
  });
  const auto add = [&](const char* policy, std::uint32_t count, auto check) {
    suite.add(concat("operands/", policy, '/', count), count, [=] { check(count); });
  };
  // A tiny tile holds 64, so these end around a node of each level. The flat tree ends at 32,768.
  for (const std::uint32_t node : {2048, 32768, 65536, 2097152}) {
    for (const std::uint32_t count : {node - 1, node, node + 1}) {
      add("tiny_tiles", count, check_operands<TinyTiles>);
    }
  }
  // The last has more tiles than any GPU runs at once, so a block takes several.
  for (const std::uint32_t count : {1001, 20011, 9000011}) {
    add("default", count, check_operands<ScanPolicy>);
  }
}

}  // namespace

int main(int argc, char** argv) {
  using support::Composition;
  using support::SumOf;
  using support::SumOfRecords;
  support::Suite suite("Checks warpbook's scans at each boundary of their tiling.");
  add_cases<SumOf<std::uint8_t>>(suite, "u8");
  add_cases<SumOf<std::uint8_t, std::uint64_t, 255>>(suite, "u8_to_u64");
  add_cases<SumOf<__half, float, 3>>(suite, "f16_to_f32");
  add_cases<SumOf<float, float, 3>>(suite, "f32");
  add_cases<SumOf<std::int32_t, float, 3>, OneStage>(suite, "i32_to_f32_one_stage");
  add_cases<Composition>(suite, "non_commutative");
  add_cases<SumOfRecords<std::uint8_t, 3>>(suite, "3_bytes");
  add_cases<SumOfRecords<std::uint64_t, 16>>(suite, "128_bytes");
  suite.add("every_tiling/f32", 8000000,
            [&] { check_every_tiling<SumOf<float, float, 2>>(suite.seed()); });
  suite.add("every_tiling/non_commutative", 4000000,
            [&] { check_every_tiling<Composition>(suite.seed()); });
  add_operand_cases(suite);
  // Few values that still make a block take several tiles, so that the sanitizers see that too.
  suite.add("second_stage/tiny_tiles", 25000,
            [&] { check_both<SumOfRecords<std::uint32_t, 3>, TinyTiles>(300007, suite.seed()); });
  return suite.run(argc, argv);
}
