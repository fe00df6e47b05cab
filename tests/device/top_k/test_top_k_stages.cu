// Each stage of warpbook's top-k at its limits, on the patterns that defeat a threshold.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "device/top_k/checks.cuh"
#include "support/lengths.h"
#include "support/refusal.h"
#include "support/watched.cuh"

namespace {

using support::offsets_of;
using test_util::concat;
using test_util::DeviceBuffer;
using top_k_test::Job;
using top_k_test::TallTrees;
using warpbook::TopKPolicy;

std::vector<Job> jobs_for(const std::vector<int>& lengths, std::uint64_t k, std::uint64_t seed) {
  std::vector<Job> jobs;
  test_util::Random random(seed);
  for (const sort_test::FloatPattern& pattern : sort_test::float_patterns) {
    Job job{pattern.name, {}, offsets_of(lengths), k, random.below(4) != 0, random.below(3) * 7};
    for (int i = 0; i < job.offsets.back(); ++i) {
      job.keys.push_back(reference::bits_of(pattern.key(i, random)));
    }
    // A k of its own for each segment, which may lie outside the range.
    for (std::size_t s = 0; s < lengths.size() && jobs.size() % 3 == 2; ++s) {
      job.ks.push_back(static_cast<std::int64_t>(random.below(k + k / 4 + 3)) - 1);
    }
    jobs.push_back(job);
  }
  return jobs;
}

template <class Policy>
void add_rows(support::Suite& suite, const std::string& stage, int rows, int length,
              const std::vector<int>& ks) {
  suite.add(concat(stage, '/', rows, 'x', length), std::uint64_t{1} * rows * length, [=, &suite] {
    for (const int k : ks) {
      for (const Job& job : jobs_for(std::vector<int>(rows, length), k, suite.seed() + k)) {
        top_k_test::check_rows<Policy, float>(job);
      }
    }
  });
}

void check_every_length(std::uint64_t seed) {
  std::vector<int> lengths(300);
  for (int i = 0; i < 300; ++i) lengths[i] = i * 7 % 300;
  for (const int k : {0, 1, 20, 70}) {
    for (const Job& job : jobs_for(lengths, k, seed)) {
      top_k_test::check_ragged<TallTrees, float>(job);
    }
  }
}

// Nothing outside the segments may be read, though groups and runs reach past their ends.
void check_iterator(std::uint64_t seed) {
  for (const int k : {7, 100, 2049, 9000}) {
    Job job = jobs_for({3, 20011, 0, 17, 90001, 5}, k, seed).front();
    job.offsets.front() = 2;
    job.offsets.back() -= 5;  // An empty segment at the very end.
    const support::Strays strays;
    top_k_test::check_ragged<TallTrees, float>(job, [&](const float* keys) {
      return support::watched(keys, job.offsets.front(), job.offsets.back(), strays);
    });
    strays.expect_none("reads outside the segments");
  }
}

// The results may be anything, but the accesses must stay inside the arrays.
void check_bad_offsets(std::uint64_t seed) {
  constexpr std::int64_t count = 24001;
  const DeviceBuffer<float> keys(test_util::random_values<float>(count, seed));
  const std::vector<std::int64_t> choices{0, 5, 9000, count, count + 1, -1, std::int64_t{1} << 40};
  test_util::Random random(seed);
  for (int round = 0; round < 30; ++round) {
    const std::uint64_t k = round % 3 == 0 ? 2049 : 1 + random.below(100);
    std::vector<std::int64_t> cuts(2 + random.below(4));
    for (std::int64_t& cut : cuts) cut = choices[random.below(choices.size())];
    const DeviceBuffer<std::int64_t> offsets(cuts);
    const warpbook::RaggedSegments segments(offsets.data(), cuts.size() - 1, count);
    const support::Guarded<float> top(segments.segment_bound() * k, 0);
    const support::Guarded<int> indices(segments.segment_bound() * k, 0);
    const auto scratch = support::guarded_scratch(
        warpbook::segmented_top_k_scratch_bytes<float, TallTrees>(segments, k));
    scratch.fill_bytes(0xFF);
    const support::Strays strays;
    WARPBOOK_CHECK(warpbook::segmented_top_k<TallTrees>(
        support::watched(static_cast<const float*>(keys.data()), 0, count, strays), segments, k,
        top.data(), indices.data(), nullptr, warpbook::TopK::largest, scratch.data(),
        scratch.size()));
    support::finish_kernels();
    strays.expect_none("reads outside the keys");
    top.expect_guards_unchanged("the keys");
    indices.expect_guards_unchanged("the indices");
    scratch.expect_guards_unchanged("the scratch");
  }
}

void check_k_of_0() {
  const DeviceBuffer<float> keys(std::vector<float>(6, 1));
  const DeviceBuffer<std::int64_t> offsets({0, 2, 4, 6});
  const DeviceBuffer<int> one(std::vector<int>{1});
  const DeviceBuffer<int> filled({9, 9, 9});
  const warpbook::RaggedSegments segments(offsets.data(), warpbook::DeviceCount(one.data(), 3), 6);
  warpbook::Workspace workspace;
  WARPBOOK_CHECK(warpbook::segmented_top_k<TallTrees>(
      keys.data(), segments, 0, static_cast<float*>(nullptr), static_cast<int*>(nullptr),
      filled.data(), warpbook::TopK::largest, workspace));
  test_util::expect_equal("filled slots of one segment in three", filled.to_host(), {0, 9, 9});
}

void check_limits() {
  const DeviceBuffer<float> keys(std::vector<float>(3000, 1));
  const DeviceBuffer<float> top(3000);
  const DeviceBuffer<int> indices(3000);
  warpbook::Workspace workspace;
  const auto take = [&](auto policy, std::uint64_t count, std::uint64_t k) {
    return warpbook::top_k<decltype(policy)>(keys.data(), count, k, top.data(), indices.data(),
                                             warpbook::TopK::largest, workspace);
  };
  support::expect_refused("a k past the count", take(TopKPolicy{}, 100, 101));
  support::expect_refused("a k past the policy's",
                          take(top_k_test::SmallK<TopKPolicy>{}, 3000, 2049));
  const support::Strays strays;  // Behind an iterator, the keys cannot be refused for an overlap.
  const auto hidden = support::watched(static_cast<const float*>(keys.data()), 0, 3000, strays);
  support::expect_refused("too many keys for the indices",
                          warpbook::top_k(hidden, 1ULL << 31U, 1, top.data(), indices.data(),
                                          warpbook::TopK::largest, workspace));
  WARPBOOK_CHECK(take(TopKPolicy{}, 0, 0));

  for (std::uint64_t count = 2048; count <= 1ULL << 40U; count *= 8) {
    test_util::expect(
        concat("the scratch for ", count, " keys is within its bound"),
        warpbook::top_k_scratch_bytes<std::uint8_t>(count, 2048) <= 0.07 * count + 2048);
    test_util::expect("and so is that of a large k",
                      warpbook::top_k_scratch_bytes<float>(count, count) <=
                          (0.2 * 4 + 4 * 4 + 26) * count + (1 << 21));
  }
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks each stage of warpbook's top-k at its limits.");
  add_rows<TopKPolicy>(suite, "short", 77, 8, {0, 1, 8});
  add_rows<TopKPolicy>(suite, "short", 9, 17, {1, 17});
  add_rows<TopKPolicy>(suite, "short", 9, 100, {16, 17, 100});
  add_rows<TopKPolicy>(suite, "short", 9, 256, {8, 32, 33, 256});
  add_rows<TopKPolicy>(suite, "warp", 9, 257, {8, 32, 33, 64});
  add_rows<top_k_test::FewThreads>(suite, "warp", 3, 4099, {1, 64});
  add_rows<TopKPolicy>(suite, "block", 3, 2048, {65, 129, 2048});
  add_rows<TopKPolicy>(suite, "block", 1, 16001, {1, 1025, 2048});
  add_rows<TallTrees>(suite, "tree", 2, 12007, {1, 3, 50, 200});
  add_rows<TopKPolicy>(suite, "tree", 5, 128256, {50, 2048});
  add_rows<TallTrees>(suite, "tree", 1, 1700003, {2, 2048});
  add_rows<TopKPolicy>(suite, "tree", 3000, 1500, {8});
  add_rows<TopKPolicy>(suite, "large_k", 2, 5000, {2049, 5000});
  add_rows<TallTrees>(suite, "sieve", 1, 24001, {3000, 24000});
  add_rows<sort_test::ClosePivots<TopKPolicy>>(suite, "missed_pivots", 5, 70001, {2049});
  add_rows<TopKPolicy>(suite, "sieve", 3, 1700003, {2049, 30000});
  suite.add("every_length", 300, [&] { check_every_length(suite.seed()); });
  suite.add("iterator", 110037, [&] { check_iterator(suite.seed()); });
  suite.add("bad_offsets", 24001, [&] { check_bad_offsets(suite.seed()); });
  suite.add("k_of_0", check_k_of_0);
  suite.add("limits", check_limits);
  return suite.run(argc, argv);
}
