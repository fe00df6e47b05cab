// Work for a workspace, whose results can be checked.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "support/suite.h"
#include "test_util.h"
#include "warpbook/device/arg_extremes.cuh"
#include "warpbook/device/exact_sum.cuh"
#include "warpbook/device/radix_sort.cuh"
#include "warpbook/device/reduce.cuh"
#include "warpbook/device/scan.cuh"

namespace contract {

// Every primitive, each after one that leaves the scratch in another state.
class Sequence {
 public:
  Sequence(std::size_t count, std::uint64_t seed)
      : host_(test_util::random_positive_integers<std::uint8_t>(count, 255, seed)),
        bytes_(host_),
        floats_(std::vector<float>(host_.begin(), host_.end())),
        sorted_(count),
        words_(std::vector<std::uint32_t>(host_.begin(), host_.end())),
        sums_(count) {}

  void enqueue(warpbook::Workspace& workspace) const {
    const std::size_t count = host_.size();
    WARPBOOK_CHECK(
        warpbook::inclusive_scan(words_.data(), count, sums_.data(), warpbook::Sum{}, workspace));
    WARPBOOK_CHECK(
        warpbook::reduce(bytes_.data(), count, total_.data(), warpbook::Sum{}, workspace));
    WARPBOOK_CHECK(warpbook::radix_sort_keys(bytes_.data(), count, sorted_.data(), {}, workspace));
    WARPBOOK_CHECK(warpbook::exact_sum(floats_.data(), count, exact_.data(), workspace));
    WARPBOOK_CHECK(warpbook::argmax(sorted_.data(), count, index_.data(), workspace));
  }

  void verify() {
    support::finish_kernels();
    std::vector<std::uint32_t> sums(host_.begin(), host_.end());
    std::partial_sum(sums.begin(), sums.end(), sums.begin());
    const auto sorted = sorted_.to_host();
    test_util::expect_equal("running sums", sums_.to_host(), sums);
    test_util::expect_equal<std::uint64_t>("the sum", total_.to_host().front(), sums.back());
    test_util::expect_equal<float>("the exact sum", exact_.to_host().front(), sums.back());
    test_util::expect("the keys are sorted", std::is_sorted(sorted.begin(), sorted.end()));
    test_util::expect_equal<std::int64_t>(
        "the first of the greatest keys", index_.to_host().front(),
        host_.size() -
            std::count(host_.begin(), host_.end(), *std::max_element(host_.begin(), host_.end())));
    sums_.poison();
    total_.poison();
    exact_.poison();
    index_.poison();
  }

 private:
  std::vector<std::uint8_t> host_;
  test_util::DeviceBuffer<std::uint8_t> bytes_;
  test_util::DeviceBuffer<float> floats_;
  test_util::DeviceBuffer<std::uint8_t> sorted_;
  test_util::DeviceBuffer<std::uint32_t> words_;
  test_util::DeviceBuffer<std::uint32_t> sums_;
  test_util::DeviceBuffer<std::uint64_t> total_{1};
  test_util::DeviceBuffer<float> exact_{1};
  test_util::DeviceBuffer<std::int64_t> index_{1};
};

}  // namespace contract
