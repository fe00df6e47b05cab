// warpbook::fused_pipeline under the contract suite. An item is a signal, and the count the batch.

#include <cstdint>

#include "device/contract/adapter.cuh"
#include "support/periodic.cuh"
#include "warpbook/device/fused_pipeline.cuh"

namespace {

constexpr unsigned length = 16;

struct Signal {
  float2 values[length];

  __device__ bool operator==(const Signal& other) const {
    bool is_same = true;
    for (unsigned i = 0; i < length; ++i) {
      is_same = is_same && values[i].x == other.values[i].x && values[i].y == other.values[i].y;
    }
    return is_same;
  }
};

__device__ float2 twiddles[length];

// Each signal is an impulse of a small whole height, whose spectrum is flat and exact.
struct Pipeline : contract::Adapter {
  using Input = Signal;
  using Output = Signal;
  static constexpr float alpha = 2;

  static contract::Traits traits() {
    contract::Traits traits;
    traits.inputs = 2;
    traits.works_in_place = true;
    traits.counts = {101, 100003};
    traits.count_past_32_bits = support::two_to_32 / length + 1003;
    return traits;
  }

  __device__ static float height(contract::Job job, std::uint64_t signal) {
    return static_cast<float>(1 + (signal + job.seed % support::period) % support::period);
  }

  __device__ static Signal input(contract::Job job, int /*array*/, std::uint64_t index) {
    return {{{height(job, index), 0}}};
  }

  __device__ static Signal output(contract::Job job, int /*array*/, std::uint64_t index) {
    Signal sums{};
    for (unsigned i = 0; i < length; ++i) {
      sums.values[i].x = sums.values[i].y =
          (alpha + 1) * height(job, index) * static_cast<float>(i + 1);
    }
    return sums;
  }

  static float2* factors() {
    void* address = nullptr;
    WARPBOOK_CHECK(cudaGetSymbolAddress(&address, twiddles));
    return static_cast<float2*>(address);
  }

  static void prepare() { WARPBOOK_CHECK(warpbook::make_block_fft_twiddles(factors(), length)); }

  static cudaError_t enqueue(Signal* const* signals, std::uint64_t batch, Signal* const* sums,
                             cudaStream_t stream) {
    return warpbook::fused_pipeline({alpha, 0}, reinterpret_cast<float2*>(signals[0]),
                                    reinterpret_cast<float2*>(signals[1]), length, batch,
                                    reinterpret_cast<float*>(*sums), warpbook::FusedScan::inclusive,
                                    factors(), stream);
  }
};

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Holds warpbook::fused_pipeline to the contract of every primitive.");
  contract::add_cases<Pipeline>(suite, "length_16");
  return suite.run(argc, argv);
}
