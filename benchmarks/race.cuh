// Times one of our primitives against its peer, by the method that docs/performance.md gives.
#pragma once

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <vector>

#include "test_util.h"
#include "test_util/l2_evictor.cuh"

namespace bench {

using test_util::detail::median;

class Race {
 public:
  using Work = std::function<void()>;  // Enqueues on stream(), and allocates nothing.

  explicit Race(const cudaDeviceProp& device) : device_(device), l2_(device) {
    copy_bytes_per_microsecond_ = measure_copy();
  }

  [[nodiscard]] const cudaDeviceProp& device() const { return device_; }
  [[nodiscard]] cudaStream_t stream() const { return stream_; }

  // Reports our median time, the peer's, and their ratio. `least_bytes` is the memory traffic that
  // the job cannot avoid, or 0 where memory is not the limit.
  void run(benchmark::State& state, double least_bytes, const Work& ours, const Work& peer) {
    std::vector<double> our_times;
    std::vector<double> peer_times;
    // In turn, so that any drift hits both.
    for (int round = 0; round < rounds_for(least_bytes); ++round) {
      our_times.push_back(time_cold(ours));
      peer_times.push_back(time_cold(peer));
    }
    report(state, our_times, peer_times);
    if (least_bytes > 0) {
      state.counters["roofline"] = least_bytes / median(our_times) / copy_bytes_per_microsecond_;
    }
  }

  // For a benchmark that takes its own times, in microseconds.
  static void report(benchmark::State& state, const std::vector<double>& our_times,
                     const std::vector<double>& peer_times) {
    while (state.KeepRunning()) state.SetIterationTime(median(our_times) * 1e-6);
    state.counters["peer_us"] = median(peer_times);
    state.counters["speedup"] = median(peer_times) / median(our_times);
  }

  void evict_l2() const { l2_.evict(stream_); }

  // In microseconds, for work that has no one to race.
  double median_time(const Work& work, double bytes = 1e9) {
    std::vector<double> times(rounds_for(bytes));
    for (double& time : times) time = time_cold(work);
    return median(times);
  }

  // By one run each, after one to warm up.
  const Work& fastest_of(const std::vector<Work>& peers) {
    std::vector<double> times;
    for (const Work& peer : peers) {
      peer();
      times.push_back(time_cold(peer));
    }
    return peers[std::min_element(times.begin(), times.end()) - times.begin()];
  }

 private:
  static int rounds_for(double bytes) { return bytes < 1e8 ? 301 : bytes < 1e9 ? 31 : 11; }

  double time_cold(const Work& work) {
    evict_l2();
    return test_util::time_microseconds(stream_, work);
  }

  double measure_copy() {
    const test_util::DeviceBuffer<std::byte> from(std::size_t{1} << 30U);
    const test_util::DeviceBuffer<std::byte> to(from.size());
    const double time = median_time([&] {
      WARPBOOK_CHECK(
          cudaMemcpyAsync(to.data(), from.data(), to.bytes(), cudaMemcpyDeviceToDevice, stream_));
    });
    return 2 * static_cast<double>(to.bytes()) / time;  // Read once and written once.
  }

  cudaDeviceProp device_;
  test_util::Stream stream_;
  test_util::L2Evictor l2_;
  double copy_bytes_per_microsecond_ = 0;
};

}  // namespace bench
