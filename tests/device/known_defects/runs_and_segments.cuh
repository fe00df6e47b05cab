// The known defects of CUB's algorithms over runs, parts and segments.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cub/device/device_partition.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <numeric>
#include <set>

#include "device/known_defects/reproducers.cuh"
#include "support/operators.h"
#include "support/sorted.h"
#include "test_util.h"

namespace known_defects {

// Sorts equal segments of the keys on a stream.
struct SegmentedSort {
  support::Setup shape;
  const float* in;
  float* out;
  const int* begins;
  const int* ends;

  SegmentedSort(Trial& trial, const std::vector<float>& keys, int segments)
      : shape(support::Setup::segmented(Ints(segments, keys.size() / segments), 0)),
        in(trial.input(keys)),
        out(trial.output<float>(keys.size())),
        begins(trial.input(shape.segments.begins)),
        ends(trial.input(shape.segments.ends)) {}

  cudaError_t operator()(void* scratch, std::size_t& bytes, cudaStream_t stream) const {
    return cub::DeviceSegmentedSort::SortKeys(scratch, bytes, in, out, shape.count,
                                              shape.segments.count(), begins, ends, stream);
  }
};

inline void segmented_sort_capture(Trial& trial) {
  constexpr int segments = 501;
  const auto keys = support::patterned<float>(trial, segments * 2048, support::Pattern::ordered);
  const SegmentedSort sort(trial, keys, segments);
  const test_util::Stream stream;
  std::size_t bytes = 0;
  WARPBOOK_CHECK(sort(nullptr, bytes, stream));
  const test_util::DeviceBuffer<std::byte> scratch(bytes);

  test_util::Graph graph;
  WARPBOOK_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  const cudaError_t status = sort(scratch.data(), bytes, stream);
  cudaStreamEndCapture(stream, graph.out());  // It fails too if the sort did.
  cudaGetLastError();
  const bool is_present = status == cudaErrorStreamCaptureUnsupported;
  if (!is_present) {
    WARPBOOK_CHECK(status);
    test_util::GraphExec executable;
    WARPBOOK_CHECK(cudaGraphInstantiate(executable.out(), graph));
    WARPBOOK_CHECK(cudaGraphLaunch(executable, stream));
    trial.segments = sort.shape.segments;
    support::expect_sorted(trial, support::ascending, {{keys, sort.out}});
  }
  support::report_defect(18, is_present);
}

// The same three keys start a short segment and a long one. Both should put the 1 first.
inline void segmented_sort_nan(Trial& trial) {
  Ints firsts;
  for (const int length : {3, 3000}) {
    std::vector<float> keys{3, NAN, 1};
    keys.resize(length, 5);
    const SegmentedSort sort(trial, keys, 1);
    support::run_in_two_steps(trial, sort);
    const auto sorted = trial.after(sort.out);
    firsts.push_back(
        *std::find_if(sorted.begin(), sorted.end(), [](float key) { return !std::isnan(key); }));
  }
  judge(27, firsts, {1, 1}, {3, 1});
}

inline void encode_last_key(Trial& trial) {
  const auto* const in = trial.input<float>({-0.0F, 0, 0, 2});
  auto* const keys = trial.output<float>(2);
  int* const lengths = trial.output<int>(2);
  int* const count = trial.output<int>(1);
  RUN_CUB(cub::DeviceRunLengthEncode::Encode, in, keys, lengths, count, 4);
  trial.expect("lengths", lengths, {3, 1});
  trial.expect_equivalent("keys", keys, {0, 2});
  judge(19, {std::signbit(trial.after(keys)[0])}, {1}, {0});
}

// CCCL 3.3 changed the header to match the code.
inline void reduce_by_last_key(Trial& trial) {
  const auto* const in = trial.input<float>({-0.0F, 0, 0, 2});
  const auto* const values = trial.input<float>({1, 1, 1, 1});
  auto* const keys = trial.output<float>(2);
  auto* const sums = trial.output<float>(2);
  int* const count = trial.output<int>(1);
  RUN_CUB(cub::DeviceReduce::ReduceByKey, in, keys, values, sums, count, support::Plus{}, 4);
  trial.expect("sums", sums, {3, 1});
  trial.expect_equivalent("keys", keys, {0, 2});
  judge(23, {std::signbit(trial.after(keys)[0])}, {CUB_VERSION < 300300}, {0});
}

struct IsMultipleOf {
  int factor;
  __host__ __device__ bool operator()(int value) const { return value % factor == 0; }
};

inline void partition_third_part(Trial& trial) {
  const int* const in = trial.input<int>({1, 2, 3, 5, 7});
  int* const parts = trial.output<int>(5);
  int* const counts = trial.output<int>(2);
  RUN_CUB(cub::DevicePartition::If, in, parts, parts + 1, parts + 2, counts, 5, IsMultipleOf{2},
          IsMultipleOf{3});
  judge(24, trial.after(parts), {2, 3, 7, 5, 1}, {2, 3, 1, 5, 7});
}

inline void partition_of_nothing(Trial& trial) {
  const int* const in = trial.input<int>({5});
  int* const parts = trial.output<int>(1);
  int* const counts = trial.in_place<int>({-7, -7});
  RUN_CUB(cub::DevicePartition::If, in, parts, parts, parts, counts, 0, IsMultipleOf{2},
          IsMultipleOf{3});
  judge(39, trial.after(counts), {0, 0}, {-7, -7});
}

// With unsigned offsets the length would wrap, and the kernel would read far outside the array.
inline void reversed_segment(Trial& trial) {
  const int* const in = trial.input<int>({5, 6, 7, 8});
  const int* const offsets = trial.input<int>({3, 1});
  int* const least = trial.output<int>(1);
  RUN_CUB(cub::DeviceSegmentedReduce::Min, in, least, 1, offsets, offsets + 1);
  judge(32, trial.after(least), {INT32_MAX}, {0});
}

inline void segmented_arg_min_infinity(Trial& trial) {
  const auto* const in = trial.input<float>({HUGE_VALF});
  const int* const offsets = trial.input<int>({0, 1});
  auto* const least = trial.output<cub::KeyValuePair<int, float>>(1);
  RUN_CUB(cub::DeviceSegmentedReduce::ArgMin, in, least, 1, offsets, offsets + 1);
  const auto found = trial.after(least)[0];
  judge(36, {found.key, std::isinf(found.value)}, {0, 1}, {1, 0});
}

// A tile adds up as many earlier tiles as it finds unfinished, so timing decides the grouping. No
// number of runs can prove that this is mended.
inline void reduce_by_key_varies(Trial& trial) {
  trial.count = 1 << 22;
  auto terms = support::inexact_terms(trial);
  for (float& term : terms) term = std::abs(term);
  const float* const same_keys = trial.input(std::vector<float>(trial.count));
  const float* const values = trial.input(terms);
  auto* const key = trial.output<float>(1);
  auto* const sum = trial.output<float>(1);
  int* const count = trial.output<int>(1);
  const double right = std::accumulate(terms.begin(), terms.end(), 0.0);
  const double tolerance = right * std::ldexp(1.0, 14 - 24);  // Under 2^14 additions in a chain.
  std::set<float> sums;
  for (int run = 0; run < 50; ++run) {
    RUN_CUB(cub::DeviceReduce::ReduceByKey, same_keys, key, values, sum, count, support::Plus{},
            trial.count);
    sums.insert(trial.after(sum)[0]);
  }
  for (const float each : sums) test_util::expect_near("the sum", each, right, tolerance);
  test_util::log_verbose(sums.size(), " different sums");
  support::report_defect(38, sums.size() > 1);
}

}  // namespace known_defects
