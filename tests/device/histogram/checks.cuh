// Runs one histogram between guard bytes, and compares it with the reference.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iomanip>
#include <string>
#include <vector>

#include "reference/histogram.h"
#include "support/guarded.h"
#include "support/suite.h"
#include "test_util.h"
#include "warpbook/device/histogram.cuh"

namespace histogram_test {

struct SmallGpu : warpbook::HistogramPolicy {
  static constexpr std::size_t most_shared_bytes = 0;
};

// How to make the call. None of it may change the counts.
struct Way {
  std::size_t misalignment = 0;  // In values.
  bool is_wide = true;
  bool on_small_gpu = false;
};

template <class Counter, class Iterator, class Bins>
void check_call(const std::string& what, Iterator values, std::size_t count, const Bins& bins,
                const reference::Histogram& expected, bool on_small_gpu = false) {
  const support::Guarded<Counter> counts(bins.count(), 1);
  const support::Guarded<Counter> unbinned(3, 1);
  auto* const three = reinterpret_cast<warpbook::Unbinned<Counter>*>(unbinned.data());
  WARPBOOK_CHECK(
      on_small_gpu
          ? warpbook::histogram<SmallGpu>(values, count, bins, counts.data(), three, nullptr, 0)
          : warpbook::histogram(values, count, bins, counts.data(), three, nullptr, 0));
  support::finish_kernels();
  test_util::expect_equal("counts of " + what, counts.to_host_as_int64(), expected.counts);
  test_util::expect_equal("values below, above and NaN of " + what, unbinned.to_host_as_int64(),
                          {expected.below, expected.above, expected.nans});
}

template <class Value, class Bins>
void check(const std::string& what, const std::vector<Value>& host_values, const Bins& bins,
           const reference::Histogram& expected, const Way& way = {}) {
  const support::Guarded<Value> values(host_values, way.misalignment);
  const auto call =
      way.is_wide ? check_call<std::int64_t, Value*, Bins> : check_call<unsigned, Value*, Bins>;
  call(what, values.data(), host_values.size(), bins, expected, way.on_small_gpu);
}

inline reference::LastEdge for_reference(warpbook::LastEdge last_edge) {
  return last_edge == warpbook::LastEdge::included ? reference::LastEdge::included
                                                   : reference::LastEdge::excluded;
}

template <class Value>
void check_even(const std::vector<Value>& values, const warpbook::EvenBins& bins,
                const Way& way = {}) {
  check(test_util::concat(bins.count(), " bins from ", std::setprecision(21), bins.low(), " to ",
                          bins.high()),
        values, bins,
        reference::histogram(values, bins.count(), bins.low(), bins.high(),
                             for_reference(bins.last_edge())),
        way);
}

template <class Value, class Edge>
void check_edges(const std::vector<Value>& values, const std::vector<Edge>& host_edges,
                 warpbook::LastEdge last_edge = warpbook::LastEdge::included, const Way& way = {}) {
  const test_util::DeviceBuffer<Edge> edges(host_edges);
  check(test_util::concat(edges.size(), " edges"), values,
        warpbook::EdgeBins(edges.data(), edges.size() - 1, last_edge),
        reference::histogram(values, host_edges, for_reference(last_edge)), way);
}

}  // namespace histogram_test
