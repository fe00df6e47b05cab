// Raw scratch for the reductions, which starts dirty and lies between guard bytes.
#pragma once

#include <cstddef>

#include "support/guarded.h"
#include "test_util.h"
#include "warpbook/device/reduce.cuh"

namespace reduce_test {

class Scratch {
 public:
  static constexpr std::size_t bytes = warpbook::reduce_scratch_bytes();

  [[nodiscard]] void* data() const { return memory_.data(); }

  void expect_guards_unchanged(test_util::Place place = test_util::Place::here()) const {
    memory_.expect_guards_unchanged("the scratch", place);
  }

 private:
  support::GuardedBytes memory_ = support::guarded_scratch(bytes);
};

}  // namespace reduce_test
