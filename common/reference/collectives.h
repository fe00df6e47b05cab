// The small problems that the collectives' samples solve, one value after another.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <vector>

namespace reference {

// Of each row, in double. That needs no shift, for logits below 700.
inline std::vector<double> softmax(const std::vector<float>& logits, std::size_t columns) {
  std::vector<double> shares(logits.begin(), logits.end());
  for (double& share : shares) share = std::exp(share);
  for (auto row = shares.begin(); row != shares.end(); row += columns) {
    const double total = std::accumulate(row, row + columns, 0.0);
    std::for_each(row, row + columns, [=](double& share) { share /= total; });
  }
  return shares;
}

struct KeptValues {
  std::vector<int> values;  // Each row's at its front, and then zeros.
  std::vector<int> counts;
};

inline KeptValues keep_positive(const std::vector<int>& values, std::size_t columns) {
  KeptValues kept{std::vector<int>(values.size()), std::vector<int>(values.size() / columns)};
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t row = i / columns;
    if (values[i] > 0) kept.values[row * columns + kept.counts[row]++] = values[i];
  }
  return kept;
}

template <class T>
std::vector<unsigned> histogram(const std::vector<T>& values, std::size_t bins) {
  std::vector<unsigned> counts(bins);
  for (const T value : values) ++counts.at(value);
  return counts;
}

// The columns of each row's k highest scores, best first. Of equal scores, the earlier is better.
// A NaN is the highest score.
inline std::vector<int> top_columns(const std::vector<double>& scores, int columns, int k) {
  std::vector<int> best;
  std::vector<int> order(columns);
  for (auto row = scores.begin(); row != scores.end(); row += columns) {
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](int a, int b) { return !std::isnan(row[b]) && !(row[a] <= row[b]); });
    best.insert(best.end(), order.begin(), order.begin() + k);
  }
  return best;
}

struct GroupStatistics {
  std::vector<double> means;
  std::vector<double> medians;
};

// Group g is from offsets[g] to offsets[g + 1]. An empty one gets zeros.
inline GroupStatistics group_statistics(const std::vector<int>& values,
                                        const std::vector<int>& offsets) {
  GroupStatistics statistics;
  for (std::size_t g = 0; g + 1 < offsets.size(); ++g) {
    std::vector<double> group(values.begin() + offsets[g], values.begin() + offsets[g + 1]);
    if (group.empty()) group = {0};
    std::sort(group.begin(), group.end());
    const std::size_t count = group.size();
    const std::size_t middle = count / 2;
    statistics.means.push_back(std::accumulate(group.begin(), group.end(), 0.0) / count);
    statistics.medians.push_back(count % 2 == 1 ? group[middle]
                                                : (group[middle - 1] + group[middle]) / 2);
  }
  return statistics;
}

}  // namespace reference
