// An array of a trial. The host keeps an image of it and its guards as they were before the call,
// so one copy sets it up or restores it, and one more shows all that the call wrote.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "support/trial.h"

#ifndef WARPBOOK_NO_CUDA
#include "test_util/handles.h"
#endif

namespace support {

#ifdef WARPBOOK_NO_CUDA
class BackEndMemory {
 public:
  explicit BackEndMemory(std::size_t bytes) : memory_(bytes) {}
  [[nodiscard]] std::uint8_t* data() const { return memory_.data(); }
  static void copy(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }

 private:
  mutable Bytes memory_;
};
#else
class BackEndMemory {
 public:
  explicit BackEndMemory(std::size_t bytes) { WARPBOOK_CHECK(cudaMalloc(memory_.out(), bytes)); }
  [[nodiscard]] std::uint8_t* data() const { return static_cast<std::uint8_t*>(memory_.get()); }

  // cudaMemcpy alone neither waits for a non-blocking stream nor holds one back.
  static void copy(void* to, const void* from, std::size_t bytes) {
    WARPBOOK_CHECK(cudaGetLastError());
    WARPBOOK_CHECK(cudaDeviceSynchronize());
    WARPBOOK_CHECK(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
    WARPBOOK_CHECK(cudaDeviceSynchronize());
  }

 private:
  test_util::Owned<void*, cudaFree> memory_;
};
#endif

class TrialArray {
 public:
  const Format format;
  const Trial::Role role;
  const std::size_t bytes;

  // With no `values` it is poisoned.
  TrialArray(const void* values, std::size_t size, std::size_t offset, Format item, Trial::Role use)
      : format(item),
        role(use),
        bytes(size * item.bytes),
        first_(guard_bytes + offset * item.bytes),
        image_(first_ + bytes + guard_bytes, guard),
        memory_(image_.size()) {
    if (values == nullptr) {
      std::fill_n(&image_[first_], bytes, poison);
    } else {
      std::memcpy(&image_[first_], values, bytes);
    }
    restore();
  }

  [[nodiscard]] std::uint8_t* data() const { return memory_.data() + first_; }

  void restore() const { BackEndMemory::copy(memory_.data(), image_.data(), image_.size()); }

  [[nodiscard]] Bytes before() const { return items(image_); }
  [[nodiscard]] Bytes after() const { return items(fetch()); }

  void expect_no_stray_writes(const std::string& name) const {
    const Bytes now = fetch();
    const auto here = test_util::Place::here();
    expect_same_bytes("the bytes beside " + name, guards(now), guards(image_),
                      format_of<std::uint8_t>(), here);
    if (role == Trial::Role::input) {
      expect_same_bytes(name + ", an input", items(now), before(), format, here);
    }
  }

 private:
  static constexpr std::size_t guard_bytes = 1024;
  static constexpr std::uint8_t guard = 0xC3;
  static constexpr std::uint8_t poison = 0xA5;

  [[nodiscard]] Bytes fetch() const {
    Bytes now(image_.size());
    BackEndMemory::copy(now.data(), memory_.data(), now.size());
    return now;
  }
  [[nodiscard]] Bytes items(const Bytes& all) const { return {&all[first_], &all[first_ + bytes]}; }
  [[nodiscard]] Bytes guards(const Bytes& all) const {
    Bytes both(all.begin(), all.begin() + first_);
    both.insert(both.end(), all.end() - guard_bytes, all.end());
    return both;
  }

  std::size_t first_;
  Bytes image_;
  BackEndMemory memory_;
};

}  // namespace support
