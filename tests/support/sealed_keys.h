// Keys that a comparator can tell from padding, from stale memory and from an earlier trial's keys.
#pragma once

#include <cstdint>
#include <vector>

#include "support/host_device.h"
#include "test_util/inputs.h"

namespace support {

struct SealedKey {
  int key;
  std::uint32_t seal;
};

struct Seal {
  std::uint64_t seed;

  [[nodiscard]] HOST_DEVICE std::uint32_t of(int key) const {
    return test_util::random_word(seed, static_cast<unsigned>(key));
  }

  [[nodiscard]] std::vector<SealedKey> on_each(const std::vector<int>& keys) const {
    std::vector<SealedKey> sealed;
    sealed.reserve(keys.size());
    for (const int key : keys) sealed.push_back({key, of(key)});
    return sealed;
  }
};

template <class Compare>
struct Inspecting {
  Seal seal;
  int* has_seen_stranger;

  HOST_DEVICE bool operator()(const SealedKey& a, const SealedKey& b) const {
    if (a.seal != seal.of(a.key) || b.seal != seal.of(b.key)) *has_seen_stranger = 1;
    return Compare{}(a.key, b.key);
  }
};

}  // namespace support
