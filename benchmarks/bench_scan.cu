// Measures warpbook::inclusive_scan beside cub::DeviceScan.

#include <cstddef>
#include <cstdint>
#include <cub/device/device_scan.cuh>
#include <cuda/std/functional>
#include <type_traits>
#include <vector>

#include "benchmark_program.cuh"
#include "device_arrays.cuh"
#include "test_util.h"
#include "warpbook/device/scan.cuh"

using test_util::DeviceBuffer;

// From -3 to 3. Their sums stay far below 2^24, so floats add them exactly, in any order.
struct SmallIntegers {
  std::uint64_t seed;

  __device__ int operator()(std::uint64_t index) const {
    return static_cast<int>(test_util::random_word(seed, index) % 7) - 3;
  }
};

// Both arrays start `Offset` values past an aligned address.
template <class T, class Result, int Offset = 0>
void race_scans(benchmark::State& state, bench::Race& race, int count, std::uint64_t seed) {
  const double bytes = test_util::bytes_of<T>(count) + test_util::bytes_of<Result>(count);
  if (!bench::fits_in_memory(state, 2.1 * bytes)) return;  // Two inputs and two outputs.
  const std::size_t size = count + Offset;
  auto values = bench::make_array<T>(size, SmallIntegers{seed});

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
  std::size_t peer_bytes = 0;
  const auto call_peer = [&](void* peer_scratch) {
    const T* const from = values.data() + Offset;
    Result* const to = peer_sums.data() + Offset;
    if constexpr (std::is_same_v<T, Result>) {
      WARPBOOK_CHECK(
          cub::DeviceScan::InclusiveSum(peer_scratch, peer_bytes, from, to, count, race.stream()));
    } else {  // It is the initial value that makes CUB add in the wider type.
      WARPBOOK_CHECK(cub::DeviceScan::InclusiveScanInit(
          peer_scratch, peer_bytes, from, to, cuda::std::plus<>{}, Result{}, count, race.stream()));
    }
  };
  call_peer(nullptr);
  const DeviceBuffer<std::byte> peer_scratch(peer_bytes);
  const auto peer = [&] { call_peer(peer_scratch.data()); };

  ours();
  peer();
  WARPBOOK_CHECK(cudaStreamSynchronize(race.stream()));
  bench::expect_same("sums", our_sums, peer_sums, Offset);

  if constexpr (std::is_floating_point_v<T>) {
    values = bench::make_array<T>(size, bench::Normal{seed});
  }
  race.run(state, bytes, ours, peer);
}

int main(int argc, char** argv) {
  std::vector<bench::Case> cases;
  for (int log_count = 10; log_count <= 30; ++log_count) {
    bench::add_case(cases, "scan_sum/f32", 1 << log_count, race_scans<float, float>);
  }
  for (int log_count = 10; log_count <= 28; log_count += 2) {
    const int count = 1 << log_count;
    bench::add_case(cases, "scan_sum/f32_unaligned", count, race_scans<float, float, 1>);
    bench::add_case(cases, "scan_sum/i32_to_i64", count, race_scans<std::int32_t, std::int64_t>);
  }
  return bench::run_cases(argc, argv, "Measures warpbook's scan beside cub::DeviceScan.", cases);
}
