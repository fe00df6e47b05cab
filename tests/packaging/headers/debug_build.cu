// Only linked, never run. Under -G with separable compilation a function that a kernel calls is not
// held to the kernel's launch bounds, and the link fails if it needs more registers than they
// allow.

#include <cstdint>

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
#include "warpbook/log.cuh"

__global__ void __launch_bounds__(1024) log_a_line(warpbook::Log log) {
  WARPBOOK_LOG(log, "%u %s\n", threadIdx.x, "text");
}

int main() {
  double* const doubles = nullptr;
  int* const integers = nullptr;
  std::uint8_t* const bytes = nullptr;
  float* const floats = nullptr;
  warpbook::Workspace workspace;
  const warpbook::DeviceCount count(integers, 1);
  std::int64_t* const index = nullptr;
  const warpbook::RaggedSegments<int> segments(integers, count, 1);
  const warpbook::Sum sum;
  return warpbook::reduce(bytes, 0, doubles, sum, nullptr, 0) +
         warpbook::radix_sort_keys(bytes, 0, bytes, {}, nullptr, 0) +
         warpbook::radix_sort_keys(floats, 0, floats, {}, nullptr, 0) +
         warpbook::radix_sort_pairs(doubles, integers, 0, doubles, integers, {}, nullptr, 0) +
         warpbook::inclusive_scan(bytes, 0, doubles, sum, nullptr, 0) +
         warpbook::fused_pipeline({}, nullptr, nullptr, 16, 0, nullptr, {}, nullptr) +
         warpbook::exact_sum(floats, 0, floats, nullptr, 0) +
         warpbook::exact_sum(doubles, count, doubles, workspace) +
         warpbook::argmax(doubles, count, index, nullptr, 0) +
         warpbook::segmented_reduce(bytes, segments, doubles, sum, workspace) +
         warpbook::segmented_reduce(bytes, warpbook::EqualRows(1, 1), doubles, sum, workspace) +
         warpbook::inclusive_scan(floats, warpbook::Axis(1, 1, 1), floats, sum, workspace) +
         warpbook::inclusive_scan(bytes, warpbook::Axis(1, 1, 1), doubles, sum, workspace) +
         warpbook::segmented_inclusive_scan(bytes, segments, doubles, sum, workspace) +
         warpbook::segmented_argsort(doubles, segments, doubles, integers, {}, workspace) +
         warpbook::segmented_top_k(bytes, segments, 1, bytes, index, index, {}, workspace) +
         warpbook::top_k_unsorted(doubles, count, 1, doubles, index, {}, workspace) +
         warpbook::segmented_quantile(doubles, segments, {{0.5}}, floats, workspace) +
         warpbook::sample_tokens(floats, {1, 1}, {}, index, floats, workspace) +
         warpbook::histogram(integers, count, warpbook::EvenBins(1, 0, 1), index, nullptr,
                             workspace) +
         warpbook::histogram(integers, 1, warpbook::EdgeBins(doubles, 1), index, nullptr,
                             workspace) +
         warpbook::filter_flagged(doubles, bytes, count, doubles, index, workspace) +
         warpbook::partition_flagged(doubles, bytes, count, doubles, doubles, index, workspace) +
         warpbook::reduce_by_key(integers, bytes, count, integers, doubles, index, sum, workspace);
}
