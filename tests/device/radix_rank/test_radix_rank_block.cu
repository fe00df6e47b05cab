// CUB's block radix rank classes, and ours, give the ranks of a stable sort, in each of
// `configurations`.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "device/radix_rank/configurations.h"
#include "device/radix_rank/kernels.h"
#include "reference/radix_rank.h"
#include "support/suite.h"
#include "test_util.h"

namespace {

using rank_test::Algorithm;
using rank_test::Configuration;
using test_util::concat;
using Keys = std::vector<std::uint64_t>;

constexpr std::uint64_t tiles_in_a_case = 15;  // Five patterns at three places.

struct Tile {
  std::string name;
  reference::Digit digit;
  Keys keys;
};

// Each pattern of digits, at the bottom, in the middle and at the top of the key. The bits outside
// the digit are random, so a rank that looks at one of them is wrong.
std::vector<Tile> make_tiles(const Configuration& configuration, std::uint64_t seed) {
  test_util::Random random(seed);
  const int bits = configuration.shape.digit_bits;
  const int spare_bits = configuration.key_bits - bits;
  const std::uint64_t size = configuration.shape.tile_size();
  const std::uint64_t digits = std::uint64_t{1} << bits;

  std::vector<Tile> tiles;
  for (const int first_bit : {0, spare_bits / 2, spare_bits}) {
    const auto add = [&](const char* pattern, const auto& digit_at) {
      Keys keys(size);
      for (std::uint64_t i = 0; i < size; ++i) {
        const std::uint64_t others = random.bits() & ~((digits - 1) << first_bit);
        keys[i] = others | (digit_at(i) % digits) << first_bit;
      }
      tiles.push_back({concat(pattern, " digits at bit ", first_bit), {first_bit, bits}, keys});
    };
    // The first and last digits are where a count is most likely to be dropped.
    const std::uint64_t same = first_bit == 0            ? 0
                               : first_bit == spare_bits ? digits - 1
                                                         : random.bits();
    add("equal", [&](std::uint64_t) { return same; });
    add("ascending", [&](std::uint64_t i) { return i * digits / size; });
    add("descending", [&](std::uint64_t i) { return digits - 1 - i * digits / size; });
    add("random", [&](std::uint64_t) { return random.bits(); });
    add("low-entropy", [&](std::uint64_t) {
      std::uint64_t digit = digits - 1;
      for (int word = 0; word < 4; ++word) digit &= random.bits();
      return digit;
    });
  }
  return tiles;
}

std::vector<int> part(const std::vector<int>& whole, std::size_t index, std::size_t size) {
  const int* const first = whole.data() + index * size;
  return {first, first + size};
}

void check(const support::Suite& suite, Algorithm algorithm, const Configuration& configuration,
           const rank_test::Kernel& kernel) {
  if (kernel.function == nullptr) {
    test_util::expect("only known defect 3 keeps a kernel from being compiled",
                      rank_test::counts_early(algorithm) && configuration.shape.digit_bits < 5);
    throw support::CannotRun("early counts under 5 bits need CCCL 3.2 (known defect 3)");
  }
  if (kernel.shared_bytes > suite.device().sharedMemPerBlockOptin) {
    throw support::CannotRun("does not fit in this GPU's shared memory");
  }

  const std::vector<Tile> tiles = make_tiles(configuration, suite.seed());
  Keys all_keys;
  std::vector<int> all_first_bits;
  for (const Tile& tile : tiles) {
    all_keys.insert(all_keys.end(), tile.keys.begin(), tile.keys.end());
    all_first_bits.push_back(tile.digit.first_bit);
  }
  const rank_test::Shape& shape = configuration.shape;
  const std::size_t digits = configuration.with_prefixes ? std::size_t{1} << shape.digit_bits : 0;
  const test_util::DeviceBuffer<std::uint64_t> keys(all_keys);
  const test_util::DeviceBuffer<int> first_bits(all_first_bits);
  const test_util::DeviceBuffer<int> ranks(all_keys.size());
  const test_util::DeviceBuffer<int> prefixes(tiles.size() * digits);

  WARPBOOK_CHECK(cudaFuncSetAttribute(kernel.function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                      static_cast<int>(kernel.shared_bytes)));
  kernel.function<<<tiles.size(), dim3(shape.x, shape.y, shape.z), kernel.shared_bytes>>>(
      {keys.data(), first_bits.data(), ranks.data(), prefixes.data()});
  support::finish_kernels();

  const std::vector<int> all_ranks = ranks.to_host();
  const std::vector<int> all_prefixes = prefixes.to_host();
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    const Tile& tile = tiles[i];
    test_util::expect_equal(
        "ranks of " + tile.name, part(all_ranks, i, tile.keys.size()),
        reference::stable_ranks(tile.keys, tile.digit, configuration.descending));
    if (!configuration.with_prefixes) continue;
    test_util::expect_equal(
        "prefixes of " + tile.name, part(all_prefixes, i, digits),
        reference::digit_prefixes(tile.keys, tile.digit, configuration.descending));
  }
}

std::string name_of(const char* algorithm, const Configuration& configuration) {
  const rank_test::Shape& shape = configuration.shape;
  return concat(algorithm, '/', shape.x, 'x', shape.y, 'x', shape.z,
                "/keys=", shape.keys_per_thread, "/bits=", shape.digit_bits, "/u",
                configuration.key_bits, configuration.warp_scans ? "/warp_scans" : "/raking",
                configuration.descending ? "/descending" : "/ascending",
                configuration.with_prefixes ? "/prefixes" : "");
}

template <Algorithm Which>
void add_algorithm(support::Suite& suite, const char* algorithm) {
  const std::vector<rank_test::Kernel> kernels = rank_test::kernels_of<Which>();
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    const Configuration configuration = rank_test::configurations[i];
    const std::string name = name_of(algorithm, configuration);
    const std::string reason(rank_test::reason_never_to_run(Which, configuration));
    if (!reason.empty()) {
      suite.add_not_run(name, reason);
    } else {
      suite.add(name, tiles_in_a_case * configuration.shape.tile_size(),
                [&suite, configuration, kernel = kernels[i]] {
                  check(suite, Which, configuration, kernel);
                });
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite(
      "Checks block radix ranks, CUB's and ours, against a stable sort on the host.");
  add_algorithm<Algorithm::basic>(suite, "basic");
  add_algorithm<Algorithm::memoize>(suite, "memoize");
  add_algorithm<Algorithm::match>(suite, "match");
  add_algorithm<Algorithm::early_counts_any>(suite, "early_counts_any");
  add_algorithm<Algorithm::early_counts_atomic_or>(suite, "early_counts_atomic_or");
  add_algorithm<Algorithm::warpbook>(suite, "warpbook");
  return suite.run(argc, argv);
}
