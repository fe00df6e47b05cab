// Filters, partitions, and one result for each run of equal neighbouring keys. All keep the order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

namespace reference {

template <class T>
struct Partition {
  std::vector<T> selected;
  std::vector<T> rejected;
};

template <class T, class Predicate>
Partition<T> partition(const std::vector<T>& values, Predicate predicate) {
  Partition<T> parts;
  for (const T& value : values) {
    (predicate(value) ? parts.selected : parts.rejected).push_back(value);
  }
  return parts;
}

template <class T, class Flag>
Partition<T> partition_flagged(const std::vector<T>& values, const std::vector<Flag>& flags) {
  Partition<T> parts;
  for (std::size_t i = 0; i < values.size(); ++i) {
    (static_cast<bool>(flags[i]) ? parts.selected : parts.rejected).push_back(values[i]);
  }
  return parts;
}

template <class T, class Predicate>
std::vector<T> filter(const std::vector<T>& values, Predicate predicate) {
  return reference::partition(values, predicate).selected;
}

template <class T, class Flag>
std::vector<T> filter_flagged(const std::vector<T>& values, const std::vector<Flag>& flags) {
  return reference::partition_flagged(values, flags).selected;
}

// Where each run starts, and then the number of keys. Neighbours are compared with ==, so -0 and +0
// share a run, and each NaN is a run by itself.
template <class Key>
std::vector<std::int64_t> run_offsets(const std::vector<Key>& keys) {
  std::vector<std::int64_t> offsets;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (i == 0 || !(keys[i - 1] == keys[i])) offsets.push_back(static_cast<std::int64_t>(i));
  }
  offsets.push_back(static_cast<std::int64_t>(keys.size()));
  return offsets;
}

// Each run's first key.
template <class Key>
std::vector<Key> unique(const std::vector<Key>& keys) {
  const std::vector<std::int64_t> offsets = run_offsets(keys);
  std::vector<Key> firsts;
  firsts.reserve(offsets.size() - 1);
  for (std::size_t run = 0; run + 1 < offsets.size(); ++run) firsts.push_back(keys[offsets[run]]);
  return firsts;
}

template <class Key, class Total>
struct Runs {
  std::vector<Key> keys;
  std::vector<Total> totals;
};

// Each value is converted to Total and then combined, from left to right.
template <class Total, class Key, class T, class Op>
Runs<Key, Total> reduce_by_key(const std::vector<Key>& keys, const std::vector<T>& values, Op op) {
  const std::vector<std::int64_t> offsets = run_offsets(keys);
  Runs<Key, Total> runs{reference::unique(keys), {}};
  for (std::size_t run = 0; run + 1 < offsets.size(); ++run) {
    auto total = static_cast<Total>(values[offsets[run]]);
    for (std::int64_t i = offsets[run] + 1; i < offsets[run + 1]; ++i) {
      total = op(total, static_cast<Total>(values[i]));
    }
    runs.totals.push_back(total);
  }
  return runs;
}

// The totals are the runs' lengths.
template <class Length = std::uint64_t, class Key>
Runs<Key, Length> run_length_encode(const std::vector<Key>& keys) {
  const std::vector<std::int64_t> offsets = run_offsets(keys);
  Runs<Key, Length> runs{reference::unique(keys), {}};
  for (std::size_t run = 0; run + 1 < offsets.size(); ++run) {
    runs.totals.push_back(static_cast<Length>(offsets[run + 1] - offsets[run]));
  }
  return runs;
}

// The values of keys[g] are from values[offsets[g]] up to values[offsets[g + 1]].
template <class Key, class T>
struct Groups {
  std::vector<Key> keys;
  std::vector<std::int64_t> offsets{0};
  std::vector<T> values;
};

// One group for each distinct key, in ascending order. The keys need not be sorted, and none is
// NaN.
template <class Key, class T>
Groups<Key, T> group_by(const std::vector<Key>& keys, const std::vector<T>& values) {
  std::map<Key, std::vector<T>> members;
  for (std::size_t i = 0; i < keys.size(); ++i) members[keys[i]].push_back(values[i]);
  Groups<Key, T> groups;
  for (const auto& [key, group] : members) {
    groups.keys.push_back(key);
    groups.values.insert(groups.values.end(), group.begin(), group.end());
    groups.offsets.push_back(static_cast<std::int64_t>(groups.values.size()));
  }
  return groups;
}

}  // namespace reference
