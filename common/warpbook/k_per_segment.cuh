// warpbook::KPerSegment: how many keys a segmented top-k takes from each segment.
#pragma once

#include <cstdint>
#include <type_traits>

#include "warpbook/detail/core/count.cuh"
#include "warpbook/device_count.h"

namespace warpbook {

class KPerSegment {
 public:
  // The same for all.
  template <class K, class = std::enable_if_t<std::is_convertible_v<K, std::uint64_t>>>
  KPerSegment(const K& k) : counts_(detail::count_from(k)) {}

  // Integers of 32 or 64 bits in device memory, one for each segment. Each segment has `bound`
  // slots. As in a DeviceCount, a k above the bound is taken as the bound, and a negative one as 0.
  template <class Integer>
  KPerSegment(const Integer* ks, std::uint64_t bound)
      : counts_(detail::count_from(DeviceCount(ks, bound))) {}

  explicit operator detail::AnyCount() const { return counts_; }

 private:
  detail::AnyCount counts_;
};

}  // namespace warpbook
