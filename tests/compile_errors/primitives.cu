// Uses of the primitives that must not compile. refusals.sh reads the comments.
#ifdef EXPECT_REFUSALS

#include <array>

#include "warpbook/block/fft.cuh"
#include "warpbook/block/radix_rank.cuh"
#include "warpbook/device/arg_extremes.cuh"
#include "warpbook/device/histogram.cuh"
#include "warpbook/device/quantile.cuh"
#include "warpbook/device/radix_sort.cuh"
#include "warpbook/device/reduce.cuh"
#include "warpbook/device/runs.cuh"
#include "warpbook/device/sampling.cuh"
#include "warpbook/device/scan.cuh"
#include "warpbook/device/segmented_reduce.cuh"
#include "warpbook/device/top_k.cuh"

// Refused: needs a block of 1 to 1,024 threads
warpbook::BlockRadixRank<1025, 1, 4>::Storage* too_many_threads;
// Refused: needs at least one key a thread
warpbook::BlockRadixRank<32, 0, 4>::Storage* no_keys;
// Refused: takes digits of 1 to 8 bits
warpbook::BlockRadixRank<32, 1, 9>::Storage* too_many_bits;
// Refused: 100, 1000, or a power of two from 16 to 8192
warpbook::BlockFft<200>::Storage* odd_length;
// Refused: at most 8192 values in all
warpbook::BlockFft<4096, 3>::Storage* too_many_signals;

// Refused: keys are integers of 8 to 64 bits, float or double
const auto odd_key = warpbook::radix_sort_scratch_bytes<float2>(1);
// Refused: trivially copyable, and of 1, 2, 4, 8 or 16 bytes
const auto odd_value = warpbook::radix_sort_scratch_bytes<int, float3>(1);
// Refused: of at most 128 bytes
const auto large_total = warpbook::scan_scratch_bytes<std::array<char, 129>>(1);

void misuse(char* bytes, short* shorts, int* ints, unsigned* naturals, std::array<int, 32>* large,
            const long double* edges, warpbook::Workspace& workspace) {
  const warpbook::Sum sum;
  // Refused: indices are integers of 32 or 64 bits
  warpbook::radix_argsort(bytes, 1, bytes, shorts, {}, workspace);
  // Refused: outputs have the types of its inputs
  warpbook::radix_sort_keys(ints, 1, naturals, {}, workspace);
  // Refused: call segmented_top_k with k = 1
  warpbook::argmax(ints, warpbook::RaggedSegments(ints, 1, 1), static_cast<long*>(nullptr),
                   workspace);
  // Refused: pass an identity after the operator
  warpbook::reduce(ints, 1, ints, cuda::std::bit_or<>{}, workspace);
  // Refused: pass warpbook::DeviceCount(pointer, bound)
  warpbook::reduce(ints, ints, ints, sum, workspace);
  // Refused: call segmented_inclusive_scan
  warpbook::inclusive_scan(ints, warpbook::RaggedSegments(ints, 1, 1), ints, sum, workspace);
  // Refused: Give the segments as warpbook::EqualRows(rows, length)
  warpbook::segmented_reduce(ints, 5, ints, sum, workspace);
  // Refused: Offsets are integers of 32 or 64 bits
  warpbook::segmented_reduce(ints, warpbook::RaggedSegments<short>(shorts, 1, 1), ints, sum,
                             workspace);
  // Refused: is written to an integer of 32 or 64 bits
  warpbook::unique(ints, 1, ints, shorts, workspace);
  // Refused: together have at most 128 bytes
  warpbook::reduce_by_key(ints, large, 1, ints, large, ints, sum, workspace);
  // Refused: indices are signed integers of 32 or 64 bits
  warpbook::top_k(bytes, 1, 1, bytes, naturals, warpbook::TopK::largest, workspace);
  // Refused: Quantiles are written as float or double
  warpbook::quantile(ints, 1, {{0.5}}, ints, workspace);
  // Refused: logits are float, __half or __nv_bfloat16
  warpbook::sample_tokens(naturals, {1, 1}, {}, ints, nullptr, workspace);
  // Refused: Give the bins as warpbook::EvenBins(count, low, high)
  warpbook::histogram(ints, 1, 256, ints, nullptr, workspace);
  // Refused: edges have a type that its values can have
  warpbook::histogram(ints, 1, warpbook::EdgeBins(edges, 1), ints, nullptr, workspace);
}

#endif
