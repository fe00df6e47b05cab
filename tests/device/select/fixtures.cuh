// What the tests of filters and of runs share: policies, arrays, and inputs in runs.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

#include "reference/select.h"
#include "support/lengths.h"
#include "support/primitive_trials.h"
#include "support/values.h"
#include "warpbook/device/runs.cuh"
#include "warpbook/device/select.cuh"

namespace select_test {

using support::add_pattern;
using support::shifted;
using support::Trial;
using Tuned = warpbook::SelectPolicy;

// So that a short input has hundreds of tiles.
struct Tiny : Tuned {
  static constexpr int block_threads = 32;
  static constexpr int bytes_per_thread = 16;
};

// As on a GPU with no room for a second stage, and with warps that are no power of two.
struct OneStage : Tuned {
  static constexpr int block_threads = 96;
  static constexpr int bytes_per_thread = 48;
  static constexpr int stages = 1;
};

// Reads only the values that it keeps, however few there are.
struct Gathering : Tuned {
  static constexpr int block_threads = 64;
  static constexpr std::size_t most_bytes_read_whole = 0;
};

// An input, and the output that may take its place. Apart from it, that has just the room needed.
template <class T>
class Compacted {
 public:
  Compacted(Trial& trial, const std::vector<T>& values, const std::vector<T>& kept)
      : trial_(trial), expected_(trial.is_in_place ? values : kept) {
    if (trial.is_in_place) {
      from_ = to_ = shifted(trial).in_place(values);
      std::copy(kept.begin(), kept.end(), expected_.begin());
    } else {
      from_ = shifted(trial).input(values);
      to_ = shifted(trial).output<T>(kept.size());
    }
  }

  [[nodiscard]] const T* from() const { return from_; }
  [[nodiscard]] T* to() const { return to_; }
  void verify(const std::string& what) const { trial_.expect(what, to_, expected_); }

 private:
  const Trial& trial_;
  std::vector<T> expected_;
  const T* from_;
  T* to_;
};

// Where a call writes its number of results.
template <class Integer = int>
class Number {
 public:
  explicit Number(Trial& trial) : trial_(trial), place_(shifted(trial).output<Integer>(1)) {}

  [[nodiscard]] Integer* data() const { return place_; }

  void expect(std::size_t expected) const {
    trial_.expect<Integer>("the number of results", place_, {static_cast<Integer>(expected)});
  }

 private:
  const Trial& trial_;
  Integer* place_;
};

// Each run's key is one of three, so that keys recur. They differ in one byte alone.
template <class Key>
std::vector<Key> keys_in_runs(Trial& trial, const std::string& pattern) {
  std::uint8_t bytes[sizeof(Key)];
  for (std::uint8_t& byte : bytes) byte = trial.random_below(64);
  std::uint8_t& choice = bytes[trial.random_below(sizeof(Key))];
  std::vector<Key> keys;
  keys.reserve(trial.count);
  for (const int length : support::random_lengths(pattern, trial.count, trial.random_bits())) {
    choice = (choice + 1 + trial.random_below(2)) % 3;
    Key key;
    std::memcpy(static_cast<void*>(&key), bytes, sizeof(Key));
    keys.insert(keys.end(), length, key);
  }
  return keys;
}

// A pattern of lengths or of choices follows the trial.
using Check = void (*)(Trial&, const std::string& pattern);

// For a count so large that a block takes several tiles, and overwrites those of others.
inline void add_in_place(support::Trials& trials, const std::string& name,
                         const std::string& pattern, int count, Check check) {
  support::Setup setup = support::Setup::flat(count);
  setup.is_in_place = true;
  trials.add_case(name, {setup}, [=](Trial& trial) { check(trial, pattern); });
}

inline void add_patterns(support::Trials& trials, const std::string& name, Check check,
                         const std::vector<std::string>& patterns, int large) {
  add_pattern(trials, name + "/few", patterns.back(), {0, 1, 2, 0, 33}, check);
  support::add_small_and_large(trials, name, patterns, large, check);
}

}  // namespace select_test
