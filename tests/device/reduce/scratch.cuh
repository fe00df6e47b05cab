// warpbook::reduce's scratch, with a check that calls leave it as they must.
#pragma once

#include <cstdint>
#include <vector>

#include "test_util.h"
#include "warpbook/device/reduce.cuh"

namespace reduce_test {

class Scratch {
 public:
  static constexpr std::size_t bytes = warpbook::reduce_scratch_bytes();

  Scratch() : memory_(clean()) {}

  [[nodiscard]] void* data() const { return memory_.data() + guard_bytes; }

  void expect_clean(test_util::Place place = test_util::Place::here()) const {
    test_util::expect_equal("scratch left zeroed, and its neighbours alone", memory_.to_host(),
                            clean(), place);
  }

 private:
  // Leaves the scratch aligned to 8 bytes, as the contract asks, and to no more.
  static constexpr std::size_t guard_bytes = 1032;

  static std::vector<std::uint8_t> clean() {
    std::vector<std::uint8_t> memory(guard_bytes, 0xA5);
    memory.resize(guard_bytes + bytes, 0);
    memory.resize(guard_bytes + bytes + guard_bytes, 0xA5);
    return memory;
  }

  test_util::DeviceBuffer<std::uint8_t> memory_;
};

}  // namespace reduce_test
