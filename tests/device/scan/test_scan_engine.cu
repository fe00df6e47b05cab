// The scan's engine takes heads that only the data can tell, and an output that is no array: what a
// scan by key, a ragged scan and a selection need of it.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/guarded.h"
#include "support/reductions.cuh"
#include "support/suite.h"
#include "test_util.h"
#include "warpbook/detail/count.cuh"
#include "warpbook/detail/scan/launch.cuh"
#include "warpbook/detail/scan/parts.cuh"
#include "warpbook/device/scan.cuh"

namespace {

namespace engine = warpbook::detail;
using support::Affine;
using test_util::concat;
using test_util::DeviceBuffer;

// Tiles of 64 values, so that a short input climbs the tree.
struct TinyTiles : warpbook::ScanPolicy {
  static constexpr int block_threads = 32;
  static constexpr int bytes_per_thread = 16;
  static constexpr int few_tiles = 1;
};

// A head is where the key changes. A tile cannot know where its first segment started.
struct KeyChanges {
  const int* keys;

  struct InTile {
    const int* keys;
    std::uint64_t first;
    std::uint64_t segment_start = 0;

    [[nodiscard]] __device__ unsigned from(unsigned place, unsigned end) const {
      while (place < end && first + place > 0 && keys[first + place] == keys[first + place - 1]) {
        ++place;
      }
      return place;
    }

    [[nodiscard]] __device__ unsigned after(unsigned head, unsigned end) const {
      return from(head + 1, end);
    }
  };

  [[nodiscard]] __device__ InTile in_tile(std::uint64_t first, unsigned /*size*/) const {
    return {keys, first};
  }
};

template <class Policy>
void check_by_key(std::size_t count, std::uint64_t longest, std::uint64_t seed) {
  test_util::Random random(seed);
  std::vector<int> host_keys;
  for (int key = 0; host_keys.size() < count; ++key) {
    host_keys.insert(host_keys.end(), 1 + random.below(key % 2 == 0 ? longest : 3), key);
  }
  const auto host_values = support::make_values<support::Composition>(count, seed);
  const DeviceBuffer<int> keys(host_keys);
  const DeviceBuffer<Affine> values(host_values);
  const Affine initial{3, 5};
  warpbook::Workspace workspace;

  for (const bool is_exclusive : {false, true}) {
    const support::Guarded<Affine> results(count, 0);
    const engine::ScanJob<Affine, engine::ReadFrom<const Affine*>, KeyChanges,
                          engine::WriteTo<Affine*, Affine>, engine::CountOnHost>
        job{{values.data()}, {keys.data()}, {results.data()}, {count}, is_exclusive, initial};
    WARPBOOK_CHECK(engine::launch_scan<Policy>(job, support::Compose{}, {}, {}, workspace));

    std::vector<Affine> expected(count);
    Affine total{};
    for (std::size_t i = 0; i < count; ++i) {
      if (i == 0 || host_keys[i] != host_keys[i - 1]) {
        total = is_exclusive ? initial : support::Composition::identity;
      }
      expected[i] = total;
      total = support::Compose{}(total, host_values[i]);
      if (!is_exclusive) expected[i] = total;
    }
    test_util::expect_equal(is_exclusive ? "exclusive results" : "inclusive results",
                            results.to_host(), expected);
  }
}

// Takes the exclusive sums of flags as the places of the flagged indices.
struct ScatterIndices {
  const std::uint8_t* flags;
  unsigned* indices;

  template <class Finish>
  __device__ void store(std::uint64_t first, const unsigned* strip, unsigned count,
                        Finish finish) const {
    for (unsigned i = engine::own_lane(); i < count; i += engine::warp_threads) {
      engine::Pack<unsigned, 1> place{{strip[i]}};
      finish(place, i == 0);
      if (flags[first + i] != 0) indices[place.values[0]] = first + i;
    }
  }
};

void check_selection(std::size_t count, std::uint64_t seed) {
  auto host_flags = test_util::random_values<std::uint8_t>(count, seed);
  std::vector<unsigned> expected;
  for (std::size_t i = 0; i < count; ++i) {
    host_flags[i] %= 2;
    if (host_flags[i] != 0) expected.push_back(i);
  }
  const DeviceBuffer<std::uint8_t> flags(host_flags);
  const support::Guarded<unsigned> indices(expected.size(), 0);
  const engine::ScanJob<unsigned, engine::ReadFrom<const std::uint8_t*>, engine::EqualSegments,
                        ScatterIndices, engine::CountOnHost>
      job{{flags.data()}, {count}, {flags.data(), indices.data()}, {count}, true, 0};
  warpbook::Workspace workspace;
  WARPBOOK_CHECK(
      engine::launch_scan<warpbook::ScanPolicy>(job, warpbook::Sum{}, {}, {}, workspace));
  test_util::expect_equal("chosen indices", indices.to_host(), expected);
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks the scan's engine with other heads and another output.");
  for (const std::size_t count : {20011, 4000037}) {
    for (const std::uint64_t longest : {3, 200, 10000, 400000}) {
      suite.add(concat("by_key/", count, "/runs_to_", longest), count, [=, &suite] {
        check_by_key<TinyTiles>(count, longest, suite.seed());
        check_by_key<warpbook::ScanPolicy>(count, longest, suite.seed());
      });
    }
    suite.add(concat("selection/", count), count,
              [=, &suite] { check_selection(count, suite.seed()); });
  }
  return suite.run(argc, argv);
}
