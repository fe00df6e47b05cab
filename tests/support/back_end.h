// The memory that the code under test works in: the device's, or the host's for Thrust's CPU back
// end.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "test_util.h"

namespace support::back_end {

#ifdef WARPBOOK_NO_CUDA
class Memory {
 public:
  explicit Memory(std::size_t bytes) : bytes_(bytes) {}
  [[nodiscard]] std::uint8_t* data() const { return bytes_.data(); }

 private:
  mutable std::vector<std::uint8_t> bytes_;
};

inline void fill(std::uint8_t* first, std::size_t bytes, std::uint8_t byte) {
  std::fill_n(first, bytes, byte);
}

inline void copy_from_host(std::uint8_t* to, const void* from, std::size_t bytes) {
  std::copy_n(static_cast<const std::uint8_t*>(from), bytes, to);
}

inline void copy_to_host(void* to, const std::uint8_t* from, std::size_t bytes) {
  std::copy_n(from, bytes, static_cast<std::uint8_t*>(to));
}
#else
// Unlike a DeviceBuffer, it starts unwritten.
class Memory {
 public:
  explicit Memory(std::size_t bytes) {
    test_util::detail::require_device_memory(static_cast<double>(bytes));
    WARPBOOK_CHECK(cudaMalloc(memory_.out(), bytes));
  }
  [[nodiscard]] std::uint8_t* data() const { return static_cast<std::uint8_t*>(memory_.get()); }

 private:
  test_util::Owned<void*, cudaFree> memory_;
};

// Each has finished when it returns, or work on a non-blocking stream could overtake it. None waits
// for such a stream.

inline void fill(std::uint8_t* first, std::size_t bytes, std::uint8_t byte) {
  WARPBOOK_CHECK(cudaMemset(first, byte, bytes));
  WARPBOOK_CHECK(cudaStreamSynchronize(nullptr));
}

inline void copy_from_host(std::uint8_t* to, const void* from, std::size_t bytes) {
  WARPBOOK_CHECK(cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice));
  WARPBOOK_CHECK(cudaStreamSynchronize(nullptr));
}

inline void copy_to_host(void* to, const std::uint8_t* from, std::size_t bytes) {
  WARPBOOK_CHECK(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost));
}
#endif

}  // namespace support::back_end
