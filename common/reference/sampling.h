// Which tokens a sampler with top-k and top-p may draw, worked out in doubles.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "reference/float16.h"
#include "reference/top_k.h"

namespace reference {

// `uniform` is the draw, from 0 up to 1. A sampler's running sums may be off by `tolerance` times
// their total, so a draw that is close to a boundary allows the token on either side. A masked
// token is never allowed. If all are masked, or any logit is a NaN, the token must be -1.
template <class Logit>
bool may_draw(const std::vector<Logit>& logits, std::size_t k, double top_p, double uniform,
              double tolerance, std::int64_t token) {
  const auto is_nan = [](const Logit& logit) { return std::isnan(widened(logit)); };
  if (std::any_of(logits.begin(), logits.end(), is_nan)) return token == -1;

  const std::vector<std::int64_t> best =
      top_k(logits, {0, static_cast<std::int64_t>(logits.size())}, k, true).indices;
  std::vector<double> running{0};
  for (const std::int64_t index : best) {
    const double logit = widened(logits[index]);
    if (logit == -INFINITY) break;
    const double largest = widened(logits[best.front()]);
    running.push_back(running.back() + (logit == largest ? 1 : std::exp(logit - largest)));
  }
  if (running.size() == 1) return token == -1;

  const double slack = tolerance * running.back();
  const double share = top_p * running.back();
  const std::size_t rank = std::find(best.begin(), best.end(), token) - best.begin();
  for (std::size_t kept = rank + 1; kept < running.size(); ++kept) {
    const bool may_keep = running[kept - 1] < share + slack && running[kept] >= share - slack;
    const double target = uniform * running[kept];
    if (may_keep && running[rank] <= target + slack && target - slack < running[rank + 1]) {
      return true;
    }
  }
  return false;
}

}  // namespace reference
