// warpbook::DeviceCount: a count that earlier work on the stream leaves in device memory. A
// primitive takes one in place of its count, so the host need not wait to learn it.
//
// The host knows only a bound, which sizes the arrays, the scratch and the launches. Nothing past
// the count is read or written. A count above the bound is taken as the bound, and a negative one
// as 0. It is read when the work runs, so a graph reads it anew in each replay.
#pragma once

#include <cstdint>
#include <type_traits>

namespace warpbook {
namespace detail {
struct CountOnDevice;
}

class DeviceCount {
 public:
  template <class Integer>
  constexpr DeviceCount(const Integer* count, std::uint64_t bound)
      : count_(count),
        bound_(bound),
        bytes_(sizeof(Integer)),
        is_signed_(std::is_signed_v<Integer>) {
    static_assert(std::is_integral_v<Integer> && (sizeof(Integer) == 4 || sizeof(Integer) == 8),
                  "A DeviceCount points to an integer of 32 or 64 bits.");
  }

  [[nodiscard]] constexpr std::uint64_t bound() const { return bound_; }

 private:
  friend struct detail::CountOnDevice;

  const void* count_;
  std::uint64_t bound_;
  unsigned bytes_;
  bool is_signed_;
};

}  // namespace warpbook
