// Each arithmetic unit of each multiprocessor gives the same bits as the host, where those are
// defined, and as the other multiprocessors.

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <string>
#include <vector>

#include "device/node/scalar_units.cuh"
#include "device/node/survey.cuh"
#include "device/node/tensor_units.cuh"
#include "support/suite.h"
#include "test_util.h"

using namespace node_test;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;
using Digests = std::vector<std::uint32_t>;  // One for each thread of a block.

template <class TheUnit>
__device__ constexpr bool is_compiled() {
#if defined(__CUDA_ARCH_FEAT_SM90_ALL)
  return TheUnit::architecture <= 90;
#elif defined(__CUDA_ARCH__)
  return TheUnit::architecture * 10 <= __CUDA_ARCH__ && !TheUnit::needs_wgmma;
#else
  return true;
#endif
}

template <class TheUnit>
__global__ void ask_if_compiled(int* answer) {
  *answer = is_compiled<TheUnit>() ? 1 : 0;
}

template <class TheUnit>
void require_unit() {
  const test_util::DeviceBuffer<int> answer(1);
  ask_if_compiled<TheUnit><<<1, 1>>>(answer.data());
  support::finish_kernels();
  if (answer.to_host().front() != 0) return;
  throw support::CannotRun(test_util::concat("needs a GPU of sm_", TheUnit::architecture,
                                             TheUnit::needs_wgmma ? "" : " or later",
                                             ", and a build for it"));
}

template <class TheUnit>
struct Steps {
  using Value = std::uint64_t;  // The seed.
  using Result = std::uint32_t;
  static constexpr std::size_t value_count = 1;
  static constexpr std::size_t result_count = block_threads;
  unsigned count;

  __device__ void operator()(const Value* seed, Result* digests) const {
    Digest digest;
    if constexpr (is_compiled<TheUnit>()) {
      for (unsigned step = 0; step < count; ++step) {
        Operands operands(*seed, threadIdx.x, step);
        TheUnit::step(operands, digest);
      }
    }
    digests[threadIdx.x] = digest.value();
  }
};

template <class TheUnit>
Digests host_digests(std::uint64_t seed, unsigned steps) {
  Digests digests;
  for (unsigned thread = 0; thread < block_threads; ++thread) {
    Digest digest;
    for (unsigned step = 0; step < steps; ++step) {
      Operands operands(seed, thread, step);
      TheUnit::step(operands, digest);
    }
    digests.push_back(digest.value());
  }
  return digests;
}

// The runner copies a line of this form into the acceptance report.
void print_digest(const std::string& name, const Digests& digests) {
  Digest all;
  for (const std::uint32_t each : digests) all.add(each);
  std::cerr << test_util::concat("digest of ", name, ": ", std::hex, std::setfill('0'),
                                 std::setw(8), all.value(), '\n');
}

template <class TheUnit>
void check_unit(const std::string& name, const support::Suite& suite, unsigned steps,
                Seconds duration) {
  require_unit<TheUnit>();
  const auto end = Clock::now() + duration;
  Survey<Steps<TheUnit>> survey(name, suite.device());
  test_util::Random seeds(suite.seed());
  const auto by_majority_alone = [](const Digests& /*digests*/) {};

  // A fixed seed and length, so that GPUs and runs can be compared.
  print_digest(name, survey.launch({steps}, {0}, by_majority_alone));

  if constexpr (TheUnit::is_exact) {
    const unsigned host_steps = std::min(steps, 256U);  // The host is thousands of times slower.
    const std::uint64_t seed = seeds.bits();
    const Digests expected = host_digests<TheUnit>(seed, host_steps);
    survey.launch({host_steps}, {seed}, [&](const Digests& digests) {
      test_util::expect_equal("each thread's digest, beside the host's", digests, expected);
    });
  }

  // The launches grow until the GPU is seldom idle between them.
  do {
    const auto start = Clock::now();
    survey.launch({steps}, {seeds.bits()}, by_majority_alone);
    if (Clock::now() - start < std::min(duration / 8, Seconds(0.05))) steps *= 2;
  } while (Clock::now() < end || survey.is_incomplete());
  survey.conclude();
}

int main(int argc, char** argv) {
  support::Suite suite("Checks each arithmetic unit of each multiprocessor, bit for bit.");
  unsigned seconds = 2;
  suite.options().add_number(
      "--seconds", seconds,
      "how long all the units take together; WARPBOOK_LOAD_SECONDS sets it too");
  unsigned steps = 2048;
  suite.options().add_number(
      "--steps", steps, "how many steps each thread takes at first; the digests depend on it", 1);
  int units = 0;
  const auto add = [&](const char* name, auto unit) {
    ++units;
    suite.add(name, [&, name] {
      check_unit<decltype(unit)>(name, suite, steps, Seconds(seconds) / units);
    });
  };
  add("fp32", FloatUnit<float, Fp32>{});
  add("fp64", FloatUnit<double, Fp64>{});
  add("integer", IntegerUnit{});
  add("packed_fp16", PackedUnit<__half, Fp16, 75>{});
  add("packed_bf16", PackedUnit<__nv_bfloat16, Bf16, 80>{});
  add("special_functions", SpecialFunctionUnit{});
  add("tensor_fp16", FloatTensorUnit<MmaFp16>{});
  add("tensor_fp16_sums", FloatTensorUnit<MmaFp16Sums>{});
  add("tensor_bf16", FloatTensorUnit<MmaBf16>{});
  add("tensor_tf32", FloatTensorUnit<MmaTf32>{});
  add("tensor_fp64", TensorFp64{});
  add("tensor_e4m3", FloatTensorUnit<MmaE4m3>{});
  add("tensor_e5m2", FloatTensorUnit<MmaE5m2>{});
  add("tensor_e4m3_wgmma", FloatTensorUnit<WgmmaFp8<E4m3>>{});
  add("tensor_e5m2_wgmma", FloatTensorUnit<WgmmaFp8<E5m2>>{});
  add("tensor_int8", IntegerTensorUnit<8>{});
  add("tensor_int4", IntegerTensorUnit<4>{});
  add("tensor_bits", IntegerTensorUnit<1>{});
  return suite.run(argc, argv, [&] {
    constexpr const char* variable = "WARPBOOK_LOAD_SECONDS";
    const char* const text = std::getenv(variable);
    if (text != nullptr && !suite.options().given("--seconds")) {
      seconds = test_util::detail::parse_number(variable, text, 0, 1U << 31U);
    }
  });
}
