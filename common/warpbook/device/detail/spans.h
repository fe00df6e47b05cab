// Checking the memory that a caller hands to a primitive, as far as addresses alone can tell.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace warpbook::detail {

inline bool is_aligned(const void* pointer, std::size_t alignment) {
  return reinterpret_cast<std::uintptr_t>(pointer) % alignment == 0;
}

struct Span {
  const void* start;
  std::size_t bytes;
  std::size_t alignment;

  [[nodiscard]] bool is_valid() const {
    return bytes == 0 || (start != nullptr && is_aligned(start, alignment));
  }

  [[nodiscard]] bool overlaps(const Span& other) const {
    const auto mine = reinterpret_cast<std::uintptr_t>(start);
    const auto theirs = reinterpret_cast<std::uintptr_t>(other.start);
    return mine < theirs + other.bytes && theirs < mine + bytes;
  }
};

// Kernels move each T as one word, so it must be aligned to its size.
template <class T>
Span span_of(const T* start, std::uint64_t count) {
  return {start, count * sizeof(T), sizeof(T)};
}

// Whether all are valid, and what is written overlaps nothing else.
inline bool are_usable(std::initializer_list<Span> read, std::initializer_list<Span> written) {
  bool usable = true;
  for (const Span& span : read) usable = usable && span.is_valid();
  for (const Span& span : written) {
    usable = usable && span.is_valid();
    for (const Span& other : read) usable = usable && !span.overlaps(other);
    for (const Span& other : written) usable = usable && (&other == &span || !span.overlaps(other));
  }
  return usable;
}

}  // namespace warpbook::detail
