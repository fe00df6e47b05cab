// Measures warpbook's sampler beside FlashInfer's softmax and draw, which always get float logits.
// In a build without FlashInfer, the peer is only a copy of the logits, and the case says so.

#include <cuda_bf16.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "benchmark_program.cuh"
#include "device_arrays.cuh"
#include "reference/sampling.h"
#include "sampling_peers.cuh"
#include "test_util.h"
#include "warpbook/device/sampling.cuh"

using test_util::DeviceBuffer;

struct Setting {
  reference::Filters filters;
  float deviation;
  int rows;
  int vocabulary;
};

template <class Logit>
struct Logits {
  float deviation;
  std::uint64_t seed;

  __device__ float operator()(std::uint64_t index) const {
    return static_cast<Logit>(deviation * static_cast<float>(bench::Normal{seed}(index)));
  }
};

template <class Logit>
void check_first_rows(const Setting& setting, const std::vector<Logit>& logits,
                      const std::vector<int>& tokens) {
  for (std::ptrdiff_t row = 0; row < std::min(setting.rows, 4); ++row) {
    const auto first = logits.begin() + row * setting.vocabulary;
    const reference::Sampler sampler(std::vector<Logit>(first, first + setting.vocabulary),
                                     setting.filters);
    test_util::expect(test_util::concat("row ", row, " may draw token ", tokens[row]),
                      sampler.may_draw(row, 0, tokens[row]));
  }
}

template <class Logit>
void race_sampler(benchmark::State& state, bench::Race& race, const Setting& setting,
                  std::uint64_t seed) {
  const warpbook::EqualRows rows(setting.rows, setting.vocabulary);
  const Logits<Logit> make{setting.deviation, seed};
  const auto logits = bench::make_array<Logit>(rows.item_bound(), make);
  const auto seeds = bench::make_array<std::uint64_t>(setting.rows, bench::Indices{});
  const DeviceBuffer<int> tokens(setting.rows);
  const DeviceBuffer<std::byte> scratch(warpbook::sampling_scratch_bytes(rows));
  const auto [temperature, top_k, top_p, min_p] = setting.filters;
  warpbook::SamplingOptions options{temperature, top_k, top_p, min_p, seeds.data(), 0};
  const auto ours = [&] {
    WARPBOOK_CHECK(warpbook::sample_tokens(logits.data(), rows, options, tokens.data(), nullptr,
                                           scratch.data(), scratch.bytes(), race.stream()));
    ++options.step.for_all;  // The time depends on the draws, so each run has new ones.
  };
  ours();
  WARPBOOK_CHECK(cudaStreamSynchronize(race.stream()));
  check_first_rows(setting, logits.to_host(), tokens.to_host());

  const auto floats = bench::make_array<float>(rows.item_bound(), make);
  const auto flashinfer =
      bench::flashinfer_sampler({floats.data(), setting.rows, setting.vocabulary, setting.filters,
                                 tokens.data(), race.stream()});
  if (!flashinfer) state.SetLabel("no FlashInfer: beside a copy");
  bench::CubCall peer(flashinfer.value_or([&](void* memory, std::size_t& bytes) {
    bytes = floats.bytes();
    if (memory == nullptr) return cudaSuccess;
    return cudaMemcpyAsync(memory, floats.data(), bytes, cudaMemcpyDeviceToDevice, race.stream());
  }));
  race.run(state, logits.bytes(), ours, std::ref(peer));
}

int main(int argc, char** argv) {
  std::vector<bench::Case> cases;
  const auto add = [&](const std::string& kind, const Setting& setting, auto run) {
    cases.push_back({test_util::concat("sample/", kind, '/', setting.rows, 'x', setting.vocabulary),
                     [=](benchmark::State& state, bench::Race& race, std::uint64_t seed) {
                       run(state, race, setting, seed);
                     }});
  };
  const std::pair<std::string, reference::Filters> filters[] = {
      {"top_p", {1, 0, 0.9}}, {"top_k_top_p", {1, 50, 0.9}}, {"min_p", {1, 0, 1, 0.05}}};
  for (const auto& [name, chosen] : filters) {
    for (const int rows : {1, 64, 256}) {
      add("f32_" + name, {chosen, 4, rows, 128256}, race_sampler<float>);
      add("bf16_" + name, {chosen, 4, rows, 128256}, race_sampler<__nv_bfloat16>);
      add("f32_flat_" + name, {chosen, 1.5, rows, 128256}, race_sampler<float>);
    }
    add("f32_" + name, {chosen, 4, 8, 262144}, race_sampler<float>);
    add("f32_" + name, {chosen, 4, 1024, 50257}, race_sampler<float>);
  }
  add("f32_flat_low_top_p", {{1, 0, 0.3}, 1.5, 64, 128256}, race_sampler<float>);
  add("f32_flat_large_top_k", {{1, 5000, 0.9}, 1.5, 64, 128256}, race_sampler<float>);
  return bench::run_cases(argc, argv, "Measures warpbook's sampler beside FlashInfer's.", cases);
}
