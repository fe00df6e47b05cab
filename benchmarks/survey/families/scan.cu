// The scans of one array, beside cub::DeviceScan.

#include <cstddef>
#include <cstdint>
#include <cub/device/device_scan.cuh>
#include <cuda/std/functional>
#include <string>
#include <type_traits>

#include "../data.cuh"
#include "../families.h"
#include "../forms.cuh"
#include "warpbook/device/scan.cuh"

namespace survey {
namespace {

template <class T, class Result, bool IsInclusive, Form Kind>
void set_up_scan(Trial& trial) {
  const auto values = input_as<Kind>(make_addends<T>(trial));
  const Outputs<Result> sums(trial);
  trial.set_ours(warpbook::scan_scratch_bytes<Result>(trial.drawn.bound),
                 [=, count = count_as<Kind>(trial)](auto&&... scratch) {
                   const warpbook::Sum add;
                   if constexpr (IsInclusive) {
                     return warpbook::inclusive_scan(values, count, sums.ours, add, scratch...);
                   } else {
                     return warpbook::exclusive_scan(values, count, sums.ours, add, Result{},
                                                     scratch...);
                   }
                 });
  trial.add_peer("DeviceScan", [=, &trial](void* scratch, std::size_t& bytes) {
    const int count = trial.drawn.size;
    const cuda::std::plus<> add;
    if constexpr (!IsInclusive) {
      return cub::DeviceScan::ExclusiveScan(scratch, bytes, values, sums.peers, add, Result{},
                                            count, trial.stream);
    } else if constexpr (std::is_same_v<T, Result>) {
      return cub::DeviceScan::InclusiveSum(scratch, bytes, values, sums.peers, count, trial.stream);
    } else {  // It is the initial value that makes CUB add in the wider type.
      return cub::DeviceScan::InclusiveScanInit(scratch, bytes, values, sums.peers, add, Result{},
                                                count, trial.stream);
    }
  });
  check_by_first_peer(trial, sums);
}

template <class T, class Result, bool IsInclusive, Form Kind = Form::pointer>
Variant scan(const std::string& type) {
  return variant_of<Kind, T>(IsInclusive ? "inclusive_scan" : "exclusive_scan", type, 0,
                             set_up_scan<T, Result, IsInclusive, Kind>);
}

}  // namespace

Variants scan_variants() {
  return {scan<float, float, true>("f32"), scan<std::uint8_t, std::uint32_t, true>("u8_to_u32"),
          scan<double, double, true, Form::device_count>("f64"),
          scan<std::int32_t, std::int32_t, false>("i32"),
          scan<std::int32_t, std::int64_t, false, Form::iterator>("i32_to_i64")};
}

}  // namespace survey
