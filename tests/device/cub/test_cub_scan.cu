// cub::DeviceScan, with and without keys, in place too. Its operator need not commute.

#include <cmath>
#include <cub/device/device_scan.cuh>

#include "device/cub/calls.cuh"
#include "device/cub/iterators.cuh"
#include "device/cub/requirements.cuh"
#include "support/affine.h"

using namespace cub_test;
using reference::exclusive;
using reference::inclusive;

// `arguments` are what the function takes before the count.
template <class T, class Op, class Call, class... Arguments>
Check scan(Call call, reference::Scan<T, Op> on_host, Arguments... arguments) {
  return [=](Trial& trial) {
    auto values = exact_terms<T>(trial);
    if constexpr (is_float<T>) {
      if (trial.count > 9) values[trial.count - 9] = T(HUGE_VALF);
    }
    const auto [in, out] = trial.input_and_output(values);
    run(trial, call, in, out, arguments..., trial.count);
    trial.expect("prefixes", out, on_host.of(values, trial.segments, values));
  };
}

template <class Key, class T, class Op, class Call, class... Arguments>
Check scan_by_key(Call call, reference::Scan<T, Op> on_host, Arguments... arguments) {
  return [=](Trial& trial) {
    const auto keys = values_in_runs<Key>(trial);
    const Segments runs = reference::runs_of(keys);
    const auto values = exact_terms<T>(trial, runs);
    const auto [in, out] = trial.input_and_output(values);
    run(trial, call, trial.input(keys), in, out, arguments..., trial.count, Equal{});
    trial.expect("prefixes", out, on_host.of(values, runs, values));
  };
}

#if CUB_VERSION >= 300500
void repeatable_sums(Trial& trial) {
  const float* const values = trial.input(inexact_terms(trial));
  auto* const sums = trial.output<float>(trial.count);
  const auto call = SINGLE_CALL_WITH(requiring(stream, cuda::execution::determinism::run_to_run),
                                     cub::DeviceScan::InclusiveSum);
  expect_repeatable(trial, sums, [&] { run(trial, call, values, sums, trial.count); });
}
#endif

int main(int argc, char** argv) {
  using Cub = cub::DeviceScan;
  using std::int8_t;
  using std::uint64_t;
  const Affine start{3, 5};
  const Compose op;
  Algorithms all("cub::DeviceScan");
  all.add("InclusiveSum/i8", scan(CALL(Cub::InclusiveSum), inclusive<int8_t>(Plus{})));
  all.add("InclusiveSum/bf16", scan(CALL(Cub::InclusiveSum), inclusive<__nv_bfloat16>(Plus{})));
  all.add("InclusiveSum/u64", scan(CALL(Cub::InclusiveSum), inclusive<uint64_t>(Plus{})));
  all.add("ExclusiveSum/f32/iterators",
          scan(with_iterators(CALL(Cub::ExclusiveSum)), exclusive<float>(Plus{})));
  all.add("InclusiveScan/struct", scan(CALL(Cub::InclusiveScan), inclusive<Affine>(op), op));
  all.add("InclusiveScanInit/struct",
          scan(CALL(Cub::InclusiveScanInit), inclusive<Affine>(op, start), op, start));
  all.add("ExclusiveScan/struct", scan(CALL(Cub::ExclusiveScan), exclusive(op, start), op, start));
  all.add("InclusiveSumByKey/f32+f16",
          scan_by_key<float>(CALL(Cub::InclusiveSumByKey), inclusive<__half>(Plus{})));
  all.add("ExclusiveSumByKey/i8+u64",
          scan_by_key<int8_t>(CALL(Cub::ExclusiveSumByKey), exclusive<uint64_t>(Plus{})));
  all.add("InclusiveScanByKey/struct+struct",
          scan_by_key<Keyed>(CALL(Cub::InclusiveScanByKey), inclusive<Affine>(op), op));
  all.add("ExclusiveScanByKey/f16+struct",
          scan_by_key<__half>(CALL(Cub::ExclusiveScanByKey), exclusive(op, start), op, start));
  all.add("InclusiveSum/i8/single_call",
          SINCE_3_4(scan(SINGLE_CALL(Cub::InclusiveSum), inclusive<int8_t>(Plus{}))));
  all.add_case("InclusiveSum/f32/run_to_run", {Setup::flat(2000003)}, SINCE_3_5(repeatable_sums));
  return all.run(argc, argv);
}
