// What a sampler with temperature, top-k, top-p and min-p may draw, worked out in doubles from a
// sort of the row.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "reference/float16.h"
#include "reference/top_k.h"

namespace reference {

// Philox4x32-10, by Salmon, Moraes, Dror and Shaw.
inline std::array<std::uint32_t, 4> philox(std::array<std::uint32_t, 4> counter,
                                           std::array<std::uint32_t, 2> key) {
  for (int round = 0; round < 10; ++round) {
    const std::uint64_t left = std::uint64_t{0xD2511F53} * counter[0];
    const std::uint64_t right = std::uint64_t{0xCD9E8D57} * counter[2];
    counter[0] = (right >> 32U) ^ counter[1] ^ key[0];
    counter[1] = right;
    counter[2] = (left >> 32U) ^ counter[3] ^ key[1];
    counter[3] = left;
    key[0] += 0x9E3779B9;
    key[1] += 0xBB67AE85;
  }
  return counter;
}

struct Filters {
  double temperature = 1;
  std::int64_t top_k = 0;
  double top_p = 1;
  double min_p = 0;
};

class Sampler {
 public:
  // The error that warpbook allows itself in a sum of weights, as a share of that sum.
  static constexpr double tolerance = 2e-5;

  template <class Logit>
  Sampler(const std::vector<Logit>& logits, const Filters& filters) : filters_(filters) {
    order_ =
        top_k(logits, {0, static_cast<std::int64_t>(logits.size())}, logits.size(), true).indices;
    const auto logit_at = [&](std::size_t rank) -> double { return widened(logits[order_[rank]]); };
    const bool are_valid = filters.temperature >= 0 && std::isfinite(filters.temperature) &&
                           filters.top_k >= 0 && filters.top_p >= 0 && filters.top_p <= 1 &&
                           filters.min_p >= 0 && filters.min_p <= 1;
    if (!are_valid || logits.empty() || std::isnan(logit_at(0))) return;

    ranks_.resize(logits.size());
    const double temperature = filters.temperature == 0 ? 1 : filters.temperature;
    for (std::size_t rank = 0; rank < logits.size(); ++rank) {
      ranks_[order_[rank]] = rank;
      if (logit_at(rank) == -INFINITY) continue;
      const double gap = logit_at(rank) == logit_at(0) ? 0 : logit_at(rank) - logit_at(0);
      log_weights_.push_back(gap / temperature);
      before_.push_back(before_.back() + std::exp(gap / temperature));
    }
    const std::size_t k = filters.temperature == 0 ? 1 : filters.top_k;
    in_top_k_ = k == 0 ? log_weights_.size() : std::min(k, log_weights_.size());
  }

  // Each token's chance. All are 0 if there is nothing to draw.
  [[nodiscard]] std::vector<double> probabilities() const {
    std::size_t kept = 0;
    while (kept < passing_min_p(0) && passes_top_p(kept, 0)) ++kept;
    std::vector<double> chances(order_.size());
    for (std::size_t rank = 0; rank < kept; ++rank) {
      chances[order_[rank]] = std::exp(log_weights_[rank]) / before_[kept];
    }
    return chances;
  }

  // Before the filters.
  [[nodiscard]] double log_probability(std::int64_t token) const {
    return log_weights_[ranks_[token]] - std::log(before_.back());
  }

  // Repeats the draws with the sampler's random numbers. A comparison within the tolerance may go
  // either way.
  [[nodiscard]] bool may_draw(std::uint64_t seed, std::uint64_t step, std::int64_t token) const {
    if (in_top_k_ == 0) return token == -1;
    if (token < 0 || token >= static_cast<std::int64_t>(order_.size())) return false;
    const std::size_t wanted = ranks_[token];
    if (wanted >= in_top_k_ || !passes_top_p(wanted, tolerance)) return false;

    std::set<std::size_t> lefts;  // How many of the best tokens an attempt may draw from.
    for (std::size_t left = passing_min_p(-1e-6); left <= passing_min_p(1e-6); ++left) {
      lefts.insert(left);
    }
    for (std::uint32_t attempt = 0; !lefts.empty(); ++attempt) {
      std::set<std::size_t> next;
      for (const std::size_t left : lefts) {
        for (const std::size_t rank : drawn_among(left, uniform(seed, step, attempt))) {
          if (rank == wanted) return true;
          if (rank > wanted && !passes_top_p(rank, -tolerance)) next.insert(rank);
        }
      }
      lefts = std::move(next);
    }
    return false;
  }

 private:
  static double uniform(std::uint64_t seed, std::uint64_t step, std::uint32_t attempt) {
    const auto low = [](std::uint64_t word) { return static_cast<std::uint32_t>(word); };
    const auto words =
        philox({low(step), low(step >> 32U), attempt, 0}, {low(seed), low(seed >> 32U)});
    return words[1] * 0x1p-32 + words[0] * 0x1p-64;
  }

  [[nodiscard]] bool passes_top_p(std::size_t rank, double slack) const {
    return rank == 0 || filters_.top_p == 1 ||
           before_[rank] < filters_.top_p * before_[in_top_k_] * (1 + slack);
  }

  [[nodiscard]] std::size_t passing_min_p(double slack) const {
    const double least = std::log(filters_.min_p) * (1 + slack);
    return std::partition_point(log_weights_.begin(), log_weights_.begin() + in_top_k_,
                                [&](double log_weight) { return log_weight >= least; }) -
           log_weights_.begin();
  }

  // The ranks of the tokens at which the running weight, in the order of the indices, may pass that
  // share of the `left` best tokens' weight.
  [[nodiscard]] std::vector<std::size_t> drawn_among(std::size_t left, double share) const {
    std::vector<std::size_t> drawn;
    double running = 0;
    for (const std::size_t rank : ranks_) {
      if (rank >= left) continue;
      if (running > share + tolerance) break;
      running += (before_[rank + 1] - before_[rank]) / before_[left];
      if (running > share - tolerance) drawn.push_back(rank);
    }
    return drawn;
  }

  Filters filters_;
  std::vector<std::int64_t> order_;  // The tokens, best first.
  std::vector<std::size_t> ranks_;   // Each token's position there.
  std::vector<double> log_weights_;  // By rank, for the tokens that are not masked.
  std::vector<double> before_{0};    // The weight of all better tokens.
  std::size_t in_top_k_ = 0;
};

}  // namespace reference
