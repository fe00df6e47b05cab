// Finding a float's bin in float gives what finding it in double does, for every float.
// It is built with --use_fast_math, which is the harder case: that flushes subnormals to zero.

#include <cstdint>
#include <vector>

#include "support/suite.h"
#include "test_util.h"
#include "warpbook/detail/histogram/even_floats.cuh"

namespace {

using test_util::DeviceBuffer;
using warpbook::EvenBins;
using warpbook::detail::histogram::EvenFloats;

struct Tallies {
  unsigned long long wrong;
  unsigned long long binned;
  unsigned long long in_doubt;  // Of the evenly spaced values.
};

__global__ void compare_precisions(EvenFloats bins, std::uint64_t step, Tallies* tallies) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned threads = gridDim.x * blockDim.x;
  for (std::uint64_t bits = thread * step; bits >> 32U == 0; bits += threads * step) {
    const float x = __uint_as_float(bits);
    if (bins.slot_in_float(x) != bins.slot_in_double(x)) atomicAdd(&tallies->wrong, 1);
  }
  const auto x = static_cast<float>(bins.low + bins.width * bins.bins * (thread + 0.37) / threads);
  atomicAdd(&tallies->binned, 1);
  if (!bins.in_float.side_of(x).is_certain) atomicAdd(&tallies->in_doubt, 1);
}

// On every `step`-th float.
void check_floats_agree(std::uint64_t step) {
  const auto tally = [&](const EvenBins& even) {
    const DeviceBuffer<Tallies> tallies(std::vector<Tallies>(1));
    const auto bins = EvenFloats::of(even);
    if (!bins) throw test_util::Failure("the bins are refused");
    compare_precisions<<<step == 1 ? 1009 : 17, 256>>>(*bins, step, tallies.data());
    support::finish_kernels();
    const Tallies seen = tallies.to_host().front();
    test_util::expect_equal(test_util::concat("floats misplaced among ", even.count(), " bins"),
                            seen.wrong, 0ULL);
    return seen;
  };
  for (const EvenBins& usual :
       {EvenBins(256, 0, 256), EvenBins(100, -1, 1), EvenBins(7, 0.1, 0.9), EvenBins(10, 0, 1e-7),
        EvenBins(1000, 273.15, 373.15), EvenBins(65537, -3.3, 1e9, warpbook::LastEdge::excluded)}) {
    const Tallies seen = tally(usual);
    test_util::expect("nearly all values are decided in float", seen.in_doubt < seen.binned / 500);
  }
  for (const EvenBins& odd :
       {EvenBins(4, -1, -1e-17), EvenBins(3, 1e-50, 3), EvenBins(500000, -1, 1.1),
        EvenBins(1 << 24, 0, 1), EvenBins(9, -1e-44, 1e-40), EvenBins(5, -1e39, 1e300),
        EvenBins(11, 16777000, 16777300), EvenBins(10, -1, 0)}) {
    tally(odd);
  }
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite(
      "Checks that a histogram's floats fall in the same bins in both precisions.");
  suite.add("some_floats", [] { check_floats_agree(100003); });
  suite.add("all_floats", 1 << 28, [] { check_floats_agree(1); });
  return suite.run(argc, argv);
}
