// A conformance program whose cases are trials. It has the flags and the output of a Suite.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "support/trial.h"

namespace test_util {
class Suite;
}  // namespace test_util

namespace support {

using test_util::Suite;

// Makes the trial's arrays, calls the algorithm, and compares the results with a reference.
using Check = std::function<void(Trial&)>;

// Counts the case as not run, with this reason.
[[noreturn]] void cannot_run(const std::string& reason);

// Stands in for a check of something that only this version and later ones have.
inline Check needs(const char* version) {
  return [=](Trial&) { cannot_run(std::string("needs ") + version); };
}

// Each count twice: aligned, and then unaligned. Of every three trials, one is in place.
std::vector<Setup> at_each_alignment(const std::vector<int>& counts);

class Trials {
 public:
  explicit Trials(const std::string& description);
  ~Trials();

  // One case, with a trial for each setup.
  void add_case(const std::string& name, std::vector<Setup> setups, const Check& check);
  // The same, for setups that can be found only once the case runs. None has more than `size`
  // items.
  void add_case(const std::string& name, int size, const std::function<std::vector<Setup>()>& find,
                const Check& check);

  // NAME/empty, NAME/small and NAME/many_tiles.
  void add_sizes(const std::string& name, const Check& check);

  int run(int argc, char** argv);

 private:
  std::unique_ptr<Suite> suite_;
};

}  // namespace support
