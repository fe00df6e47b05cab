// Measures warpbook::inclusive_scan beside cub::DeviceScan.

#include <cstddef>
#include <cstdint>
#include <cub/device/device_scan.cuh>
#include <cuda/std/functional>
#include <functional>
#include <string>
#include <type_traits>
#include <vector>

#include "benchmark_program.cuh"
#include "cub_call.cuh"
#include "device_arrays.cuh"
#include "test_util.h"
#include "warpbook/device/scan.cuh"

using test_util::DeviceBuffer;

// Both arrays start `Offset` values past an aligned address.
template <class T, class Result, int Offset = 0>
void race_scans(benchmark::State& state, bench::Race& race, int count, std::uint64_t seed) {
  const double bytes = test_util::bytes_of<T>(count) + test_util::bytes_of<Result>(count);
  if (!bench::fits_in_memory(state, 2.1 * bytes)) return;  // Two inputs and two outputs.
  const std::size_t size = count + Offset;
  auto values = bench::make_array<T>(size, bench::SmallIntegers{seed});

  const DeviceBuffer<Result> our_sums(size);
  const DeviceBuffer<std::byte> scratch(warpbook::scan_scratch_bytes<Result>(count));
  const auto ours = [&] {
    WARPBOOK_CHECK(warpbook::inclusive_scan(values.data() + Offset, count, our_sums.data() + Offset,
                                            warpbook::Sum{}, scratch.data(), scratch.bytes(),
                                            race.stream()));
  };

  // An int count gives CUB its 32-bit offsets.
  DeviceBuffer<Result> peer_sums(size);
  peer_sums.fill_bytes(0);  // Not our poison, or two scans that wrote nothing would agree.
  bench::CubCall peer([&](void* peer_scratch, std::size_t& peer_bytes) {
    const T* const from = values.data() + Offset;
    Result* const to = peer_sums.data() + Offset;
    if constexpr (std::is_same_v<T, Result>) {
      return cub::DeviceScan::InclusiveSum(peer_scratch, peer_bytes, from, to, count,
                                           race.stream());
    } else {  // It is the initial value that makes CUB add in the wider type.
      return cub::DeviceScan::InclusiveScanInit(
          peer_scratch, peer_bytes, from, to, cuda::std::plus<>{}, Result{}, count, race.stream());
    }
  });

  ours();
  peer();
  WARPBOOK_CHECK(cudaStreamSynchronize(race.stream()));
  bench::expect_same("sums", our_sums, peer_sums, Offset);

  if constexpr (std::is_floating_point_v<T>) {
    values = bench::make_array<T>(size, bench::Normal{seed});
  }
  race.run(state, bytes, ours, std::ref(peer));
}

int main(int argc, char** argv) {
  std::vector<bench::Case> cases;
  for (int log_count = 10; log_count <= 30; ++log_count) {
    bench::add_case(cases, "scan_sum/f32", 1 << log_count, race_scans<float, float>);
  }
  // The scan gains least where its input is about one wave of tiles, so those sizes lie closer. Two
  // end within a tile.
  for (const int count : {1 << 10, 1 << 12, 1 << 14, 1 << 16, 1 << 18, 1 << 20, 1300001, 1 << 21,
                          3 << 20, 3450001, 1 << 22, 3 << 21, 1 << 23, 1 << 24, 1 << 26, 1 << 28}) {
    const auto add = [&](const std::string& type, auto race) {
      bench::add_case(cases, "scan_sum/" + type, count, race);
    };
    add("f32_unaligned", race_scans<float, float, 1>);
    add("u8", race_scans<std::uint8_t, std::uint8_t>);
    add("u8_unaligned", race_scans<std::uint8_t, std::uint8_t, 1>);
    add("i64", race_scans<std::int64_t, std::int64_t>);
    add("i64_unaligned", race_scans<std::int64_t, std::int64_t, 1>);
    add("u8_to_u32", race_scans<std::uint8_t, std::uint32_t>);
    add("u8_to_u64", race_scans<std::uint8_t, std::uint64_t>);
    add("i32_to_i64", race_scans<std::int32_t, std::int64_t>);
  }
  return bench::run_cases(argc, argv, "Measures warpbook's scan beside cub::DeviceScan.", cases);
}
