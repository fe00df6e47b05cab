// warpbook::reduce's scratch, with a check that calls leave it as they must.
#pragma once

#include <cstdint>
#include <vector>

#include "support/guarded.h"
#include "test_util.h"
#include "warpbook/device/reduce.cuh"

namespace reduce_test {

class Scratch {
 public:
  static constexpr std::size_t bytes = warpbook::reduce_scratch_bytes();

  Scratch() { memory_.fill_bytes(0); }

  [[nodiscard]] void* data() const { return memory_.data(); }

  void expect_clean(test_util::Place place = test_util::Place::here()) const {
    memory_.expect_guards_unchanged("the scratch", place);
    std::vector<std::uint8_t> found(bytes);
    memory_.copy_to(found.data());
    test_util::expect_equal("scratch left zeroed", found, std::vector<std::uint8_t>(bytes), place);
  }

 private:
  support::GuardedBytes memory_ = support::guarded_scratch(bytes);
};

}  // namespace reduce_test
