// warpbook's sampler draws the tokens that a reference in doubles does, with the right frequencies,
// and the same ones in any batch.

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

#include "reference/sampling.h"
#include "support/guarded.h"
#include "support/refusal.h"
#include "support/suite.h"
#include "test_util.h"
#include "warpbook/device/sampling.cuh"

namespace {

using reference::Filters;
using test_util::concat;
using test_util::DeviceBuffer;
using test_util::Random;

struct Pattern {
  const char* name;
  float (*logit)(int vocabulary, Random&);
};

constexpr Pattern patterns[] = {
    {"flat", [](int, Random& random) { return random.value<float>(); }},
    {"zipf",
     [](int size, Random& random) { return 30 - 1.2F * std::log(1.0F + random.below(size)); }},
    {"tied", [](int, Random& random) { return random.below(3) * (random.below(2) - 0.5F); }},
    {"masked", [](int size, Random& random) {
       return random.below(size) < 9 ? 3 * random.value<float>() : -INFINITY;
     }}};

template <class Logit>
std::vector<Logit> make_row(const Pattern& pattern, int vocabulary, Random& random) {
  std::vector<Logit> row(vocabulary);
  for (Logit& logit : row) logit = pattern.logit(vocabulary, random);
  return row;
}

// Each is exact in a float, as the sampler gets it.
Filters draw_filters(int vocabulary, Random& random) {
  const float temperatures[] = {1, 1, 0.7, 0.05, 3, 0};
  const int ks[] = {
      0, 0, 0, 0, 1, 2, 50, 128, 129, vocabulary / 30, vocabulary / 2, vocabulary + 1};
  const float top_ps[] = {1, 1, 0.9, 0.99, 0.5, 0.01, 0};
  const float min_ps[] = {0, 0, 0, 0.05, 0.5, 1};
  return {temperatures[random.below(6)], ks[random.below(12)], top_ps[random.below(7)],
          min_ps[random.below(6)]};
}

template <class Logit>
struct Request {
  std::vector<Logit> logits;
  Filters filters;
  std::uint64_t seed;
  std::uint64_t step;
};

struct Drawn {
  std::vector<std::int64_t> tokens;
  std::vector<float> log_probabilities;
};

// Every option is an array. The gaps between the rows hold NaNs.
template <class Logit>
Drawn draw(const std::vector<Request<Logit>>& requests, std::size_t gap, std::size_t misalignment) {
  const std::size_t vocabulary = requests.front().logits.size();
  std::vector<Logit> host_logits;
  for (const auto& request : requests) {
    host_logits.insert(host_logits.end(), request.logits.begin(), request.logits.end());
    host_logits.resize(host_logits.size() + gap, static_cast<Logit>(NAN));
  }
  const auto column = [&](auto of) {
    std::vector<decltype(of(requests[0]))> values(requests.size());
    std::transform(requests.begin(), requests.end(), values.begin(), of);
    return DeviceBuffer<decltype(of(requests[0]))>(values);
  };
  const auto temperatures = column([](const auto& r) -> float { return r.filters.temperature; });
  const auto ks = column([](const auto& r) -> int { return r.filters.top_k; });
  const auto top_ps = column([](const auto& r) -> float { return r.filters.top_p; });
  const auto min_ps = column([](const auto& r) -> float { return r.filters.min_p; });
  const auto seeds = column([](const auto& r) -> std::int64_t { return r.seed; });
  const auto steps = column([](const auto& r) { return r.step; });

  const warpbook::EqualRows rows(requests.size(), vocabulary, vocabulary + gap);
  const support::Guarded<Logit> logits(host_logits, misalignment);
  const support::Guarded<std::int64_t> tokens(requests.size(), 1);
  const support::Guarded<float> log_probabilities(requests.size(), 1);
  const auto scratch = support::guarded_scratch(warpbook::sampling_scratch_bytes(rows));
  WARPBOOK_CHECK(warpbook::sample_tokens(
      logits.data(), rows,
      {temperatures.data(), ks.data(), top_ps.data(), min_ps.data(), seeds.data(), steps.data()},
      tokens.data(), log_probabilities.data(), scratch.data(), scratch.size()));
  support::finish_kernels();
  scratch.expect_guards_unchanged("the scratch");
  return {tokens.to_host(), log_probabilities.to_host()};
}

template <class Logit>
void check(const std::vector<Request<Logit>>& requests, const Drawn& drawn) {
  for (std::size_t row = 0; row < requests.size(); ++row) {
    const auto& [logits, filters, seed, step] = requests[row];
    const reference::Sampler sampler(logits, filters);
    const std::int64_t token = drawn.tokens[row];
    test_util::expect(
        concat("row ", row, " may draw token ", token, " with temperature ", filters.temperature,
               ", top-k ", filters.top_k, ", top-p ", filters.top_p, " and min-p ", filters.min_p),
        sampler.may_draw(seed, step, token));
    if (token < 0) {
      test_util::expect("a row with no token has no log-probability",
                        std::isnan(drawn.log_probabilities[row]));
      continue;
    }
    const double expected = sampler.log_probability(token);
    test_util::expect_near("log-probability", drawn.log_probabilities[row], expected,
                           reference::Sampler::tolerance + 1e-6 * std::abs(expected));
  }
}

// A row's results must not change in a larger batch, which takes smaller blocks, or at another
// alignment, which takes other loads.
template <class Logit>
void check_random_rows(int vocabulary, int rows, std::uint64_t seed) {
  Random random(seed + vocabulary);
  std::vector<Request<Logit>> requests;
  requests.reserve(rows);
  for (int row = 0; row < rows; ++row) {
    requests.push_back({make_row<Logit>(patterns[row % 4], vocabulary, random),
                        draw_filters(vocabulary, random), random.bits(), random.bits()});
  }
  const Drawn drawn = draw(requests, -vocabulary & 7, 0);
  check(requests, drawn);

  const int others = vocabulary > 200000 ? rows : 600;
  std::vector<Request<Logit>> larger;
  Drawn expected;
  for (int row = 0; row < others; ++row) {
    const int original = random.below(rows);
    larger.push_back(requests[original]);
    expected.tokens.push_back(drawn.tokens[original]);
    expected.log_probabilities.push_back(drawn.log_probabilities[original]);
  }
  const Drawn again = draw(larger, 3, 1);
  test_util::expect_equal("tokens in another batch", again.tokens, expected.tokens);
  test_util::expect_equal("log-probabilities in another batch",
                          reference::bits_of_each(again.log_probabilities),
                          reference::bits_of_each(expected.log_probabilities));
}

void check_odd_rows(std::uint64_t seed) {
  Random random(seed);
  const std::vector<float> plain = make_row<float>(patterns[0], 1000, random);
  const auto with = [&](float a, float b) {
    std::vector<float> row = plain;
    row[5] = a;
    row[999] = b;
    return row;
  };
  std::vector<Request<float>> requests;
  for (const Filters& invalid : std::vector<Filters>{{-1},
                                                     {NAN},
                                                     {INFINITY},
                                                     {1, -1},
                                                     {1, 0, 1.5},
                                                     {1, 0, -0.5},
                                                     {1, 0, NAN},
                                                     {1, 0, 1, 2},
                                                     {1, 0, 1, -1}}) {
    requests.push_back({plain, invalid, 1, 0});
  }
  for (const auto& row :
       {with(0, NAN), with(-NAN, INFINITY), std::vector<float>(1000, -INFINITY)}) {
    for (const Filters& filters : {Filters{}, Filters{0}}) requests.push_back({row, filters, 1, 0});
  }
  const std::size_t hopeless = requests.size();
  for (const auto& row : {with(INFINITY, INFINITY), with(FLT_MAX, -FLT_MAX), with(-INFINITY, 0)}) {
    for (const float temperature : {0.0F, 1e-30F, 1.0F, 1e30F}) {
      for (int repeat = 0; repeat < 5; ++repeat) {
        Filters filters = draw_filters(1000, random);
        filters.temperature = temperature;
        requests.push_back({row, filters, random.bits(), 0});
      }
    }
  }
  Drawn drawn = draw(requests, 0, 0);
  check(requests, drawn);
  drawn.tokens.resize(hopeless);
  test_util::expect_equal("hopeless rows", drawn.tokens, std::vector<std::int64_t>(hopeless, -1));
  test_util::expect_equal("a row of no logits", draw<float>({{{}, {}, 1, 0}}, 1, 0).tokens, {-1});
}

// The tokens that a large top-k samples for its bound are the best, so that bound is too tight.
void check_misleading_sample(std::uint64_t seed) {
  Random random(seed);
  std::vector<float> row = make_row<float>(patterns[0], 12800, random);
  for (unsigned first = 0; first < 100; ++first) {
    row[first * 128 + (first * 0x9E3779B9 >> 25U)] += 1;
  }
  std::vector<Request<float>> requests(50, {row, {1, 300}, 0, 0});
  for (auto& request : requests) request.seed = random.bits();
  check(requests, draw(requests, 0, 0));
}

struct SameRow {
  const float* row;
  std::uint64_t vocabulary;

