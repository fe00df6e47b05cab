// An operator that is associative but not commutative: swapping any two values changes the result.
#pragma once

#include <cstdint>

#include "support/host_device.h"

namespace support {

// The map x -> scale * x + shift, modulo 2^32.
struct Affine {
  std::uint32_t scale;
  std::uint32_t shift;

  bool operator==(const Affine& other) const {
    return scale == other.scale && shift == other.shift;
  }
};

struct Compose {
  HOST_DEVICE Affine operator()(Affine first, Affine then) const {
    return {then.scale * first.scale, then.scale * first.shift + then.shift};
  }
};

}  // namespace support
