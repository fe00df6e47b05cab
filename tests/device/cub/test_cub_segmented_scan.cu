// cub::DeviceSegmentedScan starts afresh in each segment, in place too, and leaves the gaps.

#include "device/cub/calls.cuh"
#include "support/affine.h"

#if CUB_VERSION >= 300300
#include <cub/device/device_segmented_scan.cuh>

#include "device/cub/iterators.cuh"

using Cub = cub::DeviceSegmentedScan;
#endif

using namespace cub_test;
using reference::exclusive;
using reference::inclusive;

// `arguments` are what the function takes after the number of segments.
template <class T, class Op, class Call, class... Arguments>
Check scan(Call call, reference::Scan<T, Op> on_host, Arguments... arguments) {
  return [=](Trial& trial) {
    const auto values = exact_terms<T>(trial);
    const Segments& segments = trial.segments;
    const auto [in, out] = trial.input_and_output(values);
    run(trial, call, in, out, trial.input(segments.begins), trial.input(segments.ends),
        segments.count(), arguments...);
    trial.expect("prefixes", out, on_host.of(values, segments, trial.before(out)));
  };
}

// The overload whose results have offsets of their own, here one item later.
template <class T, class Op, class Call>
Check shifted_scan(Call call, reference::Scan<T, Op> on_host) {
  return [=](Trial& trial) {
    const auto values = exact_terms<T>(trial);
    const Segments& segments = trial.segments;
    std::vector<int> later = segments.begins;
    for (int& begin : later) ++begin;
    T* const out = trial.output<T>(trial.count + 1);
    run(trial, call, trial.input(values), out, trial.input(segments.begins),
        trial.input(segments.ends), trial.input(later), segments.count());
    auto expected = on_host.of(values, segments, trial.before(out));
    std::rotate(expected.begin(), expected.end() - 1, expected.end());
    trial.expect("prefixes", out, expected);
  };
}

int main(int argc, char** argv) {
  using std::int8_t;
  [[maybe_unused]] const Affine start{3, 5};
  Algorithms all("cub::DeviceSegmentedScan");
  all.add_segmented("InclusiveSegmentedSum/i8",
                    SINCE_3_3(scan(CALL(Cub::InclusiveSegmentedSum), inclusive<int8_t>(Plus{}))));
  all.add_segmented(
      "InclusiveSegmentedSum/f16/output_offsets",
      SINCE_3_3(shifted_scan(CALL(Cub::InclusiveSegmentedSum), inclusive<__half>(Plus{}))));
  all.add_segmented(
      "ExclusiveSegmentedSum/f64/iterators",
      SINCE_3_3(scan(with_iterators(CALL(Cub::ExclusiveSegmentedSum)), exclusive<double>(Plus{}))));
  all.add_segmented(
      "InclusiveSegmentedScan/struct",
      SINCE_3_3(scan(CALL(Cub::InclusiveSegmentedScan), inclusive<Affine>(Compose{}), Compose{})));
  all.add_segmented("InclusiveSegmentedScanInit/struct",
                    SINCE_3_3(scan(CALL(Cub::InclusiveSegmentedScanInit),
                                   inclusive<Affine>(Compose{}, start), Compose{}, start)));
  all.add_segmented("ExclusiveSegmentedScan/struct",
                    SINCE_3_3(scan(CALL(Cub::ExclusiveSegmentedScan), exclusive(Compose{}, start),
                                   Compose{}, start)));
  all.add_segmented(
      "InclusiveSegmentedSum/i8/single_call",
      SINCE_3_4(scan(SINGLE_CALL(Cub::InclusiveSegmentedSum), inclusive<int8_t>(Plus{}))));
  return all.run(argc, argv);
}
