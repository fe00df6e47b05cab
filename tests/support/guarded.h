// Device memory between bytes that nothing may change.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "test_util.h"

namespace support {

// The bytes between the guards start as a DeviceBuffer's do, so initcheck sees them as unwritten.
class GuardedBytes {
 public:
  // They start `offset` bytes past an aligned address.
  GuardedBytes(std::size_t bytes, std::size_t offset, std::uint8_t guard)
      : first_(guard_bytes + offset),
        bytes_(bytes),
        guard_(guard),
        memory_(first_ + bytes + guard_bytes) {
    fill(memory_.data(), first_, guard);
    fill(data() + bytes, guard_bytes, guard);
  }

  [[nodiscard]] std::uint8_t* data() const { return memory_.data() + first_; }
  [[nodiscard]] std::size_t size() const { return bytes_; }

  void fill_bytes(std::uint8_t byte) const { fill(data(), bytes_, byte); }

  void copy_from(const void* host) const { copy(data(), host, bytes_, cudaMemcpyHostToDevice); }
  void copy_to(void* host) const { copy(host, data(), bytes_, cudaMemcpyDeviceToHost); }

  void expect_guards_unchanged(const std::string& name,
                               test_util::Place place = test_util::Place::here()) const {
    std::vector<std::uint8_t> guards(first_ + guard_bytes);
    copy(guards.data(), memory_.data(), first_, cudaMemcpyDeviceToHost);
    copy(&guards[first_], data() + bytes_, guard_bytes, cudaMemcpyDeviceToHost);
    test_util::expect_equal("the bytes beside " + name, guards,
                            std::vector<std::uint8_t>(guards.size(), guard_), place);
  }

 private:
  static constexpr std::size_t guard_bytes = 1024;

  // Both wait, or work on a non-blocking stream could overtake them.
  static void fill(void* first, std::size_t bytes, std::uint8_t byte) {
    WARPBOOK_CHECK(cudaMemset(first, byte, bytes));
    WARPBOOK_CHECK(cudaStreamSynchronize(nullptr));
  }

  static void copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
    WARPBOOK_CHECK(cudaMemcpy(to, from, bytes, kind));
    WARPBOOK_CHECK(cudaStreamSynchronize(nullptr));
  }

  std::size_t first_;
  std::size_t bytes_;
  std::uint8_t guard_;
  test_util::DeviceBuffer<std::uint8_t> memory_;
};

// By default aligned to 8 bytes, as the primitives' contracts ask, and to no more. Its guards
// differ from the poison, so that poison copied into them shows.
inline GuardedBytes guarded_scratch(std::size_t bytes, std::size_t offset = 8) {
  return {bytes, offset, 0x5A};
}

// An array that starts poisoned, `offset` values past an aligned address.
template <class T>
class Guarded {
 public:
  Guarded(std::size_t count, std::size_t offset)
      : memory_(count * sizeof(T), offset * sizeof(T), poison_byte) {
    poison();
  }

  [[nodiscard]] T* data() const { return reinterpret_cast<T*>(memory_.data()); }

  void poison() const { memory_.fill_bytes(poison_byte); }

  void copy_from(const std::vector<T>& values) const {
    test_util::expect("the values fill the array", values.size() * sizeof(T) == memory_.size());
    memory_.copy_from(values.data());
  }

  // What to expect where nothing may be written.
  static T unwritten() {
    T value;
    std::fill_n(reinterpret_cast<std::uint8_t*>(&value), sizeof(T), poison_byte);
    return value;
  }

  void expect_guards_unchanged(const std::string& name) const {
    memory_.expect_guards_unchanged(name);
  }

  // Checks the guards too.
  [[nodiscard]] std::vector<T> to_host(const std::string& name = "an array") const {
    expect_guards_unchanged(name);
    std::vector<T> values(memory_.size() / sizeof(T));
    memory_.copy_to(values.data());
    return values;
  }

 private:
  static constexpr std::uint8_t poison_byte = 0xA5;

  GuardedBytes memory_;
};

}  // namespace support
