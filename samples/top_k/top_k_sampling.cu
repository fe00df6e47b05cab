// One step of a language model's sampler, captured as one graph: top-k of bfloat16 logits, softmax,
// top-p and a seeded draw. A masked token, whose logit is -inf, is never drawn.
//
//   nvcc -arch=sm_75 -Icommon samples/top_k/top_k_sampling.cu -o top_k_sampling

#include <cuda_bf16.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cub/block/block_scan.cuh>
#include <iostream>
#include <optional>
#include <vector>

#include "reference/sampling.h"
#include "test_util.h"
#include "warpbook/device/top_k.cuh"

using Logit = __nv_bfloat16;
constexpr int sequences = 8;
constexpr int most_k = 256;

// This call then needs no sort, and compiles sooner.
struct SmallK : warpbook::TopKPolicy {
  static constexpr std::uint64_t largest_k = most_k;
};

// A block for each sequence, and a thread for each of its k candidates, which come best first.
// The token is -1 if all are masked, or if there is a NaN, which top-k ranks above all others.
// A graph's arguments are fixed, so each step's random numbers have to be in device memory.
__global__ void draw_token(const Logit* top_logits, const int* top_tokens, int k, float top_p,
                           const float* uniforms, int* drawn) {
  using BlockScan = cub::BlockScan<float, most_k>;
  __shared__ BlockScan::TempStorage storage;
  __shared__ float running[most_k];
  const int rank = threadIdx.x;
  const int first = blockIdx.x * k;

  // Subtracting the best logit keeps expf from overflowing, even if that is +inf. If fewer than k
  // tokens are allowed, masked ones fill the top k, and they must get no weight.
  const float best = __bfloat162float(top_logits[first]);
  const float logit = rank < k ? __bfloat162float(top_logits[first + rank]) : -INFINITY;
  const float weight = logit == -INFINITY ? 0 : logit == best ? 1 : expf(logit - best);
  float total = 0;
  BlockScan(storage).InclusiveSum(weight, running[rank], total);
  __syncthreads();

  // Top-p keeps the fewest candidates that hold that share of the weight.
  const int kept =
      __syncthreads_count(weight > 0 && (rank == 0 || running[rank - 1] < top_p * total));

  // The usual mistake is to search all k for the target. Rounding can then carry the search past
  // the last kept candidate, to a masked one.
  const float target = kept == 0 ? 0 : uniforms[blockIdx.x] * running[kept - 1];
  const int chosen = __syncthreads_count(rank < kept - 1 && running[rank] <= target);
  if (rank == 0) drawn[blockIdx.x] = kept == 0 ? -1 : top_tokens[first + chosen];
}

// Sequence 0 has every token masked, sequence 1 all but about three, and the others half.
// In the last, a few logits have overflowed to +inf. If `has_nan`, sequence 0 has a NaN instead.
std::vector<Logit> make_logits(int vocabulary, bool has_nan, std::uint64_t seed) {
  test_util::Random random(seed);
  std::vector<Logit> logits;
  for (int sequence = 0; sequence < sequences; ++sequence) {
    const bool is_masked = sequence == 0 && !has_nan;
    const std::uint64_t allowed = is_masked ? 0 : sequence == 1 ? 3 : (vocabulary + 1) / 2;
    for (int token = 0; token < vocabulary; ++token) {
      float logit = 0;
      for (int term = 0; term < 4; ++term) logit += 4 * random.value<float>();  // A bell curve.
      if (sequence == sequences - 1 && logit > 14) logit = INFINITY;
      logits.emplace_back(random.below(vocabulary) < allowed ? logit : -INFINITY);
    }
  }
  // PyTorch's cast on the CPU gives this NaN, whose sign bit is set.
  if (has_nan) logits[vocabulary / 2] = __ushort_as_bfloat16(0xFFFF);
  return logits;
}

void sample_and_check(int vocabulary, int k, float top_p, std::uint64_t seed) {
  test_util::DeviceBuffer<Logit> logits(std::size_t{sequences} * vocabulary);
  const test_util::DeviceBuffer<Logit> top_logits(std::size_t{sequences} * k);
  const test_util::DeviceBuffer<int> top_tokens(top_logits.size());
  test_util::DeviceBuffer<float> uniforms(sequences);
  const test_util::DeviceBuffer<int> drawn(sequences);
  const test_util::Stream stream;

  // Nothing may be allocated during a capture, so the scratch comes first.
  const warpbook::EqualRows rows(sequences, vocabulary);
  const test_util::DeviceBuffer<std::byte> scratch(
      warpbook::segmented_top_k_scratch_bytes<Logit, SmallK>(rows, k));
  const test_util::GraphExec graph = test_util::capture_graph(stream, [&] {
    WARPBOOK_CHECK(warpbook::segmented_top_k<SmallK>(
        logits.data(), rows, k, top_logits.data(), top_tokens.data(), nullptr,
        warpbook::TopK::largest, scratch.data(), scratch.bytes(), stream));
    draw_token<<<sequences, most_k, 0, stream>>>(top_logits.data(), top_tokens.data(), k, top_p,
                                                 uniforms.data(), drawn.data());
    WARPBOOK_CHECK(cudaGetLastError());
  });

  test_util::Random random(seed);
  for (int step = 0; step < 4; ++step) {
    const std::vector<Logit> host_logits =
        make_logits(vocabulary, /*has_nan=*/step == 3, seed + 1 + step);
    logits.copy_from(host_logits);  // A model would write them.
    std::vector<float> host_uniforms(sequences);
    for (float& uniform : host_uniforms) uniform = (random.bits() >> 40U) * 0x1p-24F;  // In [0, 1).
    uniforms.copy_from(host_uniforms);
    WARPBOOK_CHECK(cudaGraphLaunch(graph, stream));
    WARPBOOK_CHECK(cudaStreamSynchronize(stream));

    // A sum of k weights is off by at most k roundings of 2^-24, and a few more for expf. Each
    // comparison has two such sums.
    const double tolerance = 2 * (k + 8) * 0x1p-24;
    const std::vector<int> tokens = drawn.to_host();
    for (int s = 0; s < sequences; ++s) {
      const auto row = host_logits.begin() + std::ptrdiff_t{s} * vocabulary;
      test_util::expect(test_util::concat("sequence ", s, " may draw token ", tokens[s]),
                        reference::may_draw<Logit>({row, row + vocabulary}, k, top_p,
                                                   host_uniforms[s], tolerance, tokens[s]));
    }
    std::cout << test_util::first_few(test_util::concat("tokens of step ", step), tokens);
  }
}

int main(int argc, char** argv) {
  int vocabulary = 128256;
  int k = 50;
  std::optional<long double> top_p = 0.9;
  std::uint64_t seed = 1;
  test_util::Program program("Draws tokens from 16-bit logits with top-k and top-p, in one graph.");
  program.add_number("--size", vocabulary, "how many tokens the vocabulary has", 1, 1 << 24);
  program.add_number("--k", k, "how many of the likeliest tokens are candidates", 1, most_k);
  program.add_real("--top-p", top_p, "the share of their weight to keep (default 0.9)");
  program.add_seed(seed);

  return program.run(argc, argv, [&] {
    if (k > vocabulary) throw test_util::UsageError("--k is more than --size; give a smaller --k");
    if (*top_p <= 0 || *top_p > 1) {
      throw test_util::UsageError("--top-p must be above 0, and at most 1");
    }
    test_util::select_device(program);
    sample_and_check(vocabulary, k, static_cast<float>(*top_p), seed);
  });
}
