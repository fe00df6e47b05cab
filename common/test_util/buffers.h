// Owning arrays in device and pinned memory. They start poisoned, so that a result which was never
// written cannot pass for a right one.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstring>
#include <type_traits>
#include <vector>

#include "test_util/cuda_check.h"
#include "test_util/device.h"
#include "test_util/handles.h"
#include "test_util/host_memory.h"

namespace test_util {
namespace detail {

// All ones is NaN as a float, but as an integer it is -1, which is too often the right answer.
template <class T>
inline constexpr int poison_byte = std::is_integral_v<T> ? 0xA5 : 0xFF;

}  // namespace detail

// Each method has finished when it returns, but none waits for a non-blocking stream: synchronise
// yours before you read what it wrote.
template <class T>
class DeviceBuffer {
 public:
  DeviceBuffer() = default;

  explicit DeviceBuffer(std::size_t size) : size_(size) {
    detail::require_device_memory(bytes_of<T>(size));
    if (size > 0) WARPBOOK_CHECK(cudaMalloc(memory_.out(), bytes()));
    // compute-sanitizer's initcheck would take the poison for data.
    if (detail::environment_switch("WARPBOOK_POISON", true)) poison();
  }

  explicit DeviceBuffer(const std::vector<T>& values) : DeviceBuffer(values.size()) {
    copy_from(values);
  }

  [[nodiscard]] T* data() const { return static_cast<T*>(memory_.get()); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(T); }

  void poison() { fill_bytes(detail::poison_byte<T>); }

  void fill_bytes(int byte) {
    WARPBOOK_CHECK(cudaMemset(data(), byte, bytes()));
    finish();
  }

  void copy_from(const std::vector<T>& values) {
    if (values.size() != size_) {
      throw Failure(concat("cannot copy ", values.size(), " values into a buffer of ", size_));
    }
    WARPBOOK_CHECK(cudaMemcpy(data(), values.data(), bytes(), cudaMemcpyHostToDevice));
    finish();
  }

  // `As` reads the same bytes as another type, such as complex numbers as pairs of floats.
  template <class As = T>
  [[nodiscard]] std::vector<As> to_host() const {
    std::vector<As> values(bytes() / sizeof(As));
    WARPBOOK_CHECK(
        cudaMemcpy(values.data(), data(), values.size() * sizeof(As), cudaMemcpyDeviceToHost));
    return values;
  }

  // The first `count` alone, for an output that was filled only in part.
  [[nodiscard]] std::vector<T> to_host(std::size_t count) const {
    if (count > size_) {
      throw Failure(concat("cannot copy ", count, " values out of a buffer of ", size_));
    }
    std::vector<T> values(count);
    WARPBOOK_CHECK(cudaMemcpy(values.data(), data(), count * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  // cudaMemset, and cudaMemcpy from pageable memory, may return before the device has the data.
  static void finish() { WARPBOOK_CHECK(cudaStreamSynchronize(nullptr)); }

  Owned<void*, cudaFree> memory_;
  std::size_t size_ = 0;
};

// Host memory that cudaMemcpyAsync can fill without blocking the host.
template <class T>
class PinnedBuffer {
 public:
  explicit PinnedBuffer(std::size_t size) : size_(size) {
    require_host_memory(bytes_of<T>(size));
    WARPBOOK_CHECK(cudaMallocHost(memory_.out(), bytes()));
    poison();
  }

  [[nodiscard]] T* data() const { return static_cast<T*>(memory_.get()); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(T); }

  void poison() { std::memset(memory_, detail::poison_byte<T>, bytes()); }

 private:
  Owned<void*, cudaFreeHost> memory_;
  std::size_t size_;
};

}  // namespace test_util
