// warpbook::sample_tokens under the contract suite. An item is a row of logits.

#include <cuda_bf16.h>

#include <cstddef>
#include <cstdint>

#include "device/contract/adapter.cuh"
#include "support/periodic.cuh"
#include "warpbook/device/sampling.cuh"

namespace {

constexpr int vocabulary = 200;

struct Logits {
  __nv_bfloat16 values[vocabulary];
};

// One token has two fifths of the weight, so it is all that this top-p keeps.
struct Likeliest : contract::Adapter {
  using Input = Logits;
  using Output = std::int32_t;
  static constexpr bool takes_device_count = false;

  static contract::Traits traits() {
    contract::Traits traits;
    traits.counts = {11, 10007};
    traits.count_past_32_bits = support::two_to_32 / vocabulary + 1003;
    return traits;
  }

  __device__ static Output output(contract::Job job, int /*array*/, std::uint64_t row) {
    return test_util::random_word(job.seed, row) % vocabulary;
  }

  __device__ static Logits input(contract::Job job, int /*array*/, std::uint64_t row) {
    Logits logits;
    for (__nv_bfloat16& logit : logits.values) logit = -5;
    logits.values[output(job, 0, row)] = 0;
    return logits;
  }

  static std::size_t scratch_bytes(std::uint64_t rows) {
    return warpbook::sampling_scratch_bytes({rows, vocabulary});
  }

  template <class... Tail>
  static cudaError_t enqueue(Logits* const* logits, std::uint64_t rows, Output* const* tokens,
                             Tail&&... tail) {
    return warpbook::sample_tokens(reinterpret_cast<const __nv_bfloat16*>(*logits),
                                   {rows, vocabulary}, {1, 0, 0.25}, *tokens, nullptr, tail...);
  }
};

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Holds warpbook's sampler to the contract of every primitive.");
  contract::add_cases<Likeliest>(suite, "top_p");
  return suite.run(argc, argv);
}
