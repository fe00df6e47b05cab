// An array of a trial: guarded memory, and what it held before the call.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>

#include "support/guarded.h"
#include "support/poison.h"
#include "support/suite.h"
#include "support/trial.h"

namespace support {

// Each method that touches the memory first waits for the device, since the call may be on a
// non-blocking stream.
class TrialArray {
 public:
  const Format format;
  const Trial::Role role;
  const std::size_t bytes;

  // With no `values` it is poisoned, under initcheck too, since after() reads all of it.
  TrialArray(const void* values, std::size_t size, std::size_t offset, Format item, Trial::Role use)
      : format(item),
        role(use),
        bytes(size * item.bytes),
        before_(copy_or_poison(values, bytes)),
        memory_(before_.data(), bytes, offset * item.bytes) {}

  [[nodiscard]] std::uint8_t* data() const { return memory_.data(); }

  void restore() const {
    finish_kernels();
    memory_.copy_from(before_.data());
  }

  [[nodiscard]] const Bytes& before() const { return before_; }

  [[nodiscard]] Bytes after() const {
    finish_kernels();
    Bytes now(bytes);
    memory_.copy_to(now.data());
    return now;
  }

  void expect_no_stray_writes(const std::string& name) const {
    finish_kernels();
    memory_.expect_guards_unchanged(name);
    if (role == Trial::Role::input) {
      expect_same_bytes(name + ", an input", after(), before_, format, test_util::Place::here());
    }
  }

 private:
  static Bytes copy_or_poison(const void* values, std::size_t size) {
    Bytes copy(size, poison_byte);
    if (values != nullptr && size > 0) std::memcpy(copy.data(), values, size);
    return copy;
  }

  Bytes before_;
  GuardedBytes memory_;
};

}  // namespace support
