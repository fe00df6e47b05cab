// The MSD sort of 32-bit keys: each kind of bucket, and each reason to leave the keys to the stable
// sort.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "support/lengths.h"
#include "support/sort/checked_sort.h"
#include "support/sort/key_patterns.h"
#include "support/sort/sorter.cuh"
#include "support/suite.h"
#include "test_util.h"

namespace {

namespace sorting = sort_test::sorting;
namespace msd = sorting::msd;
using sort_test::random_keys;
using sort_test::Sorter;
using sort_test::Words;
using test_util::concat;
using warpbook::SortOrder;

struct Policy : warpbook::RadixSortPolicy {
  static constexpr std::uint64_t most_to_merge = 0;
  static constexpr std::uint64_t fewest_for_msd = 1;
};

enum class Plan : char { forced, sampled };
enum class Taken : char { no, yes };

// In both directions, and at two alignments.
void check(const Sorter& sorter, const std::string& input, const Words& keys, Taken taken,
           Plan plan = Plan::forced) {
  for (const SortOrder order : {SortOrder::ascending, SortOrder::descending}) {
    sort_test::Setup setup{sort_test::Form::copying, order == SortOrder::ascending ? 0UL : 5UL};
    if (plan == Plan::forced) setup.lowest_digit_index = 0;
    const sort_test::CheckedSort job(sorter, keys, setup);
    job.enqueue(sort_test::Tuning::usual, {order});
    job.verify({order}, input);

    const auto layout =
        sorting::flat_scratch_layout<Policy, unsigned, sorting::NoValue>(keys.size(), false);
    void* const scratch = warpbook::detail::first_line_of(job.call({}).scratch);
    unsigned left = 1;
    WARPBOOK_CHECK(cudaMemcpy(&left, layout.keys_left.in<unsigned>(scratch), sizeof(left),
                              cudaMemcpyDeviceToHost));
    test_util::expect_equal<std::size_t>(input + " keys left to the stable sort", left,
                                         taken == Taken::yes ? 0 : keys.size());
    if (keys.size() > 1000000) return;  // The host's sort takes long.
  }
}

constexpr int capacity(int list) {
  return msd::small_bucket_threads(list) * msd::small_bucket_packs_per_thread * msd::Bucket::pack;
}

// The greatest suffix is also the padding, and the middle two lie in different halves.
void check_few_suffixes(const Sorter& sorter, int size, std::uint64_t seed) {
  test_util::Random random(seed);
  for (const Words& suffixes :
       {Words{0}, Words{0xFFFF}, Words{0x7FFF, 0x8000}, Words{0, 31, 32, 0xFFFE, 0xFFFF}}) {
    Words keys = random_keys(5200, seed);
    for (int i = 0; i < size; ++i) {
      keys.push_back(0x12340000 + suffixes[random.below(suffixes.size())]);
    }
    check(sorter, "few suffixes", keys, Taken::yes);
  }
}

// Each top digit has several tiles, and each block takes several.
void check_many_tiles(const Sorter& sorter, std::uint64_t seed) {
  Words keys = random_keys(7000003, seed);
  for (std::uint64_t& key : keys) key &= 0x87FFFFFF;
  check(sorter, "random", keys, Taken::yes, Plan::sampled);
}

Words numbers(std::size_t count, std::uint64_t seed) {
  Words keys = random_keys(count, seed);
  for (std::uint64_t& key : keys) key &= 0xFF7FFFFF;  // No exponent is all ones.
  return keys;
}

// Equal floats with different bits must stay in their order, which this sort cannot promise.
void check_ties(const Sorter& sorter, std::uint64_t seed) {
  const auto with = [&](const char* input, const Words& planted, Taken taken) {
    Words keys = numbers(6001, seed);
    for (std::size_t i = 0; i < 40; ++i) keys[i * 149] = planted[i % planted.size()];
    check(sorter, input, keys, taken);
  };
  const std::uint64_t sign = 0x80000000;
  const std::uint64_t infinity = 0x7F800000;
  for (const std::uint64_t nan : {infinity + 1, sign - 1, sign + infinity + 1, 2 * sign - 1}) {
    with("one NaN", {nan, infinity, sign + infinity, nan & sign, 1, sign + 1}, Taken::yes);
    with("two NaNs", {nan, nan ^ sign}, Taken::no);
    with("two payloads", {nan, nan ^ 2}, Taken::no);
  }
  with("both zeros", {0, sign}, Taken::no);
}

void check_large_bucket(const Sorter& sorter, std::uint64_t seed) {
  Words keys = random_keys(200003, seed);
  for (std::size_t i = 0; i < keys.size(); i += 2) keys[i] %= msd::suffix_values;
  check(sorter, "crowded", keys, Taken::no);
}

// Block 0 counts one more key of a bucket than 16 bits hold. The bucket itself is not too large.
void check_overflow(const Sorter& sorter, std::uint64_t seed) {
  constexpr std::size_t tile =
      warpbook::detail::grid_stride_tile_size<unsigned, msd::bucket_threads, msd::bucket_loads>;
  const std::size_t stride = tile * warpbook::detail::DeviceLimits().multiprocessors();
  Words keys = random_keys(std::max<std::size_t>(4 * stride, 40UL * msd::suffix_values), seed);
  for (std::size_t i = 0; i < msd::suffix_values; ++i) {
    keys[i / tile * stride + i % tile] %= msd::suffix_values;
  }
  check(sorter, "overflowing", keys, Taken::no);
}

// These would be slower than in the stable sort.
void check_sample(const Sorter& sorter, std::uint64_t seed) {
  const Words random = random_keys(1500007, seed);
  const auto decline = [&](const char* input, auto key_at) {
    Words keys(random.size());
    for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = key_at(i);
    check(sorter, input, keys, Taken::no, Plan::sampled);
  };
  decline("sorted", [](std::size_t i) { return i * 2803; });
  decline("three-digit", [&](std::size_t i) { return random[i] & 0xFFFF00FF; });
  decline("often null", [&](std::size_t i) { return i % 40 == 0 ? random[i] % 9999 : random[i]; });
  decline("repeated", [&](std::size_t i) { return random[random[i] % 60000]; });
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks the radix sort's path for many 32-bit keys with no values.");
  const auto integers = sort_test::sorter_with<Policy, int, void, sort_test::Division::none>("i32");
  const auto floats = sort_test::sorter_with<Policy, float, void, sort_test::Division::none>("f32");
  const auto add = [&](const std::string& name, std::uint64_t size, const auto& run) {
    suite.add(name, size, [=, &suite] {
      if (warpbook::detail::DeviceLimits().max_shared_bytes() < msd::shared_bytes) {
        throw test_util::CannotRun("a block of this GPU has too little shared memory");
      }
      run(suite.seed());
    });
  };
  const auto add_buckets = [&](const char* name, const std::vector<int>& sizes) {
    add(concat("buckets/", name), support::offsets_of(sizes).back(), [=](std::uint64_t seed) {
      const Words keys = sort_test::clustered_keys(sizes, msd::suffix_bits, seed);
      check(integers, "clustered", keys, Taken::yes);
    });
  };
  add_buckets("small", {1, 7, 0, 8, 9, capacity(0), capacity(0) + 1, capacity(1), capacity(1) + 1});
  add_buckets("largest_small", {3, capacity(2), 1});
  add_buckets("smallest_large", {5, capacity(2) + 1, 2});
  add_buckets("many_of_each", [] {
    std::vector<int> sizes(600, capacity(0) + 3);
    sizes.insert(sizes.end(), 140, capacity(1) + 5);
    sizes.insert(sizes.end(), 80, capacity(2) + 7);
    return sizes;
  }());
  for (const int size : {1001, 5003, 17001, 60001}) {
    add(concat("few_suffixes/", size), size + 5200,
        [=](std::uint64_t seed) { check_few_suffixes(integers, size, seed); });
  }
  add("many_tiles", 7000003, [=](std::uint64_t seed) { check_many_tiles(integers, seed); });
  add("floats", 900001, [=](std::uint64_t seed) {
    check(floats, "finite", numbers(900001, seed), Taken::yes, Plan::sampled);
  });
  add("float_ties", 6001, [=](std::uint64_t seed) { check_ties(floats, seed); });
  add("large_bucket", 200003, [=](std::uint64_t seed) { check_large_bucket(integers, seed); });
  add("overflow", 9000000, [=](std::uint64_t seed) { check_overflow(integers, seed); });
  add("sample", 1500007, [=](std::uint64_t seed) { check_sample(integers, seed); });
  return suite.run(argc, argv);
}
