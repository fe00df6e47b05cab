// Memory between bytes that nothing may change. Every harness takes its arrays and scratch from
// here.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "support/back_end.h"
#include "support/poison.h"
#include "test_util.h"

namespace support {

// It differs from the poison, so that poison copied into a guard shows.
inline constexpr std::uint8_t guard_byte = 0xC3;

// The bytes between the guards start `offset` bytes past an aligned address.
class GuardedBytes {
 public:
  // Poisoned, except with WARPBOOK_POISON=0, so that initcheck sees them as unwritten.
  GuardedBytes(std::size_t bytes, std::size_t offset, std::uint8_t guard = guard_byte)
      : first_(guard_bytes + offset), bytes_(bytes), guard_(guard) {
    const std::vector<std::uint8_t> band(first_, guard);
    back_end::copy_from_host(memory_.data(), band.data(), first_);
    back_end::copy_from_host(data() + bytes, band.data(), guard_bytes);
    if (test_util::detail::environment_switch("WARPBOOK_POISON", true)) fill_bytes(poison_byte);
  }

  // In one copy and no memset, which would wait for its turn on a GPU that tests share.
  GuardedBytes(const void* host, std::size_t bytes, std::size_t offset)
      : first_(guard_bytes + offset), bytes_(bytes) {
    std::vector<std::uint8_t> all(first_ + bytes + guard_bytes, guard_byte);
    std::copy_n(static_cast<const std::uint8_t*>(host), bytes, &all[first_]);
    back_end::copy_from_host(memory_.data(), all.data(), all.size());
  }

  [[nodiscard]] std::uint8_t* data() const { return memory_.data() + first_; }
  [[nodiscard]] std::size_t size() const { return bytes_; }

  void fill_bytes(std::uint8_t byte) const { back_end::fill(data(), bytes_, byte); }

  void copy_from(const void* host) const { back_end::copy_from_host(data(), host, bytes_); }
  void copy_to(void* host) const { back_end::copy_to_host(host, data(), bytes_); }

  void expect_guards_unchanged(const std::string& name,
                               test_util::Place place = test_util::Place::here()) const {
    std::vector<std::uint8_t> guards(first_ + guard_bytes);
    back_end::copy_to_host(guards.data(), memory_.data(), first_);
    back_end::copy_to_host(&guards[first_], data() + bytes_, guard_bytes);
    test_util::expect_equal("the bytes beside " + name, guards,
                            std::vector<std::uint8_t>(guards.size(), guard_), place);
  }

 private:
  static constexpr std::size_t guard_bytes = 1024;

  std::size_t first_;
  std::size_t bytes_;
  std::uint8_t guard_ = guard_byte;
  back_end::Memory memory_{first_ + bytes_ + guard_bytes};
};

// By default aligned to 8 bytes, as the primitives' contracts ask, and to no more.
inline GuardedBytes guarded_scratch(std::size_t bytes, std::size_t offset = 8) {
  return {bytes, offset};
}

// An array that starts poisoned, `offset` values past an aligned address.
template <class T>
class Guarded {
 public:
  Guarded(std::size_t count, std::size_t offset) : memory_(count * sizeof(T), offset * sizeof(T)) {
    poison();
  }

  // It starts as `values` instead.
  Guarded(const std::vector<T>& values, std::size_t offset)
      : memory_(values.data(), values.size() * sizeof(T), offset * sizeof(T)) {}

  [[nodiscard]] T* data() const { return reinterpret_cast<T*>(memory_.data()); }

  void poison() const { memory_.fill_bytes(poison_byte); }

  void copy_from(const std::vector<T>& values) const {
    test_util::expect("the values fill the array", values.size() * sizeof(T) == memory_.size());
    memory_.copy_from(values.data());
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

  // For counts and indices, whose references have one type.
  [[nodiscard]] std::vector<std::int64_t> to_host_as_int64() const {
    const std::vector<T> values = to_host();
    return {values.begin(), values.end()};
  }

 private:
  GuardedBytes memory_;
};

}  // namespace support
