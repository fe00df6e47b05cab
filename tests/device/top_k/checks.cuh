// Runs one top-k between guard bytes, sorted and unsorted, and compares it with the reference.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "reference/top_k.h"
#include "support/guarded.h"
#include "support/sort/selection_keys.h"
#include "support/suite.h"
#include "test_util.h"
#include "warpbook/device/top_k.cuh"

namespace top_k_test {

using sort_test::Words;
using Offsets = std::vector<std::int64_t>;

// Small inputs then get tall trees, or several sieves for a large k.
struct TallTrees : sort_test::ManySieves<warpbook::TopKPolicy> {
  static constexpr unsigned most_scanned_per_thread = 1;
  static constexpr unsigned entries_per_launch = 0;
};

struct FewThreads : warpbook::TopKPolicy {
  static constexpr int most_team_threads = 32;
};

template <class Policy>
struct SmallK : Policy {
  static constexpr std::uint64_t largest_k = 2048;
};

struct Job {
  std::string name;
  Words keys;  // A key of fewer than 64 bits takes the low ones.
  Offsets offsets;
  std::uint64_t k;
  bool largest = true;
  std::size_t misalignment = 0;    // In keys.
  std::vector<std::int64_t> ks{};  // One for each segment, if they differ.
};

struct AsPointer {
  template <class Key>
  const Key* operator()(const Key* keys) const {
    return keys;
  }
};

template <class Policy, class Key, class Index, class Segments, class AsInput = AsPointer>
void check(const Job& job, const Segments& segments, AsInput as_input = {}) {
  const std::vector<Key> host_keys = sort_test::keys_from<Key>(job.keys);
  const std::size_t count = job.offsets.size() - 1;
  const support::Guarded<Key> keys(host_keys, job.misalignment);
  const test_util::DeviceBuffer<std::int64_t> ks(job.ks);
  const auto k =
      job.ks.empty() ? warpbook::KPerSegment(job.k) : warpbook::KPerSegment(ks.data(), job.k);
  const auto which = job.largest ? warpbook::TopK::largest : warpbook::TopK::smallest;
  for (const bool is_sorted : {true, false}) {
    const support::Guarded<Key> top(count * job.k, 1);
    const support::Guarded<Index> indices(count * job.k, 1);
    const support::Guarded<Index> filled(count, 1);
    const auto scratch = support::guarded_scratch(
        warpbook::segmented_top_k_scratch_bytes<Key, Policy>(segments, job.k));
    const auto take = [&](auto... all) {
      return is_sorted ? warpbook::segmented_top_k<Policy>(all...)
                       : warpbook::segmented_top_k_unsorted<Policy>(all...);
    };
    WARPBOOK_CHECK(take(as_input(keys.data()), segments, k, top.data(), indices.data(),
                        filled.data(), which, scratch.data(), scratch.size()));
    support::finish_kernels();

    const std::string of =
        test_util::concat(" of the ", job.k, job.largest ? " largest" : " smallest", " in ", count,
                          " segments of ", job.name, " keys", is_sorted ? "" : ", unsorted");
    const reference::TopK expected =
        reference::top_k(host_keys, job.offsets, job.k, job.largest, is_sorted, job.ks);
    test_util::expect_equal("indices" + of, indices.to_host_as_int64(), expected.indices);
    test_util::expect_equal("keys" + of, reference::bits_of_each(top.to_host()), expected.key_bits);
    test_util::expect_equal("filled slots" + of, filled.to_host_as_int64(), expected.filled);
    scratch.expect_guards_unchanged("the scratch" + of);
  }
}

template <class Policy, class Key, class AsInput = AsPointer>
void check_ragged(const Job& job, AsInput as_input = {}) {
  const test_util::DeviceBuffer<std::int64_t> offsets(job.offsets);
  const warpbook::RaggedSegments segments(offsets.data(), offsets.size() - 1, job.keys.size());
  check<Policy, Key, std::int64_t>(job, segments, as_input);
}

// The job's segments are of one length.
template <class Policy, class Key>
void check_rows(const Job& job) {
  check<Policy, Key, std::int32_t>(job,
                                   warpbook::EqualRows(job.offsets.size() - 1, job.offsets[1]));
}

}  // namespace top_k_test
