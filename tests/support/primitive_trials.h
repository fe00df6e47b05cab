// What a trial of one of our own primitives needs, beyond a trial of CUB's.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "support/guarded.h"
#include "support/trial.h"
#include "support/trials.h"
#include "test_util.h"

namespace support {

// In an unaligned trial, gives the next array an alignment of its own.
inline Trial& shifted(Trial& trial) {
  if (trial.offset != 0) trial.offset = 1 + trial.random_below(16);
  return trial;
}

// Runs call(scratch, bytes) with dirty, guarded scratch. The call uses the default stream.
template <class Call>
void with_scratch(std::size_t bytes, const Call& call) {
  const GuardedBytes scratch = guarded_scratch(bytes);
  WARPBOOK_CHECK(call(scratch.data(), bytes));
  scratch.expect_guards_unchanged("the scratch");
}

// One trial for each count. Every second is unaligned, and two in five are in place.
inline std::vector<Setup> varied_setups(const std::vector<int>& counts) {
  std::vector<Setup> setups;
  for (const int count : counts) {
    setups.push_back(Setup::flat(count, static_cast<int>(setups.size() % 2)));
    setups.back().is_in_place = setups.size() % 5 == 2 || setups.size() % 5 == 3;
  }
  return setups;
}

// A tile is a multiple of its threads. So with that step, these lie around its end however it is
// tuned.
inline std::vector<int> around_multiples(int step, int most) {
  std::vector<int> counts;
  for (int count = step; count <= most; count += step) {
    counts.insert(counts.end(), {count - 1, count, count + 1});
  }
  return counts;
}

// The pattern is a name for the lengths or the choices in the trial's input.
using PatternCheck = std::function<void(Trial&, const std::string& pattern)>;

inline void add_pattern(Trials& trials, const std::string& name, const std::string& pattern,
                        const std::vector<int>& counts, const PatternCheck& check) {
  trials.add_case(name, varied_setups(counts), [=](Trial& trial) { check(trial, pattern); });
}

// Each pattern at counts that the sanitizers run too, and at larger ones.
inline void add_small_and_large(Trials& trials, const std::string& name,
                                const std::vector<std::string>& patterns, int large,
                                const PatternCheck& check) {
  for (const std::string& pattern : patterns) {
    add_pattern(trials, test_util::concat(name, '/', pattern, "/small"), pattern,
                {24007, 701, 16001, 9001}, check);
    add_pattern(trials, test_util::concat(name, '/', pattern, "/large"), pattern,
                {large, large / 3}, check);
  }
}

// A counter for a kernel to raise.
class Tally {
 public:
  explicit Tally(Trial& trial) : trial_(trial), count_(trial.in_place<unsigned>({0})) {}

  [[nodiscard]] unsigned* data() const { return count_; }
  void expect_none(const std::string& what) const { trial_.expect<unsigned>(what, count_, {0}); }

 private:
  const Trial& trial_;
  unsigned* count_;
};

}  // namespace support
