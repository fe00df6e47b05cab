// What memory holds before a test lets anything write to it.
#pragma once

#include <cstdint>
#include <cstring>

namespace support {

inline constexpr std::uint8_t poison_byte = 0xA5;

// What to expect of an output where nothing may be written.
template <class T>
T poison() {
  T value;
  std::memset(static_cast<void*>(&value), poison_byte, sizeof(T));
  return value;
}

}  // namespace support