  __host__ __device__ float operator()(std::uint64_t index) const {
    return row[index % vocabulary];
  }
};

// Pearson's test, with neighbouring tokens joined until each class expects 50 draws. The limit is
// six standard deviations out, by Wilson and Hilferty's approximation.
void expect_frequencies(const std::string& what, const std::vector<int>& tokens,
                        const std::vector<double>& chances) {
  std::vector<int> counts(chances.size());
  for (const int token : tokens) ++counts.at(token);
  std::vector<double> seen{0};
  std::vector<double> expected{0};
  for (std::size_t token = 0; token < chances.size(); ++token) {
    if (chances[token] == 0) {
      test_util::expect_equal("draws of a dropped token" + what, counts[token], 0);
    }
    seen.back() += counts[token];
    expected.back() += chances[token] * tokens.size();
    if (expected.back() < 50) continue;
    seen.push_back(0);
    expected.push_back(0);
  }
  const std::size_t classes = seen.size() - 1;
  seen.front() += seen.back();
  expected.front() += expected.back();
  double statistic = 0;
  for (std::size_t i = 0; i < classes; ++i) {
    statistic += std::pow(seen[i] - expected[i], 2) / expected[i];
  }
  const double spread = 2.0 / 9 / classes;
  const double limit = classes * std::pow(1 - spread + 6 * std::sqrt(spread), 3);
  test_util::expect(concat("chi-squared is ", statistic, ", under ", limit, what),
                    statistic < limit);
}

// One row is drawn from many times: with many seeds, and with many steps. The seeds are fixed.
void check_frequencies(const Pattern& pattern, int draws) {
  constexpr int vocabulary = 1500;
  Random random(1);
  const std::vector<float> row = make_row<float>(pattern, vocabulary, random);
  const DeviceBuffer<float> on_device(row);
  const auto logits = thrust::make_transform_iterator(thrust::counting_iterator<std::uint64_t>(0),
                                                      SameRow{on_device.data(), vocabulary});
  std::vector<std::uint64_t> numbers(draws);
  std::iota(numbers.begin(), numbers.end(), 0);
  const DeviceBuffer<std::uint64_t> counting(numbers);
  const DeviceBuffer<int> tokens(draws);
  warpbook::Workspace workspace;
  bool counts_seeds = false;
  for (const Filters& filters : std::vector<Filters>{
           {}, {0.75, 0, 0.625}, {1, 40, 0.875}, {2, 700}, {1, 0, 0.9375, 0.125}}) {
    warpbook::SamplingOptions options{
        filters.temperature, filters.top_k, filters.top_p, filters.min_p, 5, 5};
    counts_seeds = !counts_seeds;
    (counts_seeds ? options.seed : options.step) = counting.data();
    WARPBOOK_CHECK(warpbook::sample_tokens(logits, warpbook::EqualRows(draws, vocabulary), options,
                                           tokens.data(), nullptr, workspace));
    expect_frequencies(concat(" for top-k ", filters.top_k, " and top-p ", filters.top_p),
                       tokens.to_host(), reference::Sampler(row, filters).probabilities());
  }
}

void check_limits() {
  const DeviceBuffer<float> logits({1, 2, 3, 4});
  const DeviceBuffer<int> tokens(2);
  warpbook::Workspace workspace;
  const auto sample = [&](const warpbook::EqualRows& rows,
                          const warpbook::SamplingOptions& options) {
    const auto hidden = thrust::make_transform_iterator(thrust::counting_iterator<std::uint64_t>(0),
                                                        SameRow{logits.data(), 4});
    return warpbook::sample_tokens(hidden, rows, options, tokens.data(), nullptr, workspace);
  };
  support::expect_refused("too many tokens", sample({1, (1 << 24) + 1}, {}));
  support::expect_refused("a stride under the length", sample({2, 2, 1}, {}));
  support::expect_refused("a null array of options",
                          sample({2, 2}, {static_cast<float*>(nullptr)}));
  support::expect_refused("options that the tokens overwrite", sample({2, 2}, {1, tokens.data()}));
  WARPBOOK_CHECK(sample({2, 2}, {0}));
  test_util::expect_equal("the likeliest tokens", tokens.to_host(), {1, 1});
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks warpbook's sampler against a reference, and its frequencies.");
  const auto add = [&](const char* type, int vocabulary, int rows, auto check_rows) {
    suite.add(concat("rows/", type, '/', vocabulary), 600UL * vocabulary,
              [=, &suite] { check_rows(vocabulary, rows, suite.seed()); });
  };
  for (const int vocabulary : {1, 3, 128, 129, 1001, 5000}) {
    add("f32", vocabulary, 300, check_random_rows<float>);
  }
  add("f16", 1001, 300, check_random_rows<__half>);
  add("bf16", 1001, 300, check_random_rows<__nv_bfloat16>);
  add("f32", 50257, 100, check_random_rows<float>);
  add("bf16", 151936, 60, check_random_rows<__nv_bfloat16>);
  add("f32", 32768, 20, check_random_rows<float>);
  add("f16", 1000003, 8, check_random_rows<__half>);
  suite.add("odd_rows", 1000, [&] { check_odd_rows(suite.seed()); });
  suite.add("misleading_sample", 12800, [&] { check_misleading_sample(suite.seed()); });
  for (const Pattern& pattern : patterns) {
    constexpr int draws = 200000;
    suite.add(concat("frequencies/", pattern.name), 1500UL * draws,
              [&] { check_frequencies(pattern, draws); });
  }
  suite.add("limits", check_limits);
  return suite.run(argc, argv);
}
