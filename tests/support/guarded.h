// An array in device memory, between bytes that nothing may change.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "test_util.h"

namespace support {

// It starts poisoned, `offset` values past an aligned address.
template <class T>
class Guarded {
 public:
  Guarded(std::size_t count, std::size_t offset)
      : first_(first_byte(offset)),
        count_(count),
        memory_(first_ + count * sizeof(T) + guard_bytes) {
    memory_.fill_bytes(poison);
  }

  [[nodiscard]] T* data() const { return reinterpret_cast<T*>(memory_.data() + first_); }

  void copy_from(const std::vector<T>& values) const {
    WARPBOOK_CHECK(cudaMemcpy(data(), values.data(), count_ * sizeof(T), cudaMemcpyHostToDevice));
  }

  // What to expect where nothing may be written.
  static T unwritten() {
    T value;
    std::fill_n(reinterpret_cast<std::uint8_t*>(&value), sizeof(T), poison);
    return value;
  }

  // Checks the guards too.
  [[nodiscard]] std::vector<T> to_host() const {
    std::vector<std::uint8_t> bytes = memory_.to_host();
    std::vector<T> values(count_);
    std::copy_n(&bytes[first_], count_ * sizeof(T), reinterpret_cast<std::uint8_t*>(values.data()));
    bytes.erase(bytes.begin() + first_, bytes.end() - guard_bytes);
    test_util::expect_equal("the bytes beside an array", bytes,
                            std::vector<std::uint8_t>(bytes.size(), poison));
    return values;
  }

 private:
  static constexpr std::size_t guard_bytes = 1024;
  static constexpr std::uint8_t poison = 0xA5;

  static std::size_t first_byte(std::size_t offset) { return guard_bytes + offset * sizeof(T); }

  std::size_t first_;
  std::size_t count_;
  test_util::DeviceBuffer<std::uint8_t> memory_;
};

}  // namespace support
