// One step of a language model's sampler, captured as one graph: warpbook::sample_tokens draws each
// sequence's next token from bfloat16 logits. A masked token, whose logit is -inf, is never drawn.
//
//   nvcc -arch=sm_75 -Icommon samples/top_k/top_k_sampling.cu -o top_k_sampling

#include <cuda_bf16.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <numeric>
#include <optional>
#include <vector>

#include "reference/sampling.h"
#include "test_util.h"
#include "warpbook/device/sampling.cuh"

using Logit = __nv_bfloat16;
constexpr int sequences = 8;

// A graph's arguments are fixed, so whatever changes between replays has to be in device memory.
__global__ void count_step(std::uint64_t* steps) { ++steps[threadIdx.x]; }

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

void sample_and_check(int vocabulary, const reference::Filters& filters, std::uint64_t seed) {
  // Each sequence has a seed of its own. With the same one, they would get the same random numbers.
  std::vector<std::uint64_t> host_seeds(sequences);
  std::iota(host_seeds.begin(), host_seeds.end(), seed * sequences);
  const test_util::DeviceBuffer<std::uint64_t> seeds(host_seeds);
  const test_util::DeviceBuffer<std::uint64_t> steps(std::vector<std::uint64_t>(sequences, 0));
  test_util::DeviceBuffer<Logit> logits(std::size_t{sequences} * vocabulary);
  const test_util::DeviceBuffer<int> drawn(sequences);
  const test_util::Stream stream;

  // Each option is one value for all sequences, or a pointer to one for each.
  warpbook::SamplingOptions options;
  options.temperature = filters.temperature;
  options.top_k = filters.top_k;
  options.top_p = filters.top_p;
  options.min_p = filters.min_p;
  options.seed = seeds.data();
  options.step = steps.data();

  // Nothing may be allocated during a capture, so the scratch comes first.
  const warpbook::EqualRows rows(sequences, vocabulary);
  const test_util::DeviceBuffer<std::byte> scratch(warpbook::sampling_scratch_bytes(rows));
  const test_util::GraphExec graph = test_util::capture_graph(stream, [&] {
    WARPBOOK_CHECK(warpbook::sample_tokens(logits.data(), rows, options, drawn.data(), nullptr,
                                           scratch.data(), scratch.bytes(), stream));
    count_step<<<1, sequences, 0, stream>>>(steps.data());
    WARPBOOK_CHECK(cudaGetLastError());
  });

  for (int step = 0; step < 4; ++step) {
    const std::vector<Logit> host_logits =
        make_logits(vocabulary, /*has_nan=*/step == 3, seed + 1 + step);
    logits.copy_from(host_logits);  // A model would write them.
    WARPBOOK_CHECK(cudaGraphLaunch(graph, stream));
    WARPBOOK_CHECK(cudaStreamSynchronize(stream));

    const std::vector<int> tokens = drawn.to_host();
    for (int s = 0; s < sequences; ++s) {
      const auto row = host_logits.begin() + std::ptrdiff_t{s} * vocabulary;
      const reference::Sampler sampler(std::vector<Logit>(row, row + vocabulary), filters);
      test_util::expect(test_util::concat("sequence ", s, " may draw token ", tokens[s]),
                        sampler.may_draw(host_seeds[s], step, tokens[s]));
    }
    std::cout << test_util::first_few(test_util::concat("tokens of step ", step), tokens);
  }
}

int main(int argc, char** argv) {
  int vocabulary = 128256;
  int k = 50;
  std::optional<long double> temperature = 1;
  std::optional<long double> top_p = 0.9;
  std::optional<long double> min_p = 0;
  std::uint64_t seed = 1;
  test_util::Program program("Draws tokens from 16-bit logits with top-k and top-p, in one graph.");
  program.add_number("--size", vocabulary, "how many tokens the vocabulary has", 1, 1 << 24);
  program.add_real("--temperature", temperature,
                   "what divides the logits; 0 is greedy (default 1)");
  program.add_number("--k", k, "how many of the likeliest tokens are candidates; 0 for all", 0,
                     1 << 24);
  program.add_real("--top-p", top_p, "the share of their weight to keep (default 0.9)");
  program.add_real("--min-p", min_p, "the least weight to keep, over the best token's (default 0)");
  program.add_seed(seed);

  return program.run(argc, argv, [&] {
    if (k > vocabulary) throw test_util::UsageError("--k is more than --size; give a smaller --k");
    if (*temperature < 0 || *temperature > 1e30) {
      throw test_util::UsageError("--temperature must be from 0 to 1e30");
    }
    if (*top_p <= 0 || *top_p > 1) {
      throw test_util::UsageError("--top-p must be above 0, and at most 1");
    }
    if (*min_p < 0 || *min_p > 1) throw test_util::UsageError("--min-p must be from 0 to 1");
    test_util::select_device(program);
    const reference::Filters filters{static_cast<float>(*temperature), k,
                                     static_cast<float>(*top_p), static_cast<float>(*min_p)};
    sample_and_check(vocabulary, filters, seed);
  });
}
