// The segmented sums and scans, beside CUB's, and beside its algorithms by key on keys that are
// already made.

#include <cstddef>
#include <cstdint>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/version.cuh>
#include <cuda/std/functional>
#include <string>
#if CUB_VERSION >= 300300
#include <cub/device/device_segmented_scan.cuh>
#endif

#include "../families.h"
#include "../segment_forms.cuh"
#include "warpbook/device/segmented_reduce.cuh"
#include "warpbook/device/segmented_scan.cuh"

namespace survey {
namespace {

// The runs of keys are the segments that are not empty.
template <class T>
__global__ void spread_runs(const int* run_keys, const T* run_sums, const int* runs, T* sums) {
  const int run = blockIdx.x * blockDim.x + threadIdx.x;
  if (run < *runs) sums[run_keys[run]] = run_sums[run];
}

template <class Input, class T>
void add_segmented_sum_peers(Trial& trial, Input values, const Segments& segments, T* sums) {
  const cudaStream_t stream = trial.stream;
  if (segments.suit_blocks()) {
    trial.add_peer("DeviceSegmentedReduce", [=](void* scratch, std::size_t& bytes) {
      return cub::DeviceSegmentedReduce::Sum(scratch, bytes, values, sums, segments.count,
                                             segments.offsets, segments.offsets + 1, stream);
    });
  }
  if (trial.drawn.shape != Shape::equal_rows) return;
#if CUB_VERSION >= 300100
  trial.add_peer("DeviceSegmentedReduce of a fixed size", [=](void* scratch, std::size_t& bytes) {
    return cub::DeviceSegmentedReduce::Sum(scratch, bytes, values, sums, segments.count,
                                           segments.longest, stream);
  });
#endif
  if (segments.count > 1) return;
  trial.add_peer("DeviceReduce::Sum", [=](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::Sum(scratch, bytes, values, sums, segments.items, stream);
  });
}

template <class T, Form Kind>
void set_up_sums(Trial& trial) {
  const Segments segments = make_segments(trial);
  const T* const addends = make_addends<T>(trial);
  const auto values = input_as<Kind>(addends);
  const OurLayout layout(trial.drawn);
  const auto ours = input_as<Kind>(layout.input(trial, addends));
  const Outputs<T> sums(trial, segments.bound);
  visit_segments_or_axis(trial, segments, [&](auto divided) {
    trial.set_ours(warpbook::segmented_reduce_scratch_bytes<T>(divided), [=](auto&&... scratch) {
      return warpbook::segmented_reduce(ours, divided, sums.ours, warpbook::Sum{}, scratch...);
    });
  });

  const int* const keys = trial.tabulate<int>(segments.items, segment_of(segments));
  int* const run_keys = trial.array<int>(segments.count);
  T* const run_sums = trial.array<T>(segments.count);
  int* const runs = trial.array<int>(1);
  trial.add_peer("DeviceReduce::ReduceByKey", [=, &trial](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::ReduceByKey(scratch, bytes, keys, run_keys, values, run_sums, runs,
                                          cuda::std::plus<>{}, segments.items, trial.stream);
  });
  add_segmented_sum_peers(trial, values, segments, sums.peers);

  trial.check = [=, &trial] {
    trial.run(trial.peers.front().call);
    trial.fill(sums.peers, segments.count, Constant{0});
    spread_runs<<<segments.count / 256 + 1, 256, 0, trial.stream>>>(run_keys, run_sums, runs,
                                                                    sums.peers);
    WARPBOOK_CHECK(cudaGetLastError());
    sums.expect_same(trial, "sums");
  };
}

template <bool IsInclusive, class Input, class T>
void add_scan_peers(Trial& trial, Input values, const Segments& segments, T* sums) {
  const cudaStream_t stream = trial.stream;
  const int* const keys = trial.tabulate<int>(segments.items, segment_of(segments));
  trial.add_peer("DeviceScan by key", [=](void* scratch, std::size_t& bytes) {
    const cuda::std::equal_to<> equal;
    if constexpr (IsInclusive) {
      return cub::DeviceScan::InclusiveSumByKey(scratch, bytes, keys, values, sums, segments.items,
                                                equal, stream);
    } else {
      return cub::DeviceScan::ExclusiveSumByKey(scratch, bytes, keys, values, sums, segments.items,
                                                equal, stream);
    }
  });
  if (trial.drawn.shape == Shape::equal_rows && segments.count == 1) {
    trial.add_peer("DeviceScan", [=](void* scratch, std::size_t& bytes) {
      if constexpr (IsInclusive) {
        return cub::DeviceScan::InclusiveSum(scratch, bytes, values, sums, segments.items, stream);
      } else {
        return cub::DeviceScan::ExclusiveSum(scratch, bytes, values, sums, segments.items, stream);
      }
    });
  }
#if CUB_VERSION >= 300300
  if (!segments.suit_blocks()) return;
  trial.add_peer("DeviceSegmentedScan", [=](void* scratch, std::size_t& bytes) {
    const int* const begins = segments.offsets;
    if constexpr (IsInclusive) {
      return cub::DeviceSegmentedScan::InclusiveSegmentedSum(scratch, bytes, values, sums, begins,
                                                             begins + 1, segments.count, stream);
    } else {
      return cub::DeviceSegmentedScan::ExclusiveSegmentedSum(scratch, bytes, values, sums, begins,
                                                             begins + 1, segments.count, stream);
    }
  });
#endif
}

template <class T, bool IsInclusive, Form Kind>
void set_up_scans(Trial& trial) {
  const Segments segments = make_segments(trial);
  const T* const addends = make_addends<T>(trial);
  const auto values = input_as<Kind>(addends);
  const OurLayout layout(trial.drawn);
  const auto ours = input_as<Kind>(layout.input(trial, addends));
  const Outputs<T> sums(trial);
  T* const results = layout.output(trial, sums);
  visit_segments_or_axis(trial, segments, [&](auto divided) {
    trial.set_ours(warpbook::segmented_scan_scratch_bytes<T>(divided), [=](auto&&... scratch) {
      const warpbook::Sum add;
      if constexpr (IsInclusive) {
        return warpbook::segmented_inclusive_scan(ours, divided, results, add, scratch...);
      } else {
        return warpbook::segmented_exclusive_scan(ours, divided, results, add, T{}, scratch...);
      }
    });
  });
  add_scan_peers<IsInclusive>(trial, values, segments, sums.peers);
  check_by_first_peer(trial, sums);
  layout.gather_before_check(trial, results, sums);
}

constexpr unsigned fields = Field::segments | Field::axis | Field::either_count;

template <class T, Form Kind = Form::pointer>
Variant sums(const std::string& type) {
  return variant_of<Kind, T>("segmented_reduce", type, fields, set_up_sums<T, Kind>);
}

template <class T, bool IsInclusive, Form Kind = Form::pointer>
Variant scans(const std::string& type) {
  return variant_of<Kind, T>(IsInclusive ? "segmented_inclusive_scan" : "segmented_exclusive_scan",
                             type, fields, set_up_scans<T, IsInclusive, Kind>);
}

}  // namespace

Variants segmented_variants() {
  return {sums<float>("f32"), sums<std::int64_t, Form::iterator>("i64"), scans<float, true>("f32"),
          scans<double, true>("f64"), scans<std::int32_t, false, Form::iterator>("i32")};
}

}  // namespace survey
