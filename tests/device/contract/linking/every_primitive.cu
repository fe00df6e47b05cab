// Calls each primitive once. CMake requires an #include here for each of them.

#include <cstdint>
#include <vector>

#include "device/contract/linking/units.h"
#include "test_util/buffers.h"
#include "test_util/compare.h"
#include "warpbook/device/arg_extremes.cuh"
#include "warpbook/device/exact_sum.cuh"
#include "warpbook/device/fused_pipeline.cuh"
#include "warpbook/device/histogram.cuh"
#include "warpbook/device/quantile.cuh"
#include "warpbook/device/radix_sort.cuh"
#include "warpbook/device/reduce.cuh"
#include "warpbook/device/runs.cuh"
#include "warpbook/device/sampling.cuh"
#include "warpbook/device/scan.cuh"
#include "warpbook/device/segmented_reduce.cuh"
#include "warpbook/device/segmented_scan.cuh"
#include "warpbook/device/segmented_sort.cuh"
#include "warpbook/device/select.cuh"
#include "warpbook/device/top_k.cuh"

#ifdef ABROAD
#define call_every_primitive call_every_primitive_abroad
#endif

void call_every_primitive(warpbook::Workspace& workspace, warpbook::SortBy by) {
  using test_util::DeviceBuffer;
  using test_util::expect_equal;
  constexpr std::size_t count = 200000;
  std::vector<float> host_values(count, 1);
  host_values[7] = 2;
  const DeviceBuffer<float> values(host_values);
  const DeviceBuffer<float> results(count);
  const auto last_of = [&](std::size_t written) {
    WARPBOOK_CHECK(cudaStreamSynchronize(workspace.stream()));
    return results.to_host()[written - 1];
  };

  WARPBOOK_CHECK(
      warpbook::inclusive_scan(values.data(), count, results.data(), warpbook::Sum{}, workspace));
  expect_equal<float>("the last running sum", last_of(count), count + 1);
  WARPBOOK_CHECK(warpbook::exact_sum(values.data(), count, results.data(), workspace));
  expect_equal<float>("the exact sum", last_of(1), count + 1);
  WARPBOOK_CHECK(warpbook::radix_sort_keys(values.data(), count, results.data(), by, workspace));
  expect_equal<float>("the last key", last_of(count), 2);

  const DeviceBuffer<int> offsets(std::vector<int>{0, 5, count});
  const warpbook::RaggedSegments<int> segments(offsets.data(), 2, count);
  WARPBOOK_CHECK(warpbook::segmented_reduce(values.data(), segments, results.data(),
                                            warpbook::Sum{}, workspace));
  expect_equal<float>("the last segment's sum", last_of(2), count - 4);
  WARPBOOK_CHECK(warpbook::segmented_inclusive_scan(values.data(), segments, results.data(),
                                                    warpbook::Sum{}, workspace));
  expect_equal<float>("the last segment's running sum", last_of(count), count - 4);
  WARPBOOK_CHECK(
      warpbook::segmented_sort_keys(values.data(), segments, results.data(), by, workspace));
  expect_equal<float>("the last segment's last key", last_of(count), 2);
  const DeviceBuffer<int> found(1);
  WARPBOOK_CHECK(warpbook::filter_flagged(values.data(), values.data(), count, results.data(),
                                          found.data(), workspace));
  expect_equal<float>("the last selected value", last_of(count), 1);
  WARPBOOK_CHECK(warpbook::unique(values.data(), count, results.data(), found.data(), workspace));
  expect_equal<float>("the second run's key", last_of(2), 2);

  // This file is compiled as PyTorch's extensions are, with no casts or operators for this type.
  const DeviceBuffer<__half> halves(std::vector<__half>{__float2half(3), __float2half(5)});
  WARPBOOK_CHECK(warpbook::reduce(halves.data(), 2, results.data(), warpbook::Max{}, workspace));
  expect_equal<float>("the maximum", last_of(1), 5);
  const DeviceBuffer<std::int64_t> index(1);
  WARPBOOK_CHECK(warpbook::argmax(halves.data(), 2, index.data(), workspace));
  const DeviceBuffer<std::int64_t> counts(2);
  WARPBOOK_CHECK(warpbook::histogram(halves.data(), 2, warpbook::EvenBins(2, 4, 6), counts.data(),
                                     nullptr, workspace));
  WARPBOOK_CHECK(warpbook::quantile(halves.data(), 2, {{0.5}}, results.data(), workspace));
  expect_equal<float>("the median", last_of(1), 4);
  WARPBOOK_CHECK(
      warpbook::sample_tokens(halves.data(), {1, 2}, {0}, found.data(), nullptr, workspace));
  const DeviceBuffer<std::int8_t> bytes(std::vector<std::int8_t>{3, 5, -1});
  const DeviceBuffer<std::int8_t> largest(1);
  WARPBOOK_CHECK(warpbook::top_k(bytes.data(), 3, 1, largest.data(), found.data(),
                                 warpbook::TopK::largest, workspace));

  constexpr std::size_t n = 16;
  const auto* const signal = reinterpret_cast<const float2*>(values.data() + 2 * n);
  const DeviceBuffer<float2> twiddles(n);
  WARPBOOK_CHECK(warpbook::make_block_fft_twiddles(twiddles.data(), n, workspace.stream()));
  WARPBOOK_CHECK(warpbook::fused_pipeline({1, 0}, signal, signal, n, 1, results.data(),
                                          warpbook::FusedScan::inclusive, twiddles.data(),
                                          workspace.stream()));
  expect_equal<float>("the pipeline's first sum", last_of(1), 2 * n);
  expect_equal<std::int64_t>("the maximum's index", index.to_host().front(), 1);
  expect_equal<std::int64_t>("the histogram", counts.to_host(), {0, 1});
  expect_equal<int>("the largest byte's index", found.to_host().front(), 1);
}
