// Filters, partitions, and one result for each run of equal neighbouring keys. All keep the order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "reference/reduce.h"
#include "reference/segmented.h"

namespace reference {

template <class T>
struct Partition {
  std::vector<T> selected;
  std::vector<T> rejected;
};

// As in Thrust, the predicate is asked about stencil[i] in place of values[i].
template <class T, class Mark, class Predicate>
Partition<T> partition(const std::vector<T>& values, const std::vector<Mark>& stencil,
                       Predicate predicate) {
  Partition<T> parts;
  for (std::size_t i = 0; i < values.size(); ++i) {
    (predicate(stencil[i]) ? parts.selected : parts.rejected).push_back(values[i]);
  }
  return parts;
}

template <class T, class Predicate>
Partition<T> partition(const std::vector<T>& values, Predicate predicate) {
  return reference::partition(values, values, predicate);
}

template <class T, class Flag>
Partition<T> partition_flagged(const std::vector<T>& values, const std::vector<Flag>& flags) {
  return reference::partition(values, flags,
                              [](const Flag& flag) { return static_cast<bool>(flag); });
}

template <class T, class Mark, class Predicate>
std::vector<T> filter(const std::vector<T>& values, const std::vector<Mark>& stencil,
                      Predicate predicate) {
  return reference::partition(values, stencil, predicate).selected;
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
template <class Offset = std::int64_t, class Key>
std::vector<Offset> run_offsets(const std::vector<Key>& keys) {
  std::vector<Offset> offsets;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (i == 0 || !(keys[i - 1] == keys[i])) offsets.push_back(static_cast<Offset>(i));
  }
  offsets.push_back(static_cast<Offset>(keys.size()));
  return offsets;
}

template <class Key>
Segments runs_of(const std::vector<Key>& keys) {
  const std::vector<int> offsets = run_offsets<int>(keys);
  return {{offsets.begin(), offsets.end() - 1}, {offsets.begin() + 1, offsets.end()}};
}

template <class T, class Index>
std::vector<T> gather(const std::vector<T>& values, const std::vector<Index>& indices) {
  std::vector<T> gathered;
  gathered.reserve(indices.size());
  for (const Index index : indices) gathered.push_back(values[index]);
  return gathered;
}

// Each run's first key.
template <class Key>
std::vector<Key> unique(const std::vector<Key>& keys) {
  std::vector<std::int64_t> starts = run_offsets(keys);
  starts.pop_back();
  return reference::gather(keys, starts);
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
    runs.totals.push_back(reference::reduce<Total>(values.begin() + offsets[run],
                                                   offsets[run + 1] - offsets[run], op));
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
