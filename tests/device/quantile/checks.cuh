// Takes quantiles or the values of ranks between guard bytes, and compares them with the reference.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "reference/quantile.h"
#include "reference/radix_sort.h"
#include "support/guarded.h"
#include "support/sort/selection_keys.h"
#include "support/suite.h"
#include "test_util.h"
#include "warpbook/device/quantile.cuh"

namespace quantile_test {

struct Job {
  std::string name;
  std::vector<std::int64_t> offsets;  // The reference's. They leave out any gaps.
  std::vector<double> levels;
  int method;
  bool skips_nans;
};

// Up to 16, among which the ends and the median are common.
inline Job draw_job(const std::string& name, const std::vector<std::int64_t>& offsets,
                    test_util::Random& random) {
  Job job{
      name, offsets, {}, static_cast<int>(random.below(4) * random.below(2)), random.below(3) != 0};
  const std::uint64_t counts[] = {1, 1, 2, 3, 16};
  job.levels.resize(counts[random.below(5)]);
  for (double& level : job.levels) {
    level = random.below(3) == 0 ? random.below(3) / 2.0 : random.below(100001) / 1e5;
  }
  return job;
}

template <class Key>
std::vector<std::uint64_t> ordered_bits_of_ranks(const std::vector<Key>& keys, const Job& job,
                                                 const std::vector<std::uint64_t>& ranks) {
  const std::size_t segments = job.offsets.size() - 1;
  std::vector<std::uint64_t> results(ranks.size() * segments, ~0ULL >> (64 - 8 * sizeof(Key)));
  for (std::size_t s = 0; s < segments; ++s) {
    std::vector<std::uint64_t> sorted(job.offsets[s + 1] - job.offsets[s]);
    std::transform(keys.begin() + job.offsets[s], keys.begin() + job.offsets[s + 1], sorted.begin(),
                   reference::ordered_bits<Key>);
    for (std::size_t r = 0; r < ranks.size(); ++r) {
      if (ranks[r] >= sorted.size()) continue;
      std::nth_element(sorted.begin(), sorted.begin() + ranks[r], sorted.end());
      results[r * segments + s] = sorted[ranks[r]];
    }
  }
  return results;
}

// The ranks lie as far along the longest segment as the levels say.
template <class Policy, class Key, class Input, class Segments>
void check(const Job& job, const std::vector<Key>& keys, Input input, const Segments& segments) {
  const std::size_t count = job.offsets.size() - 1;
  const std::string of = test_util::concat(" at ", job.levels.size(), " levels of ", count,
                                           " segments of ", job.name, " values");
  const auto scratch = support::guarded_scratch(
      warpbook::segmented_quantile_scratch_bytes<Key, Policy>(segments, job.levels.size()));

  const char* const methods[] = {"linear", "lower", "higher", "nearest"};
  const warpbook::Quantiles quantiles{
      {job.levels.data(), job.levels.size()},
      static_cast<warpbook::QuantileMethod>(job.method),
      job.skips_nans ? warpbook::Nans::skip : warpbook::Nans::propagate};
  const support::Guarded<double> results(count * job.levels.size(), 1);
  WARPBOOK_CHECK(warpbook::segmented_quantile<Policy>(input, segments, quantiles, results.data(),
                                                      scratch.data(), scratch.size()));
  support::finish_kernels();
  test_util::expect_equal(test_util::concat("quantiles (", methods[job.method], ")", of),
                          reference::ordered_bits_of_each(results.to_host()),
                          reference::ordered_bits_of_each(reference::quantiles(
                              keys, job.offsets, job.levels, methods[job.method], job.skips_nans)));

  std::int64_t longest = 1;
  for (std::size_t s = 0; s < count; ++s) {
    longest = std::max(longest, job.offsets[s + 1] - job.offsets[s]);
  }
  std::vector<std::uint64_t> ranks(job.levels.size());
  for (std::size_t r = 0; r < ranks.size(); ++r) ranks[r] = job.levels[r] * (longest - 1);
  const support::Guarded<Key> values(count * ranks.size(), 1);
  WARPBOOK_CHECK(warpbook::segmented_kth_value<Policy>(input, segments,
                                                       {ranks.data(), ranks.size()}, values.data(),
                                                       scratch.data(), scratch.size()));
  support::finish_kernels();
  test_util::expect_equal("ranks" + of, reference::ordered_bits_of_each(values.to_host()),
                          ordered_bits_of_ranks(keys, job, ranks));
  scratch.expect_guards_unchanged("the scratch" + of);
}

}  // namespace quantile_test
